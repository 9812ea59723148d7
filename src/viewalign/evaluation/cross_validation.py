"""The one nested cross-validation loop, for every method and every kind of target."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from viewalign.core.folds import Split
from viewalign.core.prediction import Prediction
from viewalign.core.target import Target
from viewalign.evaluation.results import FoldResult
from viewalign.evaluation.scorers import scorer_for
from viewalign.models.base import Settings, Trial


class Experiment(ABC):
    """Something to cross-validate. It holds the features, and is told outcomes only through trials."""

    @property
    @abstractmethod
    def points(self) -> list[Settings]:
        """The settings to choose among."""

    @property
    @abstractmethod
    def covered(self) -> np.ndarray:
        """A mask of the subjects that it trains on and scores."""

    @abstractmethod
    def run(self, trials: Sequence[Trial]) -> list[list[Prediction]]:
        """Each trial's prediction at each of its grid points."""

    def can_learn(self, training: np.ndarray, target: Target) -> bool:
        """Whether these rows, whose outcome is `target`, are fit to train on. An inner fold that is not is skipped."""
        return target.varies

    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """How good each grid point is, from each inner fold's outcome and its scores, points x subjects."""
        return scorer_for(targets[0]).tuning_score(targets, scores)


def cross_validate(experiment: Experiment, target: Target, split: Split, detailed: bool = True) -> list[FoldResult]:
    """One repeat: each fold is scored at the grid point that did best within its training subjects.

    `detailed` asks the method for the parts of its predictions that only the report needs.
    """
    whole_grid = list(range(len(experiment.points)))
    return cross_validate_subgrids(experiment, target, split, [whole_grid], detailed)[0]


def cross_validate_subgrids(
    experiment: Experiment, target: Target, split: Split, subgrids: Sequence[Sequence[int]], detailed: bool = True
) -> list[list[FoldResult]]:
    """As `cross_validate` for each of `subgrids`, which list positions in the grid. They share one search."""
    points, covered = experiment.points, experiment.covered
    folds = np.unique(split.folds[covered]).tolist()
    # From here on, a fold's work starts from these outcomes, among which its own are not.
    visible = {fold: target.rows(split.folds != fold) for fold in folds}
    tuning = _search(experiment, visible, split)

    trials = []
    for fold in folds:
        outside = np.flatnonzero(split.folds != fold)
        training = outside[covered[outside]]
        held_out = np.flatnonzero(covered & (split.folds == fold))
        chosen = [points[subgrid[_best(tuning[fold][subgrid])]] for subgrid in subgrids]
        known = visible[fold].rows(covered[outside])
        trials.append(Trial(training, known, held_out, chosen, detailed))

    results: list[list[FoldResult]] = [[] for _ in subgrids]
    for fold, trial, predictions in zip(folds, trials, experiment.run(trials), strict=True):
        for number, subgrid in enumerate(subgrids):
            settings, scores = dict(trial.grid[number]), tuning[fold][subgrid].tolist()
            results[number].append(FoldResult(fold, trial.scored, predictions[number], settings, scores))
    return results


def _search(experiment: Experiment, visible: dict[int, Target], split: Split) -> dict[int, np.ndarray]:
    """For each outer fold, every grid point's score in its inner folds. All are run together, to allow batches."""
    tuning = {fold: np.full(len(experiment.points), np.nan) for fold in visible}
    if len(experiment.points) == 1:
        return tuning
    inner = {fold: _inner_trials(experiment, known, split, fold) for fold, known in visible.items()}
    trials = [trial for pairs in inner.values() for trial, _ in pairs]
    found = iter(experiment.run(trials) if trials else [])
    for fold, pairs in inner.items():
        scores = [np.array([prediction.scores for prediction in next(found)]) for _ in pairs]
        if pairs:
            tuning[fold] = experiment.tuning_score([answers for _, answers in pairs], scores)
            # Ranking nobody scores exactly chance, which would beat any honest point that is unlucky.
            flat = np.any([is_flat(part) & (part.shape[1] > 1) for part in scores], axis=0)
            if not flat.all():
                tuning[fold][flat] = np.nan
    return tuning


def is_flat(scores: np.ndarray) -> np.ndarray:
    """Whether a fit gave everyone the same score, for each row of `scores`."""
    return np.ptp(scores, axis=-1) <= 1e-12 * np.abs(scores).max(axis=-1)


def _inner_trials(experiment: Experiment, known: Target, split: Split, fold: int) -> list[tuple[Trial, Target]]:
    """Each inner fold of one training set, with the outcome of the subjects that it scores."""
    rows = np.flatnonzero(split.folds != fold)
    inner, covered, points = split.inner(fold, known), experiment.covered[rows], experiment.points
    pairs = []
    for part in np.unique(inner[covered]):
        training, scored = covered & (inner != part), covered & (inner == part)
        if experiment.can_learn(rows[training], known.rows(training)):
            trial = Trial(rows[training], known.rows(training), rows[scored], points)
            pairs.append((trial, known.rows(scored)))
    return pairs


def _best(tuning: np.ndarray) -> int:
    """The first of the best; with nothing to judge by, the middle of the grid."""
    if np.isnan(tuning).all():
        return len(tuning) // 2
    return int(np.nanargmax(tuning.round(12)))
