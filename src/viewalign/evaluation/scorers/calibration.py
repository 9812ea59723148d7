"""How well probabilities fit what happened."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from viewalign.evaluation.results import Reliability

PEOPLE_PER_BIN, MOST_BINS = 20, 10


def reliability(
    y: np.ndarray,
    probability: np.ndarray,
    people: np.ndarray,
    weights: np.ndarray | None = None,
    observed: Callable[[np.ndarray], float] | None = None,
) -> Reliability:
    """In bins that each hold an equal share of the rows.

    Parameters
    ----------
    y, probability : whether it happened, as 1 or 0, of which there are both; and how likely that was said to be.
    people : who each row is, as one may be scored in several repeats or visits.
    weights, observed : under censoring, how many each row stands for; and a bin's share, from its row numbers.
    """
    n_people, weights = len(np.unique(people)), np.ones(len(y)) if weights is None else weights
    n_bins = int(np.clip(n_people // PEOPLE_PER_BIN, 1, MOST_BINS))
    bins = pd.DataFrame(
        {
            "subjects": len(rows) * n_people / len(y),
            "predicted": probability[rows].mean(),
            "observed": observed(rows) if observed else y[rows].mean(),
        }
        for rows in np.array_split(np.argsort(probability, kind="stable"), n_bins)
    )
    # Cox's test: do a free slope and intercept on the log odds fit better than 1 and 0?
    given = np.clip(probability, 1e-9, 1 - 1e-9)
    log_odds = logit(given)[:, None]
    regression = LogisticRegression(C=1e4, solver="newton-cholesky").fit(log_odds, y, weights)
    refitted = regression.predict_proba(log_odds)[:, 1]
    gain = log_loss(y, given, sample_weight=weights) - log_loss(y, refitted, sample_weight=weights)
    size, share = n_people * weights.mean() ** 2 / np.mean(weights**2), float(np.average(y, weights=weights))
    return Reliability(
        bins=bins,
        brier=float(np.mean(weights * (probability - y) ** 2)),
        brier_of_prevalence=share * (1 - share),
        predicted=float(probability.mean()),
        observed=share,
        error=float(np.mean(np.abs(refitted - probability))),
        p=float(stats.chi2.sf(2 * size * gain, 2)),
    )
