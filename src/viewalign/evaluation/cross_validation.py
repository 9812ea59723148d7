"""The one nested cross-validation loop, for every method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from viewalign.core.folds import Split
from viewalign.core.views import View
from viewalign.evaluation.metrics import auc
from viewalign.models.base import UNLABELLED, Method, Outcome, Trial
from viewalign.models.layout import Layout
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.preprocessing.adjustment import adjusted


@dataclass(frozen=True)
class FoldResult:
    fold: int
    held_out: np.ndarray  # row numbers
    outcome: Outcome
    chosen: Mapping[str, Any]
    inner_auc: list[dict[str, Any]]  # each grid point, with its mean AUC over the inner folds


@dataclass(frozen=True)
class Experiment:
    """A method, its grid, and all that it may see besides labels."""

    method: Method
    X: np.ndarray
    grid: Mapping[str, Sequence[Any]]
    cached: Mapping[View, Hypergraph] = field(default_factory=dict)
    nuisance: np.ndarray | None = None  # covariates to regress out

    @property
    def covered(self) -> np.ndarray:
        layout = Layout.resolve(self.method.modalities, self.X.shape[1])
        return self.method.covers(layout.has(layout.select(self.X)))

    def run(self, trials: Sequence[Trial]) -> list[list[Outcome]]:
        if self.nuisance is None or self.method.transductive:
            outcomes = self.method.run_trials(adjusted(self.X, self.nuisance), trials, self.cached)
        else:
            outcomes = [
                self.method.run_trials(adjusted(self.X, self.nuisance, trial.training), [trial], {})[0]
                for trial in trials
            ]
        if not all(np.isfinite(outcome.scores).all() for each in outcomes for outcome in each):
            raise ArithmeticError("The method gave a score that is not a finite number.")
        return outcomes


def cross_validate(experiment: Experiment, y: np.ndarray, split: Split, detailed: bool = True) -> list[FoldResult]:
    """One repeat: score each fold at the grid point with the best AUC within its training subjects."""
    points, covered = list(ParameterGrid(dict(experiment.grid))), experiment.covered
    # From here on, a fold's work starts from these labels, in which its own are gone.
    visible = {fold: np.where(split.folds == fold, UNLABELLED, y) for fold in np.unique(split.folds[covered]).tolist()}
    quality = {fold: np.full(len(points), np.nan) for fold in visible}
    if len(points) > 1:
        inner = {
            fold: _inner_trials(labels, split.inner(labels, fold), covered, points) for fold, labels in visible.items()
        }
        outcomes = iter(experiment.run([trial for trials in inner.values() for trial in trials]))
        for fold, trials in inner.items():
            scores = [np.array([outcome.scores for outcome in next(outcomes)]) for _ in trials]
            if trials:
                quality[fold] = _mean_auc([visible[fold][trial.scored] for trial in trials], scores)
    final = [
        Trial(
            np.where(covered, labels, UNLABELLED),
            np.flatnonzero(covered & (split.folds == fold)),
            [points[_best(quality[fold])]],
            detailed,
            split.groups,
        )
        for fold, labels in visible.items()
    ]
    return [
        FoldResult(
            fold,
            trial.scored,
            outcome,
            trial.grid[0],
            [point | {"AUC": value} for point, value in zip(points, quality[fold].tolist(), strict=True)],
        )
        for fold, trial, (outcome,) in zip(visible, final, experiment.run(final), strict=True)
    ]


def _inner_trials(
    labels: np.ndarray, inner: np.ndarray, covered: np.ndarray, points: list[dict[str, Any]]
) -> list[Trial]:
    """All but any whose training subjects are of one class."""
    trials = [
        Trial(
            np.where(covered & (inner != fold), labels, UNLABELLED), np.flatnonzero(covered & (inner == fold)), points
        )
        for fold in np.unique(inner[covered & (inner > 0)])
    ]
    return [trial for trial in trials if len(np.unique(trial.labels[trial.training])) == 2]


def _mean_auc(labels: Sequence[np.ndarray], scores: Sequence[np.ndarray]) -> np.ndarray:
    """Over the inner folds that hold both classes; if none does, of their scores pooled."""
    mixed = [auc(y, part) for y, part in zip(labels, scores, strict=True) if np.ptp(y)]
    return np.mean(mixed, axis=0) if mixed else auc(np.concatenate(labels), np.hstack(scores))


def _best(quality: np.ndarray) -> int:
    """The first of the best; with nothing to judge by, the middle of the grid."""
    return len(quality) // 2 if np.isnan(quality).all() else int(np.argmax(quality.round(12)))


def permuted_auc(experiment: Experiment, y: np.ndarray, split: Split, number: int) -> float:
    """The whole procedure's mean AUC, with the labels shuffled within each fold and group."""
    rng, shuffled = np.random.default_rng([*split.seed, 0, number]), y.copy()
    blocks = split.folds if split.groups is None else split.groups
    for block in np.unique(blocks):
        shuffled[blocks == block] = rng.permutation(y[blocks == block])
    results = cross_validate(experiment, shuffled, split, detailed=False)
    return float(np.nanmean([auc(shuffled[result.held_out], result.outcome.scores) for result in results]))
