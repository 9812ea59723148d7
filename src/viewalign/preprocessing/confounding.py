"""Taking confounders out of a training outcome, so that no learner can gain from reading them back.

Subtracting a slope from a discrete, skewed or capped feature writes the confounder into it. That is harmless only if
the confounder says nothing about the outcome among the subjects that a method learns from.
"""

import numpy as np
import scipy  # loads a subpackage on its first use

from viewalign.core.defaults import FEWEST_PER_CLASS
from viewalign.core.response import response
from viewalign.core.target import CATEGORICAL, Target
from viewalign.preprocessing.scaling import Scaling

KNOTS = (0.05, 0.35, 0.65, 0.95)  # quantiles
FEWEST_FOR_CURVES = 50  # subjects
LEAST_UNEXPLAINED = 0.02  # of a measurement's variance


def confounder_basis(columns: np.ndarray) -> np.ndarray:
    """Terms that can follow whatever each of the `columns` does to an outcome.

    They are its z-score; whether it is missing; and an indicator for each of a few values, or else a natural spline.
    """
    scaled = Scaling.fit(columns).filled(columns)
    terms = [scaled, np.isnan(columns)[:, np.isnan(columns).any(axis=0)]]
    for values in scaled.T:
        levels = np.unique(values)
        if len(levels) <= len(KNOTS):
            terms.append(values[:, None] == levels[2:])
        elif len(values) >= FEWEST_FOR_CURVES:
            knots = np.quantile(values, KNOTS)
            if len(set(knots)) < len(KNOTS):  # most subjects share a value, as at a test's ceiling
                knots = np.quantile(levels, KNOTS)
            cubes = np.maximum(values[:, None] - knots, 0) ** 3
            pieces = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
            terms.append(pieces[:, :-1] - pieces[:, -1:])
    return np.hstack(terms)


def orthonormal(effects: np.ndarray) -> np.ndarray:
    """A basis of what the columns of `effects` span beyond a constant."""
    centred = (effects - effects.mean(axis=0)).round(12)
    return scipy.linalg.orth(centred, rcond=1e-7) if centred.any() else np.empty((len(effects), 0))


def without_effects(values: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """`values`, which has one row a subject, less its fit on an `orthonormal` basis. Its mean stays."""
    return values - basis @ (basis.T @ values)


def unexplained(values: np.ndarray, unwanted: np.ndarray | None) -> np.ndarray:
    """`values`, which has one row a subject, less whatever the `unwanted` columns explain. Its mean stays."""
    return values if unwanted is None else without_effects(values, orthonormal(confounder_basis(unwanted)))


def explained_share(unwanted: np.ndarray, target: Target) -> float:
    """How much of the variance of the target's `response` the `unwanted` columns explain."""
    y = response(target)
    return float(1 - np.sum(unexplained(y, unwanted) ** 2) / np.sum(y**2))


def propensities(unwanted: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Subjects x strata: the chance of being in each, given the `unwanted` columns alone."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and most plans need none of it

    basis = orthonormal(confounder_basis(unwanted)) * np.sqrt(len(strata))
    levels, counts = np.unique(strata, return_counts=True)
    if not basis.size or len(levels) == 1:
        return np.tile(counts / len(strata), (len(strata), 1))
    # The penalty only keeps the fit finite where a site has one class.
    fitted = LogisticRegression(C=1e3, solver="newton-cholesky", tol=1e-8, max_iter=200).fit(basis, strata)
    return fitted.predict_proba(basis)


def balanced_draws(unwanted: np.ndarray, target: Target, count: int) -> list[np.ndarray]:
    """`count` masks of subjects among whom the `unwanted` columns do not predict the class.

    Wherever a class is commoner than in the whole, it is thinned until it is not, which keeps as many as can be kept.
    The draws are evenly spaced along the propensity and not random, so each is closely balanced.
    """
    strata = np.unique(target.strata, return_inverse=True)[1]
    excess = propensities(unwanted, strata) / (np.bincount(strata) / len(strata))
    own = excess[np.arange(len(strata)), strata]
    chance = (excess.min(axis=1) / own).round(6)
    order = np.lexsort([own.round(6), strata])
    masks = np.zeros((count, len(strata)), dtype=bool)
    for stratum in range(strata.max() + 1):
        rows = order[strata[order] == stratum]
        reached = np.append(0, np.cumsum(chance[rows]))
        for draw in range(count):
            masks[draw, rows] = np.diff(np.floor(reached + (draw + 0.5) / count)) > 0
    return list(masks)


def can_be_told_apart(unwanted: np.ndarray, target: Target) -> bool:
    """Whether the outcome still varies among subjects who are alike in the `unwanted` columns."""
    if target.kind not in CATEGORICAL:
        return 1 - explained_share(unwanted, target) >= LEAST_UNEXPLAINED
    (kept,) = balanced_draws(unwanted, target, 1)
    return target.rows(kept).scarcest()[0] >= FEWEST_PER_CLASS
