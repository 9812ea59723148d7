"""Intervals and tests for repeated cross-validation, whose folds share training subjects and are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from viewalign.core.prediction import LEVEL
from viewalign.evaluation.intervals import EDGE


@dataclass(frozen=True)
class Estimate:
    """A `mean`, its interval from `low` to `high`, and the two-sided `p` of its being 0."""

    mean: float
    low: float
    high: float
    p: float


def corrected_test(by_fold: np.ndarray, n_folds: float) -> Estimate:
    """Nadeau and Bengio's (2003) t-test of one value a fold, for `n_folds` a repeat. NaN values are left out."""
    values = by_fold[~np.isnan(by_fold)]
    # The same value in every fold, as at a ceiling, says nothing of how sure it is.
    if len(values) < 2 or n_folds < 2 or np.ptp(values) <= EDGE:
        return Estimate(values.mean() if len(values) else np.nan, np.nan, np.nan, np.nan)
    mean, t = values.mean(), stats.t(len(values) - 1)
    error = np.sqrt((1 / len(values) + 1 / (n_folds - 1)) * np.var(values, ddof=1))
    margin = t.ppf((1 + LEVEL) / 2) * error
    return Estimate(mean, mean - margin, mean + margin, 2 * t.sf(abs(mean) / error))


def folds_per_repeat(rows: pd.DataFrame) -> float:
    """How many folds a repeat has, on average, in these rows of the predictions table."""
    return rows.groupby("repeat").fold.nunique().mean()


def mcnemar(first_right: np.ndarray, second_right: np.ndarray) -> float:
    """The exact two-sided p, from the subjects whom just one of two methods gets right."""
    wins, losses = int(np.sum(first_right & ~second_right)), int(np.sum(~first_right & second_right))
    return stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0


def holm(p: Sequence[float] | np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment. A NaN is no test, and stays NaN."""
    raw = np.asarray(p, dtype=float)
    order = np.argsort(raw)[: np.sum(~np.isnan(raw))]
    adjusted = raw.copy()
    adjusted[order] = np.minimum(np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def permutation_p(observed: float, permuted: Sequence[float]) -> float:
    """The share of the `permuted` values, and of the `observed` one itself, that are at least as high as it."""
    if np.isnan(observed):  # no shuffle reaches NaN, which would read as the least possible p
        return np.nan
    return (1 + int(np.sum(np.asarray(permuted) >= observed - 1e-12))) / (1 + len(permuted))
