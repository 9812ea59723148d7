"""How well probabilities of two classes fit what happened."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from viewalign.evaluation.results import Reliability

PEOPLE_PER_BIN, MOST_BINS = 20, 10


def reliability(y: np.ndarray, probability: np.ndarray, people: np.ndarray) -> Reliability:
    """For rows of both classes. `people` says who each is, as one may be scored in several repeats or visits."""
    n_people = len(np.unique(people))
    n_bins = int(np.clip(n_people // PEOPLE_PER_BIN, 1, MOST_BINS))
    bins = pd.DataFrame(
        {"subjects": len(rows) * n_people / len(y), "predicted": probability[rows].mean(), "observed": y[rows].mean()}
        for rows in np.array_split(np.argsort(probability, kind="stable"), n_bins)
    )
    # Cox's test: do a free slope and intercept on the log odds fit better than 1 and 0?
    given = np.clip(probability, 1e-9, 1 - 1e-9)
    log_odds = logit(given)[:, None]
    refitted = LogisticRegression(C=1e4, solver="newton-cholesky").fit(log_odds, y).predict_proba(log_odds)[:, 1]
    deviance = 2 * n_people * (log_loss(y, given) - log_loss(y, refitted))
    return Reliability(
        bins=bins,
        brier=float(np.mean((probability - y) ** 2)),
        brier_of_prevalence=float(y.var()),
        predicted=float(probability.mean()),
        observed=float(y.mean()),
        error=float(np.mean(np.abs(refitted - probability))),
        p=float(stats.chi2.sf(deviance, 2)),
    )
