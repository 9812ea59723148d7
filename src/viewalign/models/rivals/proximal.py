"""Accelerated proximal gradient descent, which the sparse and low-rank rivals share."""

from collections.abc import Callable

import numpy as np


def accelerated(step: Callable[[np.ndarray], np.ndarray], start: np.ndarray, tol: float, max_iter: int) -> np.ndarray:
    """The fixed point of one proximal gradient `step`, by FISTA, restarted whenever its momentum misleads.

    It stops when a step moves the point by at most `tol` times its norm, or after `max_iter` steps.
    """
    point = start
    ahead = start  # the point, carried further by its momentum
    age = 0  # steps since the last restart
    for _ in range(max_iter):
        previous = point
        point = step(ahead)
        if np.linalg.norm(point - ahead) <= tol * np.linalg.norm(point):
            break
        misled = np.vdot(ahead - point, point - previous) > 0
        age = 0 if misled else age + 1
        momentum = age / (age + 3)  # Nesterov's schedule
        ahead = point + momentum * (point - previous)
    return point
