"""Fitting vahl_plus."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from viewalign.core.folds import draw_folds
from viewalign.models.gaps import availability
from viewalign.models.layout import Layout
from viewalign.models.plus.effects import gap_effects, telltale_columns
from viewalign.models.plus.fusion import Fusion
from viewalign.models.plus.learners import Learner
from viewalign.models.plus.model import Branch, Calibration, PlusModel, join_branches, learner_scores
from viewalign.models.plus.ridge import Response
from viewalign.preprocessing.confounding import confounder_basis, orthonormal, without_effects
from viewalign.preprocessing.ranks import Ranks

STACKING_FOLDS = 5
MOST_DRAWS, ENOUGH_HELD_OUT = 3, 1000  # in a small cohort, one draw of the folds is a noisy measure of skill
BRANCH_SHRINKAGE, LEARNER_SHRINKAGE = 1.0, 0.1
FEWEST_GROUPS_A_CLASS = 3
LEAST_CONTRAST = 0.5  # what the effects must leave of the labels' sum of squares; one pair of subjects gives this much
LEAST_SLOPE = 0.01  # log odds a standard deviation, which keeps the ranking when no skill can be shown

Fitters = Mapping[str, Callable[[np.ndarray, Response], Learner]]


@dataclass(frozen=True)
class Design:
    """What is known of the training rows besides their features and labels. Each is None, or has one row for each.

    Attributes
    ----------
    groups : stay together in the folds that measure skill, if there are enough of them.
    people : stay together in any case.
    unwanted : columns that the score must not come from.
    """

    groups: np.ndarray | None = None
    people: np.ndarray | None = None
    unwanted: np.ndarray | None = None


@dataclass(frozen=True)
class _TrainingSet:
    X: np.ndarray
    scaled: np.ndarray
    has: np.ndarray
    y: np.ndarray
    modality: np.ndarray
    confounders: np.ndarray
    people: np.ndarray
    together: np.ndarray | None

    def effects(self, rows: np.ndarray, modalities: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """For these rows, the basis of their gaps in these modalities; and that of the gaps and the confounders."""
        columns = np.isin(self.modality, modalities)
        gaps = gap_effects(self.X[np.ix_(rows, columns)], self.y[rows], self.modality[columns])
        return gaps, orthonormal(np.hstack([gaps, self.confounders[rows]]))


def fit_plus(
    X: np.ndarray, y: np.ndarray, layout: Layout, design: Design, fitters: Fitters, robust: bool, seed: int
) -> PlusModel:
    """Fit the learners, measure their skill on held-out training subjects, and fuse them by it.

    Parameters
    ----------
    X, y : the features as `layout` arranges them, and 1 or 0 for each row.
    design : of the rows.
    fitters : the learners to use, by name.
    robust : whether features are scaled by rank.
    seed : seeds the folds that measure skill.
    """
    modality = layout.modality_of_column
    has = availability(X, modality)
    X = np.where(telltale_columns(X, y, modality) & has[:, modality], 0, X)  # constant, and so of no account
    ranks = Ranks.fit(X, robust)
    scaled = ranks.apply(X)
    confounders = np.empty((len(y), 0)) if design.unwanted is None else confounder_basis(design.unwanted)
    together = _together(design, y)
    # In an order of their own, the rows' given order changes nothing, and a stored model does not reveal it.
    order = np.lexsort([y, *has.T, scaled @ np.cos(np.arange(X.shape[1]))])
    data = _TrainingSet(
        X=X[order],
        scaled=scaled[order],
        has=has[order],
        y=y[order],
        modality=modality,
        confounders=confounders[order],
        people=order if design.people is None else np.unique(design.people, return_inverse=True)[1][order],
        together=None if together is None else together[order],
    )

    branches = _fit_branches(data, np.ones(len(y), dtype=bool), fitters)
    held_out = _held_out_scores(data, fitters, seed)
    held_out[:, [not branch.learners for branch in branches]] = np.nan
    across_branches = _fuse_branches(data, branches, held_out, list(fitters))
    by_learner = join_branches(across_branches, held_out)
    learnt = [number for branch in branches if branch.learners for number in branch.modalities]
    effects = data.effects(np.ones(len(y), dtype=bool), learnt)[1] if learnt else np.empty((len(y), 0))
    across_learners = Fusion.fit(_less_effects(by_learner, data.y, effects), data.y, LEARNER_SHRINKAGE)
    calibration = calibrate(across_learners.apply(by_learner), data.y)
    return PlusModel(list(layout.blocks), modality, ranks, branches, across_branches, across_learners, calibration)


def _together(design: Design, y: np.ndarray) -> np.ndarray | None:
    """Holding out one of a few sites measures its offset more than any skill, and may leave one class to learn from."""
    if design.groups is None:
        return design.people
    spread = min(len(np.unique(design.groups[y == label])) for label in (0, 1))
    enough = len(np.unique(design.groups)) >= STACKING_FOLDS and spread >= FEWEST_GROUPS_A_CLASS
    return design.groups if enough else design.people


def _fit_branches(data: _TrainingSet, training: np.ndarray, fitters: Fitters) -> list[Branch]:
    """The joint branch learns from everyone, but scores only those with several modalities."""
    everything = list(range(data.has.shape[1]))
    branches = [Branch([number], 1, {}) for number in everything]
    if len(everything) > 1:
        branches.append(Branch(everything, 2, {}))
    return [replace(branch, learners=_fit_learners(data, training, branch, fitters)) for branch in branches]


def _fit_learners(data: _TrainingSet, training: np.ndarray, branch: Branch, fitters: Fitters) -> dict[str, Learner]:
    rows = training & data.has[:, list(branch.modalities)].any(axis=1)
    y = data.y[rows]
    if np.bincount(y, minlength=2).min() < 2:
        return {}
    gaps, effects = data.effects(rows, branch.modalities)
    target = without_effects(y - y.mean(), effects)
    if target @ target < LEAST_CONTRAST:
        return {}
    # Gaps are left free, as real disease may go along with them. Confounders are not: their fit is drawn to 0.
    X = data.scaled[np.ix_(rows, np.isin(data.modality, branch.modalities))]
    return {name: fit(X, Response(target, gaps, data.people[rows])) for name, fit in fitters.items()}


def _held_out_scores(data: _TrainingSet, fitters: Fitters, seed: int) -> np.ndarray:
    """Subjects x branches x learners, each from learners that never saw that subject or those kept with them."""
    n_folds = int(np.clip(np.bincount(data.y).min(), 2, STACKING_FOLDS))
    n_draws = int(np.clip(ENOUGH_HELD_OUT // len(data.y), 1, MOST_DRAWS))
    draws = []
    for draw in range(n_draws):
        folds = draw_folds(data.y, n_folds, [seed, draw], data.together)
        parts = []
        for fold in np.unique(folds):
            rows = folds == fold
            branches = _fit_branches(data, ~rows, fitters)
            parts.append(learner_scores(branches, list(fitters), data.scaled[rows], data.has[rows], data.modality))
        scores = np.empty((len(folds), *parts[0].shape[1:]))
        scores[np.argsort(folds, kind="stable")] = np.concatenate(parts)
        draws.append(scores)
    return np.mean(draws, axis=0)


def _fuse_branches(
    data: _TrainingSet, branches: Sequence[Branch], held_out: np.ndarray, learners: Sequence[str]
) -> dict[str, Fusion]:
    """A branch's skill is what it shows among subjects who are alike in their gaps and confounders."""
    scores = held_out.copy()
    for number, branch in enumerate(branches):
        rows = ~np.isnan(scores[:, number, 0])
        if rows.any():
            effects = data.effects(rows, branch.modalities)[1]
            scores[rows, number] = _less_effects(scores[rows, number], data.y[rows], effects)
    return {name: Fusion.fit(scores[..., number], data.y, BRANCH_SHRINKAGE) for number, name in enumerate(learners)}


def _less_effects(scores: np.ndarray, y: np.ndarray, effects: np.ndarray) -> np.ndarray:
    """Each column of `scores`, less the part that the `effects` explain within the classes."""
    contrast = without_effects(y - y.mean(), effects)
    by_class = np.outer(y, contrast @ scores / max(contrast @ contrast, LEAST_CONTRAST))
    return by_class + without_effects(scores - by_class, effects)


def calibrate(scores: np.ndarray, y: np.ndarray) -> Calibration:
    """Platt's method on held-out `scores`. Its softened targets keep a perfect separation from claiming certainty."""
    controls, cases = np.bincount(y)
    prior, unit = float(np.log(cases / controls)), float(scores.std())
    if not unit:  # the folds were too small to learn from
        return Calibration(LEAST_SLOPE, 0.0, prior)
    softened = np.where(y, (cases + 1) / (cases + 2), 1 / (controls + 2))
    # Each subject counts as a case and as a control, by weights that sum to 1.
    fitted = LogisticRegression(C=1e3, solver="newton-cholesky", tol=1e-8).fit(
        np.tile(scores / unit, 2)[:, None], np.repeat([1, 0], len(y)), sample_weight=np.append(softened, 1 - softened)
    )
    if fitted.coef_.item() < LEAST_SLOPE:
        return Calibration(LEAST_SLOPE / unit, -LEAST_SLOPE * float(scores.mean()) / unit, prior)
    # Softening moves the intercept too, which would decide every call of a score that has little skill.
    slope = fitted.coef_.item() / unit
    offset = brentq(lambda shift: expit(slope * scores + shift + prior).mean() - y.mean(), -1e3, 1e3)
    return Calibration(slope, float(offset), prior)
