"""The learners that vahl_plus fits in each branch. Each is scaled so that its held-out scores spread by about 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.utils import gen_batches

from viewalign.models.neighbours import nearest_shares
from viewalign.models.plus.ridge import Response, ridge, spread

HYPEREDGE_SIZES = (5, 10, 20, 40)
SMOOTHING_ROUNDS = 20
MOST_LANDMARKS = 800  # the kernel model is exact up to this many subjects, and a Nystrom approximation beyond


class Learner(Protocol):
    """A fitted learner. It holds every constant that its scores depend on."""

    def score(self, X: np.ndarray) -> np.ndarray:
        """One number for each row of scaled features."""


@dataclass(frozen=True)
class LinearLearner:
    """Ridge regression, as its `slopes` and `intercept`."""

    slopes: np.ndarray
    intercept: float

    @classmethod
    def fit(cls, X: np.ndarray, response: Response) -> "LinearLearner":
        """`X` is scaled and has no gaps."""
        coefficients = ridge(X, response)
        return cls(coefficients[:-1], float(coefficients[-1]))

    def score(self, X: np.ndarray) -> np.ndarray:
        """One number for each row of scaled features."""
        return X @ self.slopes + self.intercept


@dataclass(frozen=True)
class KernelLearner:
    """Ridge regression with a Gaussian kernel.

    Attributes
    ----------
    landmarks : the points that similarity is measured to.
    relevance : what multiplies each feature within the kernel.
    coefficients : one a landmark.
    intercept : added to every score.
    """

    landmarks: np.ndarray
    relevance: np.ndarray
    coefficients: np.ndarray
    intercept: float

    @classmethod
    def fit(cls, X: np.ndarray, response: Response, weigh_features: bool = True) -> "KernelLearner":
        """As `LinearLearner.fit`. With `weigh_features`, a feature counts as much as it correlates with the target."""
        target, centred = response.target, X - X.mean(axis=0)
        sizes = np.linalg.norm(centred, axis=0)
        relevance = np.abs(target @ centred) / np.maximum(sizes, 1e-6) if weigh_features else np.ones(X.shape[1])
        typical_distance = np.linalg.norm(relevance * sizes) * np.sqrt(2 / len(X))
        if typical_distance > 0:
            relevance = relevance / typical_distance

        marks = np.linspace(0, len(X) - 1, min(len(X), MOST_LANDMARKS)).round().astype(int)
        similarity = _similarity(X, X[marks], relevance)
        values, axes = np.linalg.eigh(similarity[marks])
        whiten = axes[:, values > 1e-9] / np.sqrt(values[values > 1e-9])
        coefficients = ridge(similarity @ whiten, response)
        return cls(X[marks], relevance, whiten @ coefficients[:-1], float(coefficients[-1]))

    def score(self, X: np.ndarray) -> np.ndarray:
        """One number for each row of scaled features."""
        return _similarity(X, self.landmarks, self.relevance) @ self.coefficients + self.intercept


@dataclass(frozen=True)
class HypergraphLearner:
    """Labels smoothed over a hypergraph of nearest neighbours.

    Attributes
    ----------
    members : the points that hyperedges are made of.
    labels : each member's smoothed label.
    sizes : the numbers of nearest members that a hyperedge averages over.
    """

    members: np.ndarray
    labels: np.ndarray
    sizes: Sequence[int]

    @classmethod
    def fit(cls, X: np.ndarray, response: Response) -> "HypergraphLearner":
        """As `LinearLearner.fit`. The effects are gone from the target already, which is all that it needs."""
        edges = hyperedges(X, HYPEREDGE_SIZES)
        smoothed = smooth(edges, response.target)
        return cls(X, smoothed / spread(edges @ smoothed), HYPEREDGE_SIZES)

    def score(self, X: np.ndarray) -> np.ndarray:
        """Each row forms one more hyperedge, of members only, and gets its mean label."""
        return hyperedges(self.members, self.sizes, X) @ self.labels


def _similarity(X: np.ndarray, landmarks: np.ndarray, relevance: np.ndarray) -> np.ndarray:
    return np.exp(-euclidean_distances(X * relevance, landmarks * relevance, squared=True))


def hyperedges(members: np.ndarray, sizes: Sequence[int], centres: np.ndarray | None = None) -> sparse.csr_matrix:
    """One hyperedge a centre, as weights on `members` that sum to 1: its nearest at each of the `sizes`, averaged.

    By default the `centres` are the members themselves, each kept out of its own hyperedge.
    """
    around = members if centres is None else centres
    counts = np.minimum(sizes, len(members) - 1)
    blocks = []
    for rows in gen_batches(len(around), 512):
        distances = euclidean_distances(around[rows], members, squared=True).round(6)
        if centres is None:
            np.fill_diagonal(distances[:, rows], np.inf)
        blocks.append(
            sparse.csr_matrix(sum(nearest_shares(distances, count) / count for count in counts) / len(counts))
        )
    return sparse.vstack(blocks, format="csr")


def smooth(edges: sparse.csr_matrix, target: np.ndarray) -> np.ndarray:
    """Solves f = (target + P f) / 2, for the random walk P from a subject to a hyperedge to one of its members."""
    to_members, scores = edges.T, target
    degree = np.maximum(to_members @ np.ones(len(target)), 1e-12)
    for _ in range(SMOOTHING_ROUNDS):
        scores = (target + to_members @ (edges @ scores) / degree) / 2
    return scores
