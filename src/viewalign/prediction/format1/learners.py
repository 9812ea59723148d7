"""The learners in each branch of a format 1 model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.utils import gen_batches

from viewalign.models.neighbours import hyperedges, squared_distances


@dataclass(frozen=True)
class LinearLearner:
    """Ridge regression, as its `slopes` and `intercept`."""

    slopes: np.ndarray
    intercept: float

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

    def score(self, X: np.ndarray) -> np.ndarray:
        """One number for each row of scaled features."""
        similarity = np.exp(-squared_distances(X * self.relevance, self.landmarks * self.relevance))
        return similarity @ self.coefficients + self.intercept


@dataclass(frozen=True)
class HypergraphLearner:
    """Labels that were smoothed over a hypergraph of nearest neighbours.

    Attributes
    ----------
    members : the points that hyperedges are made of.
    labels : each member's smoothed label.
    sizes : the numbers of nearest members that a hyperedge averages over.
    """

    members: np.ndarray
    labels: np.ndarray
    sizes: Sequence[int]

    def score(self, X: np.ndarray) -> np.ndarray:
        """Each row forms one more hyperedge, of members only, and gets its mean label."""
        batches = gen_batches(len(X), 512)
        return np.concatenate([hyperedges(X[rows], self.members, self.sizes) @ self.labels for rows in batches])


Learner = LinearLearner | KernelLearner | HypergraphLearner
