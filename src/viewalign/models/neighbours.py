"""Nearest neighbours that do not depend on the order of the rows."""

import numpy as np


def nearest_shares(distances: np.ndarray, count: int) -> np.ndarray:
    """In each row, 1 for the `count` nearest and 0 for the rest; those tied for the last places share them."""
    radius = np.partition(distances, count - 1, axis=1)[:, [count - 1]]
    inside, tied = distances < radius, distances == radius
    return inside + tied * ((count - inside.sum(axis=1, keepdims=True)) / tied.sum(axis=1, keepdims=True))
