"""Intervals for the probability that a subject would have if every modality were known, and the model were exact."""

import numpy as np
from scipy.special import expit, logsumexp, ndtr, softmax

from viewalign.core.prediction import LEVEL, Prediction, Z
from viewalign.models.calibration import Hazard, Logistic, Softmax
from viewalign.models.gaps import blank_cells
from viewalign.models.plus.model import PlusModel

# Multiplies the posterior variance, which takes the model's form as right. It was chosen on simulations.
ERROR_FACTOR = 1.6
BISECTIONS = 40


def intervals(model: PlusModel, X: np.ndarray, prediction: Prediction) -> tuple[np.ndarray, np.ndarray]:
    """The low and high bounds, shaped as the `prediction`'s probability. A measurement's are its own interval."""
    link, scores = model.link, prediction.scores
    if prediction.interval is not None:
        return prediction.interval[:, 0], prediction.interval[:, 1]
    unknown = _unknown_information(model, X)
    if isinstance(link, Hazard):
        margin = Z * np.sqrt(unknown[:, 0])
        return link.risks(scores - margin), link.risks(scores + margin)
    if isinstance(link, Logistic):
        return _bounds(scores + link.prior, unknown[:, 0])
    assert isinstance(link, Softmax)
    logs, found = scores + link.priors, []
    for own in np.eye(logs.shape[1], dtype=bool):
        others = np.where(own, -np.inf, logs)
        weights, log_odds = own - softmax(others, axis=1), logs[:, own][:, 0] - logsumexp(others, axis=1)
        found.append(_bounds(log_odds, variance_along(weights, unknown)))
    low, high = np.transpose(found, (1, 2, 0))
    return low, high


def variance_along(weights: np.ndarray, by_pair: np.ndarray) -> np.ndarray:
    """That of a sum of the classes' scores, whose `weights` add up to 0, from that of each pair's difference."""
    first, second = np.triu_indices(weights.shape[1], 1)
    return np.maximum(-np.sum(weights[:, first] * weights[:, second] * by_pair, axis=1), 1e-9)


def _unknown_information(model: PlusModel, X: np.ndarray) -> np.ndarray:
    """Subjects x contrasts: what is not learnt, what they lack, and a share of each modality with blank cells."""
    evidence, used = model.evidence, model.used(X)
    known, everything = evidence.information(used), evidence.information(np.ones_like(used))
    unknown = ERROR_FACTOR * evidence.error + everything - known
    blank, importance = blank_cells(X, model.modality), np.sum(model.slopes() ** 2, axis=1) + 1e-12
    for number in np.unique(model.modality[blank.any(axis=0)]):
        own = importance * (model.modality == number)
        without = evidence.information(used & (np.arange(used.shape[1]) != number))
        unknown += (blank @ own / own.sum())[:, None] * (known - without)
    return unknown


def _bounds(log_odds: np.ndarray, unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Knowing all would add a normal log likelihood ratio of variance `unknown`, with half that as its mean for a case.

    So the true risks average to the given one, which they must if it is calibrated.
    """
    chance, spread = expit(log_odds), np.sqrt(unknown)
    shares = np.array([[1 - LEVEL], [1 + LEVEL]]) / 2
    step = unknown / 2 + Z * spread
    added = np.zeros((2, len(log_odds)))
    for _ in range(BISECTIONS):
        below = chance * ndtr((added - unknown / 2) / spread) + (1 - chance) * ndtr((added + unknown / 2) / spread)
        step = step / 2
        added += np.where(below < shares, step, -step)
    return expit(log_odds + np.minimum(added[0], 0)), expit(log_odds + np.maximum(added[1], 0))
