"""The one nested cross-validation loop, for every method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from viewalign.cohort.views import View
from viewalign.evaluation.folds import draw_folds
from viewalign.evaluation.metrics import auc
from viewalign.hypergraph.incidence import Hypergraph
from viewalign.models.base import UNLABELLED, Method, Outcome, Trial


@dataclass(frozen=True)
class FoldResult:
    fold: int
    held_out: np.ndarray  # row numbers
    outcome: Outcome
    chosen: Mapping[str, Any]
    inner_auc: list[dict[str, Any]]  # each grid point, with its mean AUC over the inner folds


def cross_validate(
    method: Method,
    X: np.ndarray,
    y: np.ndarray,
    folds: np.ndarray,
    grid: Mapping[str, Sequence[Any]],
    inner_folds: int,
    seed: Sequence[int],
    cached: Mapping[View, Hypergraph],
) -> list[FoldResult]:
    """One repeat: score each fold at the grid point with the best AUC within its training subjects."""
    points = list(ParameterGrid(dict(grid)))
    # From here on, a fold's work starts from these labels, in which its own are gone.
    visible = {int(fold): np.where(folds == fold, UNLABELLED, y) for fold in np.unique(folds)}
    if len(points) > 1:
        inner = {fold: _inner_trials(labels, points, inner_folds, [*seed, fold]) for fold, labels in visible.items()}
        outcomes = iter(method.run_trials(X, [trial for trials in inner.values() for trial in trials], cached))
        quality = {
            fold: np.mean([auc(visible[fold][trial.scored], _scores(next(outcomes))) for trial in trials], axis=0)
            for fold, trials in inner.items()
        }
    else:
        quality = {fold: np.array([np.nan]) for fold in visible}
    final = [
        Trial(labels, np.flatnonzero(folds == fold), [points[np.argmax(quality[fold].round(12))]], detailed=True)
        for fold, labels in visible.items()
    ]
    results = []
    for fold, trial, outcome in zip(visible, final, method.run_trials(X, final, cached), strict=True):
        _scores(outcome)
        surface = [point | {"AUC": float(value)} for point, value in zip(points, quality[fold], strict=True)]
        results.append(FoldResult(fold, trial.scored, outcome[0], trial.grid[0], surface))
    return results


def _inner_trials(labels: np.ndarray, points: list[dict[str, Any]], n_folds: int, seed: Sequence[int]) -> list[Trial]:
    folds = np.zeros(len(labels), dtype=int)
    folds[labels != UNLABELLED] = draw_folds(labels[labels != UNLABELLED], n_folds, seed)
    return [
        Trial(np.where(folds == fold, UNLABELLED, labels), np.flatnonzero(folds == fold), points)
        for fold in range(1, n_folds + 1)
    ]


def _scores(outcomes: Sequence[Outcome]) -> np.ndarray:
    scores = np.array([outcome.scores for outcome in outcomes])
    if not np.isfinite(scores).all():
        raise ArithmeticError("The method gave a score that is not a finite number.")
    return scores
