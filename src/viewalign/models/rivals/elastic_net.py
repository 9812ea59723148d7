"""Logistic regression with an elastic-net penalty, by a quasi-Newton method on a growing set of features.

scikit-learn's one solver for this penalty, SAGA, takes many times as long, most of all on a wide table.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

TOLERANCE = 1e-5  # of the gradient of the mean loss
FIRST_FEATURES, MOST_ROUNDS = 200, 100


def elastic_net_logistic(
    Z: np.ndarray, indicators: np.ndarray, weights: np.ndarray, C: float, l1_ratio: float
) -> tuple[np.ndarray, np.ndarray]:
    """The slopes and intercepts of scikit-learn's `LogisticRegression`, as features x classes and one a class.

    `indicators` is subjects x classes, and `weights` has one for each subject. Of two classes, only the second has any.
    """
    shares, strength = weights[:, None] / weights.sum(), 1 / (C * weights.sum())
    l1, l2 = strength * l1_ratio, strength * (1 - l1_ratio)
    free = indicators.shape[1] if indicators.shape[1] > 2 else 1
    slopes, chosen = np.zeros((Z.shape[1], free)), np.zeros(Z.shape[1], dtype=bool)
    logs = np.log(np.sum(shares * indicators, axis=0))
    intercepts = logs - logs.mean() if free > 1 else np.diff(logs)
    for _ in range(MOST_ROUNDS):
        # A slope of 0 is right for as long as the penalty outweighs its gradient.
        excess = np.abs(Z.T @ _loss(Z @ slopes + intercepts, indicators, shares)[1]).max(axis=1) - l1
        wanted = np.flatnonzero(~chosen & (excess > TOLERANCE))
        if not len(wanted):
            return slopes, intercepts
        chosen[wanted[np.argsort(-excess[wanted])[: max(FIRST_FEATURES, chosen.sum())]]] = True
        slopes[chosen], intercepts = _solve(Z[:, chosen], indicators, shares, l1, l2, slopes[chosen], intercepts)
    raise ArithmeticError("The elastic net did not converge.")


def _loss(scores: np.ndarray, indicators: np.ndarray, shares: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean log loss, and its gradient by the `scores`."""
    if scores.shape[1] == 1:
        logs = np.hstack([np.zeros_like(scores), scores]) - np.logaddexp(0, scores)
    else:
        logs = log_softmax(scores, axis=1)
    return -float(np.sum(shares * indicators * logs)), (shares * (np.exp(logs) - indicators))[:, -scores.shape[1] :]


def _solve(
    Z: np.ndarray,
    indicators: np.ndarray,
    shares: np.ndarray,
    l1: float,
    l2: float,
    start: np.ndarray,
    intercepts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """A slope is its positive part less its negative one, which makes the penalty smooth within bounds."""
    count = start.size

    def unpacked(parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (parts[:count] - parts[count : 2 * count]).reshape(start.shape), parts[2 * count :]

    def objective(parts: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, intercepts = unpacked(parts)
        loss, errors = _loss(Z @ slopes + intercepts, indicators, shares)
        smooth = (Z.T @ errors + l2 * slopes).ravel()
        value = loss + l1 * parts[: 2 * count].sum() + l2 * np.sum(slopes**2) / 2
        return value, np.concatenate([l1 + smooth, l1 - smooth, errors.sum(axis=0)])

    parts = np.concatenate([np.maximum(start, 0).ravel(), np.maximum(-start, 0).ravel(), intercepts])
    bounds = [(0, None)] * (2 * count) + [(None, None)] * len(intercepts)
    options = {"gtol": TOLERANCE, "ftol": 0, "maxiter": 10_000}
    return unpacked(minimize(objective, parts, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x)
