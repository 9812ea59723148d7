"""The one nested cross-validation loop, for every method and every kind of target."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from viewalign.core.folds import Split
from viewalign.core.prediction import Prediction
from viewalign.core.target import Target
from viewalign.evaluation.results import FoldResult
from viewalign.evaluation.scorers import scorer_for
from viewalign.models.base import Settings, Trial


@dataclass(frozen=True)
class InnerScores:
    """What one grid point gave the `rows` of a training set as each was held out, and their `target`."""

    rows: np.ndarray
    target: Target
    scores: np.ndarray


@dataclass(frozen=True)
class _Search:
    """One training set's inner folds: each grid point's `tuning` score, and its `scores` for the `rows`."""

    tuning: np.ndarray
    rows: np.ndarray
    scores: np.ndarray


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
        return target.varies and target.scarcest()[0] > 0

    def needs_calibrating(self, target: Target) -> bool:
        """Whether its predictions of this kind of outcome are raw, until `calibrated` completes them."""
        return False

    def calibrated(self, raw: Prediction, trial: Trial, inner: InnerScores) -> Prediction:
        """A `trial`'s prediction, completed by what its training subjects scored in the `inner` folds."""
        raise NotImplementedError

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
    calibrating = experiment.needs_calibrating(target)
    searches = _search(experiment, visible, split, calibrating)
    best = {fold: [subgrid[_best(searches[fold].tuning[subgrid])] for subgrid in subgrids] for fold in folds}

    trials = []
    for fold in folds:
        outside = np.flatnonzero(split.folds != fold)
        training = outside[covered[outside]]
        held_out = np.flatnonzero(covered & (split.folds == fold))
        known = visible[fold].rows(covered[outside])
        trials.append(Trial(training, known, held_out, [points[each] for each in best[fold]], detailed))

    results: list[list[FoldResult]] = [[] for _ in subgrids]
    for fold, trial, predictions in zip(folds, trials, experiment.run(trials), strict=True):
        search = searches[fold]
        for number, (subgrid, prediction) in enumerate(zip(subgrids, predictions, strict=True)):
            if calibrating:
                answers = trial.target.rows(np.searchsorted(trial.training, search.rows))
                inner = InnerScores(search.rows, answers, search.scores[best[fold][number]])
                prediction = experiment.calibrated(prediction, trial, inner)
            settings, scores = dict(trial.grid[number]), search.tuning[subgrid].tolist()
            results[number].append(FoldResult(fold, trial.scored, prediction, settings, scores))
    return results


def _search(experiment: Experiment, visible: dict[int, Target], split: Split, calibrating: bool) -> dict[int, _Search]:
    """For each outer fold. All the inner folds are run together, to allow batches."""
    n_points = len(experiment.points)
    nothing = _Search(np.full(n_points, np.nan), np.empty(0, dtype=int), np.empty((n_points, 0)))
    searches = dict.fromkeys(visible, nothing)
    if n_points == 1 and not calibrating:
        return searches
    inner = {fold: _inner_trials(experiment, known, split, fold) for fold, known in visible.items()}
    trials = [trial for pairs in inner.values() for trial, _ in pairs]
    found = iter(experiment.run(trials) if trials else [])
    for fold, pairs in inner.items():
        scores = [np.array([prediction.scores for prediction in next(found)]) for _ in pairs]
        if pairs:
            searches[fold] = replace(nothing, tuning=_tuning(experiment, [answers for _, answers in pairs], scores))
        if pairs and calibrating:
            rows = np.concatenate([trial.scored for trial, _ in pairs])
            searches[fold] = replace(searches[fold], rows=rows, scores=np.hstack(scores))
    return searches


def _tuning(experiment: Experiment, answers: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
    tuning = experiment.tuning_score(answers, scores)
    # Ranking nobody scores exactly chance, which would beat any honest point that is unlucky.
    flat = np.any([_flat_fits(part) & (part.shape[1] > 1) for part in scores], axis=0)
    return tuning if flat.all() else np.where(flat, np.nan, tuning)


def is_flat(scores: np.ndarray) -> bool:
    """Whether a fit gave everyone the same `scores`, which have one row a subject."""
    return bool(_flat_fits(scores[None])[0])


def _flat_fits(scores: np.ndarray) -> np.ndarray:
    """`is_flat` for each fit along the first axis, as R-GEP's grids have thousands."""
    by_column = scores.reshape(*scores.shape[:2], -1)
    return np.ptp(by_column, axis=1).max(axis=1) <= 1e-12 * np.abs(by_column).max(axis=(1, 2))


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
