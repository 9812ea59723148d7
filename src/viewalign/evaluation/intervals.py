"""The parts that the metrics' intervals are made of."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.optimize import brentq

from viewalign.core.prediction import LEVEL, Z

EDGE = 1e-12
FEWEST_GROUPS = 10  # to measure how much they differ
LOSS_INFLATION = 0.25  # of a mean loss's variance, by cross-validation

Bounded = tuple[float, float, float]  # an estimate, and its low and high bound
UNDEFINED = (np.nan, np.nan, np.nan)


def score_interval(estimate: float, variance: Callable[[float], float]) -> tuple[float, float]:
    """Every true value from which the `estimate` lies within 1.96 of that value's own standard errors.

    The estimate is between 0 and 1, and its `variance` is a function of the true value.
    """
    if np.isnan(estimate):
        return np.nan, np.nan

    def beyond(truth: float) -> float:
        return abs(estimate - truth) - Z * np.sqrt(variance(truth))

    inside = float(np.clip(estimate, 1e-9, 1 - 1e-9))
    low = brentq(beyond, EDGE, inside) if beyond(EDGE) > 0 else 0.0
    high = brentq(beyond, inside, 1 - EDGE) if beyond(1 - EDGE) > 0 else 1.0
    return low, high


def wilson(shares: np.ndarray | float, size: float) -> tuple[np.ndarray, np.ndarray]:
    """The score intervals of plain binomial `shares` of `size` subjects."""
    centre = (size * np.asarray(shares) + Z**2 / 2) / (size + Z**2)
    margin = Z * np.sqrt(size * shares * (1 - shares) + Z**2 / 4) / (size + Z**2)
    return np.maximum(centre - margin, 0), np.minimum(centre + margin, 1)


def auc_variance(truth: float, cases: float, controls: float, pairs: float) -> float:
    """Hanley and McNeil's, in Newcombe's symmetric form, when only so many `pairs` of the subjects are compared."""
    spread = truth * (1 - truth)
    of_a_subject = spread * ((1 - truth) / (2 - truth) + truth / (1 + truth)) / 2
    return of_a_subject * (1 / cases + 1 / controls) + (spread - 2 * of_a_subject) / pairs


def effective_size(rows: pd.DataFrame, values: ArrayLike, weights: ArrayLike | None = None) -> float:
    """How many independent subjects a weighted mean of `values` over these `rows` is worth.

    All of a person's rows count as one observation (Kish). If there are many groups, and the values go together within
    them, the size is divided by that design effect.
    """
    values, shares = np.asarray(values), np.ones(len(rows)) if weights is None else np.asarray(weights)
    shares = shares / shares.sum()
    size = 1 / np.sum(sums_by(rows.person, shares) ** 2)
    return size / design_effect(rows, shares * (values - np.sum(shares * values)))


def sums_by(units: pd.Series, values: ArrayLike) -> np.ndarray:
    """The sum of the `values` for each of the `units`. A study needs thousands, and a `groupby` is slow to set up."""
    return np.bincount(pd.factorize(units.to_numpy())[0], np.asarray(values))


def design_effect(rows: pd.DataFrame, errors: ArrayLike) -> float:
    """How much more the sum of the rows' `errors` varies for their going together within groups; at least 1."""
    if "group" not in rows or rows.group.nunique() < FEWEST_GROUPS:
        return 1.0
    n_groups = rows.group.nunique()
    by_person, by_group = (np.sum(sums_by(units, errors) ** 2) for units in (rows.person, rows.group))
    return max(by_group * n_groups / (n_groups - 1) / by_person, 1.0) if by_person > 1e-20 else 1.0


def inflation(uncertainty: float, repeats: int, trained: float) -> float:
    """What cross-validation multiplies a variance by. The coefficients were fitted to simulations of the AUC.

    Each subject also trains the models that score the others. At chance, where the `uncertainty` is 1, that nearly
    doubles the variance, a little of which averages out over the repeats. It fades as the signal grows, since no model
    then hangs on one subject. `trained` is the share of the models' training subjects that the scored ones make up.
    """
    return 1 + trained * ((0.9 + 0.2 / repeats) * uncertainty - 0.25)


def log_margin(rows: pd.DataFrame, influence: pd.Series, inflated: float = 1.0) -> float:
    """Half the width of the interval of a logarithm, whose error is to first order the rows' mean `influence`.

    Squared errors have long tails, so their variance is itself uncertain. The degrees of freedom allow for that.
    """
    errors = (influence - influence.mean()) / len(rows)
    by_person = errors.groupby(rows.person).sum().to_numpy()
    n, variance = len(by_person), np.sum(by_person**2)
    if n < 2 or variance < EDGE**2:
        return 0.0 if n > 1 else np.nan
    freedom = min(n - 1, 2 / max(np.sum(by_person**4) / variance**2 - 1 / n, EDGE))
    spread = np.sqrt(variance * n / (n - 1) * design_effect(rows, errors) * inflated)
    return float(stats.t.ppf((1 + LEVEL) / 2, freedom) * spread)


def mean_loss(rows: pd.DataFrame, losses: pd.Series, trained: float) -> Bounded:
    """The mean of the rows' `losses`, which are 0 or more. `trained` is as in `inflation`."""
    mean = float(losses.mean())
    if not mean > 0:
        return mean, mean, mean
    margin = log_margin(rows, losses / mean, 1 + LOSS_INFLATION * trained)
    return mean, mean * np.exp(-margin), mean * np.exp(margin)


def mean_of(estimates: Sequence[Bounded], correlation: np.ndarray | None = None) -> Bounded:
    """Newcombe's square-and-add interval for the mean of some `estimates`, independent or of this `correlation`."""
    values, lows, highs = np.array(estimates).T
    between = np.eye(len(values)) if correlation is None else correlation
    below, above = (np.sqrt(gaps @ between @ gaps) / len(values) for gaps in (values - lows, highs - values))
    return values.mean(), values.mean() - below, values.mean() + above
