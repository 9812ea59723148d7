"""Accelerated proximal gradient descent, which the sparse and low-rank rivals share."""

from collections.abc import Callable

import numpy as np


def accelerated(step: Callable[[np.ndarray], np.ndarray], start: np.ndarray, tol: float, max_iter: int) -> np.ndarray:
    """The fixed point of one proximal gradient `step`, by FISTA, restarted whenever its momentum misleads."""
    point, ahead, age = start, start, 0
    for _ in range(max_iter):
        previous, point = point, step(ahead)
        if np.linalg.norm(point - ahead) <= tol * np.linalg.norm(point):
            break
        age = 0 if np.vdot(ahead - point, point - previous) > 0 else age + 1
        ahead = point + age / (age + 3) * (point - previous)
    return point
