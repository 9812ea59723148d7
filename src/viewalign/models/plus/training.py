"""Fitting vahl_plus."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from viewalign.core.folds import draw_folds
from viewalign.models.layout import Layout
from viewalign.models.plus.fusion import Fusion
from viewalign.models.plus.learners import Learner
from viewalign.models.plus.model import Branch, Calibration, PlusModel, availability, join_branches, learner_scores
from viewalign.preprocessing.ranks import Ranks

STACKING_FOLDS = 5
MOST_DRAWS, ENOUGH_HELD_OUT = 3, 1000  # in a small cohort, one draw of the folds is a noisy measure of skill
BRANCH_SHRINKAGE, LEARNER_SHRINKAGE = 1.0, 0.1

Fitters = Mapping[str, Callable[[np.ndarray, np.ndarray], Learner]]  # each takes features and a centred target


@dataclass(frozen=True)
class _TrainingSet:
    scaled: np.ndarray
    has: np.ndarray
    y: np.ndarray
    modality: np.ndarray
    groups: np.ndarray | None


def fit_plus(
    X: np.ndarray, y: np.ndarray, layout: Layout, groups: np.ndarray | None, fitters: Fitters, robust: bool, seed: int
) -> PlusModel:
    """Fit the learners, measure their skill on held-out training subjects, and fuse them by it.

    Parameters
    ----------
    X, y : the features as `layout` arranges them, and 1 or 0 for each row.
    groups : of rows that stay together in the folds that measure skill.
    fitters : the learners to use, by name.
    robust : whether features are scaled by rank.
    seed : seeds those folds.
    """
    modality = layout.modality_of_column
    ranks = Ranks.fit(X, robust)
    scaled, has = ranks.apply(X), availability(X, modality)
    # In an order of their own, the rows' given order changes nothing, and a stored model does not reveal it.
    order = np.lexsort([y, *has.T, has.any(axis=1), scaled @ np.cos(np.arange(X.shape[1]))])
    data = _TrainingSet(scaled[order], has[order], y[order], modality, None if groups is None else groups[order])

    held_out = _held_out_scores(data, fitters, seed)
    across_branches = {
        name: Fusion.fit(held_out[..., number], data.y, BRANCH_SHRINKAGE) for number, name in enumerate(fitters)
    }
    by_learner = join_branches(across_branches, held_out)
    across_learners = Fusion.fit(by_learner, data.y, LEARNER_SHRINKAGE)
    calibration = calibrate(across_learners.apply(by_learner), data.y)
    branches = _fit_branches(data, np.ones(len(y), dtype=bool), fitters)
    return PlusModel(list(layout.blocks), modality, ranks, branches, across_branches, across_learners, calibration)


def _fit_branches(data: _TrainingSet, training: np.ndarray, fitters: Fitters) -> list[Branch]:
    """The joint branch learns from everyone, but scores only those with several modalities."""
    everything = list(range(data.has.shape[1]))
    shapes = [([number], 1) for number in everything]
    if len(everything) > 1:
        shapes.append((everything, 2))
    branches = []
    for modalities, fewest in shapes:
        rows = training & data.has[:, modalities].any(axis=1)
        y, learners = data.y[rows], {}
        if np.bincount(y, minlength=2).min() >= 2:
            X = data.scaled[np.ix_(rows, np.isin(data.modality, modalities))]
            learners = {name: fit(X, y - y.mean()) for name, fit in fitters.items()}
        branches.append(Branch(modalities, fewest, learners))
    return branches


def _held_out_scores(data: _TrainingSet, fitters: Fitters, seed: int) -> np.ndarray:
    """Subjects x branches x learners, each from learners that never saw that subject or their group."""
    n_folds = int(np.clip(np.bincount(data.y).min(), 2, STACKING_FOLDS))
    n_draws = int(np.clip(ENOUGH_HELD_OUT // len(data.y), 1, MOST_DRAWS))
    draws = []
    for draw in range(n_draws):
        folds = draw_folds(data.y, n_folds, [seed, draw], data.groups)
        parts = []
        for fold in np.unique(folds):
            rows = folds == fold
            branches = _fit_branches(data, ~rows, fitters)
            parts.append(learner_scores(branches, list(fitters), data.scaled[rows], data.has[rows], data.modality))
        scores = np.empty((len(folds), *parts[0].shape[1:]))
        scores[np.argsort(folds, kind="stable")] = np.concatenate(parts)
        draws.append(scores)
    return np.mean(draws, axis=0)


def calibrate(scores: np.ndarray, y: np.ndarray) -> Calibration:
    """Platt's method on held-out `scores`. Its softened targets keep a perfect separation from claiming certainty."""
    controls, cases = np.bincount(y)
    prior, unit = float(np.log(cases / controls)), float(scores.std())
    if not unit:  # nothing had any skill
        return Calibration(0.0, 0.0, prior)
    softened = np.where(y, (cases + 1) / (cases + 2), 1 / (controls + 2))
    # Each subject counts as a case and as a control, by weights that sum to 1.
    fitted = LogisticRegression(C=1e3, solver="newton-cholesky", tol=1e-8).fit(
        np.tile(scores / unit, 2)[:, None], np.repeat([1, 0], len(y)), sample_weight=np.append(softened, 1 - softened)
    )
    return Calibration(fitted.coef_.item() / unit, fitted.intercept_.item() - prior, prior)
