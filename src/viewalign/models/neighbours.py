"""Nearest neighbours that do not depend on the order of the rows."""

import numpy as np


def nearest_shares(distances: np.ndarray, count: int) -> np.ndarray:
    """In each row, 1 for the `count` nearest and 0 for the rest; those tied for the last places share them."""
    radius = np.partition(distances, count - 1, axis=1)[:, [count - 1]]
    inside = distances < radius
    tied = distances == radius
    places_left = count - inside.sum(axis=1, keepdims=True)
    share = places_left / tied.sum(axis=1, keepdims=True)
    return inside + tied * share
