"""A fitted VAHLPlus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from viewalign.core.folds import draw_folds
from viewalign.models.plus.fusion import Fusion
from viewalign.models.plus.learners import LEARNERS, ViewModel
from viewalign.preprocessing.ranks import Ranks

STACKING_FOLDS = 5
MOST_REPEATS, ENOUGH_HELD_OUT = 3, 1000  # in a small cohort, one draw of the folds is a noisy measure of skill
VIEW_SHRINKAGE, LEARNER_SHRINKAGE = 1.0, 0.1


@dataclass(frozen=True)
class PlusModel:
    """The views are each modality and, if there are several, all of them together with gaps as average."""

    modality: np.ndarray  # the number of each column's modality
    ranks: Ranks
    views: list[ViewModel | None]  # None if too few training subjects had it
    across_views: list[Fusion]  # one a learner
    across_learners: Fusion
    calibration: np.ndarray  # the slope and intercept of the log likelihood ratio, and the prior log odds

    def view_scores(self, X: np.ndarray) -> np.ndarray:
        """Subjects x views x learners, with NaN for a view that a subject is not in."""
        return _view_scores(self.views, self.ranks.apply(X), _membership(X, self.modality), self.modality)

    def score(self, X: np.ndarray) -> np.ndarray:
        return self.fused(self.view_scores(X))

    def fused(self, view_scores: np.ndarray) -> np.ndarray:
        """The calibrated log likelihood ratio. Cutting it at 0 gives both classes' errors equal weight."""
        return (
            self.calibration[0] * self.across_learners.apply(_by_learner(self.across_views, view_scores))
            + self.calibration[1]
        )

    def probability(self, scores: np.ndarray) -> np.ndarray:
        """At the training cohort's prevalence."""
        return expit(scores + self.calibration[2])

    def score_of_each_view(self, view_scores: np.ndarray) -> np.ndarray:
        """Subjects x views: the score if that view were all there is."""
        alone = [
            self.fused(np.where(only[:, None], view_scores, np.nan)) for only in np.eye(len(self.views), dtype=bool)
        ]
        return np.where(np.isnan(view_scores[..., 0]), np.nan, np.column_stack(alone))


def fit_plus(
    X: np.ndarray,
    y: np.ndarray,
    modality: np.ndarray,
    groups: np.ndarray | None,
    seed: int,
    learners: Sequence[str] = LEARNERS,
    robust: bool = True,
    weigh_features: bool = True,
) -> PlusModel:
    ranks = Ranks.fit(X, robust)
    scaled, member = ranks.apply(X), _membership(X, modality, training=True)
    # In an order of their own, the rows' given order changes nothing, and a stored model does not reveal it.
    order = np.lexsort([y, *member.T, scaled @ np.cos(np.arange(X.shape[1]))])
    X, scaled, member, y = X[order], scaled[order], member[order], y[order]
    columns = _view_columns(modality)

    def fit_views(training: np.ndarray) -> list[ViewModel | None]:
        return [
            ViewModel.fit(scaled[np.ix_(rows, kept)], y[rows], weigh_features)
            if np.bincount(y[rows], minlength=2).min() >= 2
            else None
            for rows, kept in zip(member.T & training, columns, strict=True)
        ]

    n_folds, scorable = int(np.clip(np.bincount(y).min(), 2, STACKING_FOLDS)), _membership(X, modality)
    groups = None if groups is None else groups[order]
    repeats = int(np.clip(ENOUGH_HELD_OUT // len(y), 1, MOST_REPEATS))
    by_repeat = np.empty((repeats, len(y), len(columns), len(LEARNERS)))
    for repeat in range(repeats):
        folds = draw_folds(y, n_folds, [seed, repeat], groups)
        for fold in np.unique(folds):
            rows = folds == fold
            by_repeat[repeat, rows] = _view_scores(fit_views(~rows), scaled[rows], scorable[rows], modality)
    held_out = by_repeat.mean(axis=0)
    held_out[..., [name not in learners for name in LEARNERS]] = np.nan

    across_views = [Fusion.fit(scores, y, VIEW_SHRINKAGE) for scores in np.moveaxis(held_out, 2, 0)]
    across_learners = Fusion.fit(_by_learner(across_views, held_out), y, LEARNER_SHRINKAGE)
    model = PlusModel(
        modality, ranks, fit_views(np.ones(len(y), bool)), across_views, across_learners, np.array([1.0, 0, 0])
    )
    return replace(model, calibration=_calibration(model.fused(held_out), y))


def _view_columns(modality: np.ndarray) -> list[np.ndarray]:
    singles = [modality == number for number in range(modality.max() + 1)]
    return singles + [np.ones(len(modality), bool)] * (len(singles) > 1)


def _membership(X: np.ndarray, modality: np.ndarray, training: bool = False) -> np.ndarray:
    """Subjects x views. The joint view learns from everyone, but scores only those with several modalities."""
    has = np.column_stack([~np.isnan(X[:, modality == number]).all(axis=1) for number in range(modality.max() + 1)])
    return np.column_stack([has, has.sum(axis=1) >= (1 if training else 2)]) if has.shape[1] > 1 else has


def _view_scores(
    views: Sequence[ViewModel | None], scaled: np.ndarray, member: np.ndarray, modality: np.ndarray
) -> np.ndarray:
    scores = np.full((len(scaled), len(views), len(LEARNERS)), np.nan)
    for number, (view, rows, columns) in enumerate(zip(views, member.T, _view_columns(modality), strict=True)):
        if view and rows.any():
            scores[rows, number] = view.scores(scaled[np.ix_(rows, columns)])
    return scores


def _by_learner(fusions: Sequence[Fusion], view_scores: np.ndarray) -> np.ndarray:
    return np.column_stack([fusion.apply(view_scores[..., number]) for number, fusion in enumerate(fusions)])


def _calibration(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Platt's method, whose softened targets keep a perfect separation from claiming certainty."""
    counts, unit = np.bincount(y), scores.std()
    prior = np.log(counts[1] / counts[0])
    if not unit:  # nothing had any skill
        return np.array([0, 0, prior])
    target = np.where(y, (counts[1] + 1) / (counts[1] + 2), 1 / (counts[0] + 2))
    both = np.tile(scores / unit, 2)[:, None], np.repeat([1, 0], len(y))
    fitted = LogisticRegression(C=1e3, solver="newton-cholesky", tol=1e-8).fit(
        *both, sample_weight=np.append(target, 1 - target)
    )
    return np.array([fitted.coef_.item() / unit, fitted.intercept_.item() - prior, prior])
