"""How well probabilities fit what happened."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from viewalign.core.prediction import Z
from viewalign.evaluation.intervals import UNDEFINED, Bounded, inflation, wilson
from viewalign.evaluation.results import Reliability
from viewalign.evaluation.scorers.auc import auc

PEOPLE_PER_BIN, MOST_BINS = 20, 10
SLOPE_INFLATION = 0.5
HISTOGRAM_EDGES = np.linspace(0, 1, 21)


def reliability(
    y: np.ndarray,
    probability: np.ndarray,
    table: pd.DataFrame,
    trained: float,
    weights: np.ndarray | None = None,
    observed: Callable[[np.ndarray], float] | None = None,
) -> Reliability:
    """In bins that each hold an equal share of the rows.

    Parameters
    ----------
    y, probability : whether it happened, as 1 or 0, of which there are both; and how likely that was said to be.
    table : those rows of the predictions table. A `person` may be scored in several visits, and in each `repeat`.
    trained : as in `Scored`.
    weights, observed : under censoring, how many each row stands for; and a bin's share, from its row numbers.
    """
    n_people, weights = table.person.nunique(), np.ones(len(y)) if weights is None else weights
    n_bins, per_row = int(np.clip(n_people // PEOPLE_PER_BIN, 1, MOST_BINS)), n_people / len(y)
    bins = []
    for rows in np.array_split(np.argsort(probability, kind="stable"), n_bins):
        share = observed(rows) if observed else y[rows].mean()
        bounds = wilson(share, per_row * _effective_rows(weights[rows]))
        bins.append((len(rows) * per_row, probability[rows].mean(), share, *bounds))
    # Cox's test: do a free slope and intercept on the log odds fit better than 1 and 0?
    given = np.clip(probability, 1e-9, 1 - 1e-9)
    log_odds = logit(given)
    regression = LogisticRegression(C=1e4, solver="newton-cholesky").fit(log_odds[:, None], y, weights)
    refitted = regression.predict_proba(log_odds[:, None])[:, 1]
    gain = log_loss(y, given, sample_weight=weights) - log_loss(y, refitted, sample_weight=weights)
    size, share = per_row * _effective_rows(weights), float(np.average(y, weights=weights))
    worth = size * weights / weights.sum()  # each row's, in independent subjects
    counts = np.histogram(probability, HISTOGRAM_EDGES)[0] * per_row
    area = float(auc(y[weights > 0], probability[weights > 0]))
    widened = worth / slope_inflation(4 * area * (1 - area), table.repeat.nunique(), trained)
    return Reliability(
        bins=pd.DataFrame(bins, columns=["subjects", "predicted", "observed", "low", "high"]),
        histogram=pd.DataFrame({"from": HISTOGRAM_EDGES[:-1], "to": HISTOGRAM_EDGES[1:], "subjects": counts}),
        line=calibration_line(
            _slope(y, log_odds, widened, float(regression.coef_[0, 0]), refitted), _intercept(y, log_odds, worth)
        ),
        brier=float(np.mean(weights * (probability - y) ** 2)),
        brier_of_prevalence=share * (1 - share),
        predicted=float(probability.mean()),
        observed=share,
        error=float(np.mean(np.abs(refitted - probability))),
        p=float(stats.chi2.sf(2 * size * gain, 2)),
    )


def calibration_line(slope: Bounded, intercept: Bounded) -> pd.DataFrame:
    """As a table. Perfect predictions have a slope of 1 and an intercept of 0."""
    return pd.DataFrame([("slope", *slope), ("intercept", *intercept)], columns=["term", "mean", "low", "high"])


def slope_inflation(uncertainty: float, repeats: int, trained: float) -> float:
    """As `inflation`, and more: each model's own scale was fitted to the subjects that the others score."""
    return inflation(uncertainty, repeats, trained) + SLOPE_INFLATION * trained


def _effective_rows(weights: np.ndarray) -> float:
    return float(weights.sum() ** 2 / np.sum(weights**2)) if weights.any() else np.nan


def _slope(y: np.ndarray, log_odds: np.ndarray, worth: np.ndarray, slope: float, refitted: np.ndarray) -> Bounded:
    """With Wald's interval. There is none if the probabilities separate the outcomes, or are all the same."""
    cases, controls = (log_odds[(y == side) & (worth > 0)] for side in (1, 0))
    if cases.min() >= controls.max() or cases.max() <= controls.min():
        return UNDEFINED
    information = worth * refitted * (1 - refitted)
    margin = Z / np.sqrt(information @ (log_odds - np.average(log_odds, weights=information)) ** 2)
    return slope, slope - margin, slope + margin


def _intercept(y: np.ndarray, log_odds: np.ndarray, worth: np.ndarray) -> Bounded:
    """Calibration in the large: the shift of the log odds that makes the expected share the observed one."""
    shift = brentq(lambda shift: worth @ (y - expit(log_odds + shift)), -60, 60)
    shifted = expit(log_odds + shift)
    margin = Z / np.sqrt(worth @ (shifted * (1 - shifted)))
    return shift, shift - margin, shift + margin
