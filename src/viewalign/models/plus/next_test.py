"""Which of the modalities that a subject lacks is most worth having."""

from collections.abc import Collection

import numpy as np
from scipy.special import ndtr, softmax

from viewalign.core.prediction import NO_TEST, Prediction, Rehearsal, Z
from viewalign.models.calibration import Hazard, Line
from viewalign.models.plus.model import PlusModel
from viewalign.models.plus.uncertainty import variance_along

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(15)
# Any test is granted this much, so that the least certain subjects come first. It gains less than is worth a test.
LEAST_INFORMATION = 1e-3
WORTH_A_TEST, WORTH_A_TEST_OF_RISK = 0.01, 0.001


def expected_gains(model: PlusModel, used: np.ndarray, prediction: Prediction) -> np.ndarray:
    """Subjects x modalities: what each is expected to gain, for those whose `prediction` rests on the `used` ones.

    For classes, that is the rise in the chance that the call is right, with all classes weighing the same. For a time,
    it is the fall in the Brier score at the last horizon; for a measurement, the share of squared error that goes.
    """
    known, gains = model.evidence.information(used), np.zeros(used.shape)
    for number in range(used.shape[1]):
        more = np.maximum(model.evidence.information(used | (np.arange(used.shape[1]) == number)) - known, 0)
        if isinstance(model.link, Line):
            assert prediction.interval is not None
            error = (np.ptp(prediction.interval, axis=1) / (2 * Z)) ** 2
            gains[:, number] = 1 - 1 / (1 + more[:, 0] * error)
        elif isinstance(model.link, Hazard):
            gains[:, number] = _variance_of_risk(model.link, prediction.scores, more[:, 0] + LEAST_INFORMATION)
        else:
            gains[:, number] = _rise_in_accuracy(prediction.scores, more + LEAST_INFORMATION)
    return np.where(used, 0, gains)


def next_tests(model: PlusModel, used: np.ndarray, prediction: Prediction) -> tuple[np.ndarray, np.ndarray]:
    """Each subject's best modality, or NO_TEST if it would gain little; and its `expected_gains`."""
    gains = expected_gains(model, used, prediction)
    least = WORTH_A_TEST_OF_RISK if isinstance(model.link, Hazard) else WORTH_A_TEST
    best = gains.max(axis=1)
    return np.where(best >= least, np.array(model.names, dtype=object)[gains.argmax(axis=1)], NO_TEST), best


def leading_pair(scores: np.ndarray) -> np.ndarray:
    """Subjects x classes, with 1 for the class that is called and -1 for the runner-up."""
    order, classes = np.argsort(-scores, axis=1, kind="stable"), np.eye(scores.shape[1])
    return classes[order[:, 0]] - classes[order[:, 1]]


def rehearse(model: PlusModel, X: np.ndarray, at_hand: Collection[str]) -> Rehearsal | None:
    """Hide all but the modalities `at_hand`, and then reveal the one that is ranked first. None if nobody has both."""
    is_at_hand, has = np.isin(model.names, list(at_hand)), model.used(X)
    rows = np.flatnonzero(has[:, is_at_hand].any(axis=1) & has[:, ~is_at_hand].any(axis=1))
    if not len(rows):
        return None
    X, has = X[rows], has[rows]
    before = model.prediction(np.where(is_at_hand[model.modality], X, np.nan))
    gains = np.where(has & ~is_at_hand, expected_gains(model, has & is_at_hand, before), -np.inf)
    revealed = is_at_hand | np.eye(len(is_at_hand), dtype=bool)[gains.argmax(axis=1)]
    after = model.prediction(np.where(revealed[:, model.modality], X, np.nan))
    return Rehearsal(rows, before, after, gains.max(axis=1))


def _rise_in_accuracy(scores: np.ndarray, more: np.ndarray) -> np.ndarray:
    """Between the call and the runner-up, if the test's log likelihood ratio is normal with the variance `more`."""
    if scores.ndim == 1:
        scores = np.column_stack([np.zeros_like(scores), scores])
    pair, chances = leading_pair(scores), softmax(scores, axis=1)
    lead, variance = np.sum(pair * scores, axis=1), variance_along(pair, more)
    mended = chances[pair == -1] * ndtr((variance / 2 - lead) / np.sqrt(variance))
    spoilt = chances[pair == 1] * ndtr((-variance / 2 - lead) / np.sqrt(variance))
    return np.maximum(mended - spoilt, 0)


def _variance_of_risk(link: Hazard, scores: np.ndarray, more: np.ndarray) -> np.ndarray:
    risks = np.array([link.risks(scores + node * np.sqrt(more)).max(axis=1) for node in NODES])
    mean = np.average(risks, axis=0, weights=WEIGHTS)
    return np.average((risks - mean) ** 2, axis=0, weights=WEIGHTS)
