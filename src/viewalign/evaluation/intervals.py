"""Score intervals: every true value from which the estimate lies within 1.96 of that value's own standard errors."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import brentq

from viewalign.evaluation.results import LEVEL

Z = float(stats.norm.ppf((1 + LEVEL) / 2))
EDGE = 1e-12
FEWEST_GROUPS = 10  # to measure how much they differ


def score_interval(estimate: float, variance: Callable[[float], float]) -> tuple[float, float]:
    """For an `estimate` between 0 and 1, whose `variance` is a function of the true value."""
    if np.isnan(estimate):
        return np.nan, np.nan

    def beyond(truth: float) -> float:
        return abs(estimate - truth) - Z * np.sqrt(variance(truth))

    inside = float(np.clip(estimate, 1e-9, 1 - 1e-9))
    low = brentq(beyond, EDGE, inside) if beyond(EDGE) > 0 else 0.0
    high = brentq(beyond, inside, 1 - EDGE) if beyond(1 - EDGE) > 0 else 1.0
    return low, high


def auc_variance(truth: float, cases: float, controls: float, pairs: float) -> float:
    """Hanley and McNeil's, in Newcombe's symmetric form, when only so many `pairs` of the subjects are compared."""
    spread = truth * (1 - truth)
    of_a_subject = spread * ((1 - truth) / (2 - truth) + truth / (1 + truth)) / 2
    return of_a_subject * (1 / cases + 1 / controls) + (spread - 2 * of_a_subject) / pairs


def effective_size(rows: pd.DataFrame, values: pd.Series, weights: pd.Series | None = None) -> float:
    """How many independent subjects a weighted mean of `values` over these `rows` is worth.

    All of a person's rows count as one observation (Kish). If there are many groups, and the values go together within
    them, the size is divided by that design effect.
    """
    shares = pd.Series(1.0, rows.index) if weights is None else weights
    shares = shares / shares.sum()
    size = 1 / np.sum(shares.groupby(rows.person).sum() ** 2)
    if "group" not in rows or rows.group.nunique() < FEWEST_GROUPS:
        return size
    errors, n_groups = shares * (values - (shares * values).sum()), rows.group.nunique()
    by_person, by_group = (np.sum(errors.groupby(units).sum() ** 2) for units in (rows.person, rows.group))
    design_effect = by_group * n_groups / (n_groups - 1) / by_person if by_person > 1e-20 else 1
    return size / max(design_effect, 1)


def mean_of_two(first: tuple[float, float, float], second: tuple[float, float, float]) -> tuple[float, float]:
    """Newcombe's square-and-add interval for the mean of two estimates, each given with its own bounds."""
    mean = (first[0] + second[0]) / 2
    below, above = (np.hypot(first[0] - first[side], second[0] - second[side]) / 2 for side in (1, 2))
    return mean - below, mean + above
