"""Nearest neighbours that do not depend on the order of the rows."""

from collections.abc import Sequence

import numpy as np


def squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Points x others. Either may have no rows."""
    distances = points @ (-2 * others.T)
    distances += np.sum(points**2, axis=1)[:, None]
    distances += np.sum(others**2, axis=1)
    return np.maximum(distances, 0, out=distances)


def hyperedges(centres: np.ndarray, members: np.ndarray, sizes: Sequence[int]) -> np.ndarray:
    """One hyperedge a centre, as weights on `members` that sum to 1: its nearest at each of the `sizes`, averaged."""
    distances, counts = squared_distances(centres, members).round(6), np.minimum(sizes, len(members) - 1)
    return np.sum([nearest_shares(distances, count) / count for count in counts], axis=0) / len(counts)


def nearest_shares(distances: np.ndarray, count: int) -> np.ndarray:
    """In each row, 1 for the `count` nearest and 0 for the rest; those tied for the last places share them."""
    radius = np.partition(distances, count - 1, axis=1)[:, [count - 1]]
    inside = distances < radius
    tied = distances == radius
    places_left = count - inside.sum(axis=1, keepdims=True)
    share = places_left / tied.sum(axis=1, keepdims=True)
    return inside + tied * share
