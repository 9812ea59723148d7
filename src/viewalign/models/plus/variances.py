"""How much of an outcome each of some kernels explains: variance components, by restricted maximum likelihood."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

MOST_ROUNDS, TOLERANCE = 8, 0.1  # in the logarithm of a variance, to which predictions are not sensitive
LONGEST_STEP, DAMPING = 1.5, 0.3


@dataclass(frozen=True)
class Prior:
    """The normal distribution of the logarithms of the kernels' variances, and lastly of the noise's."""

    mean: np.ndarray
    covariance: np.ndarray


def most_likely_variances(
    kernels: np.ndarray, y: np.ndarray, fixed: np.ndarray, prior: Prior, tolerance: float = TOLERANCE
) -> tuple[np.ndarray, np.ndarray]:
    """The kernels' variances and then the noise's, by the average-information algorithm (Gilmour et al. 1995).

    `kernels` is kernels x subjects x subjects. The columns of `y` share the variances, and each has its own
    coefficients for the `fixed` effects. The second result is the `precision` before the last small step.
    """
    strength, logs = np.linalg.inv(prior.covariance), prior.mean
    flat = kernels.reshape(len(kernels), -1)
    for _ in range(MOST_ROUNDS):
        variances = np.exp(logs)
        inverse = precision((variances[:-1] @ flat).reshape(kernels.shape[1:]), variances[-1], fixed)
        dual = inverse @ y
        effects = np.concatenate([kernels @ dual, dual[None]]) * variances[:, None, None]
        traces = np.append(flat @ inverse.ravel(), np.trace(inverse)) * variances
        gradient = (np.sum(effects * dual, axis=(1, 2)) - y.shape[1] * traces) / 2 - strength @ (logs - prior.mean)
        by_subject = np.tensordot(effects, inverse, (1, 0))
        information = np.einsum("ckn,dnk->cd", by_subject, effects) / 2 + strength + DAMPING * np.eye(len(logs))
        step = np.linalg.solve(information, gradient)
        logs = logs + step / max(1, np.abs(step).max() / LONGEST_STEP)
        if np.abs(step).max() < tolerance:
            break
    return np.exp(logs), inverse


def precision(covariance: np.ndarray, noise: float, fixed: np.ndarray) -> np.ndarray:
    """The inverse of `covariance` plus `noise`, in the directions that the `fixed` effects leave."""
    inverse = positive_inverse(covariance + noise * np.eye(len(covariance)))
    along = inverse @ fixed
    return inverse - along @ np.linalg.solve(fixed.T @ along, along.T)


def positive_inverse(matrix: np.ndarray) -> np.ndarray:
    """The inverse of a positive definite `matrix`, in a third of the time that a general one takes."""
    root, failed = lapack.dpotrf(matrix, lower=True)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    lower = lapack.dpotri(root, lower=True)[0]
    return lower + np.tril(lower, -1).T
