"""One view's three learners: a linear model, a kernel model, and labels smoothed over a hypergraph."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.utils import gen_batches

from viewalign.models.neighbours import nearest_shares

LEARNERS = ("linear", "kernel", "hypergraph")
PENALTIES = np.logspace(-3.5, 0.5, 9)  # relative to the features' total sum of squares
HYPEREDGE_SIZES = (5, 10, 20, 40)
SMOOTHING_ROUNDS = 20
MOST_LANDMARKS = 800  # the kernel model is exact up to this many subjects, and a Nystrom approximation beyond


@dataclass(frozen=True)
class ViewModel:
    """Each learner's coefficients are scaled so that its held-out scores have a spread of about 1."""

    subjects: np.ndarray  # the training subjects' scaled features
    linear: np.ndarray  # slopes, then the intercept
    relevance: np.ndarray  # what multiplies each feature within the kernel
    kernel: np.ndarray  # a coefficient for each landmark, then the intercept
    smoothed: np.ndarray  # each training subject's label, smoothed over the hypergraph

    @classmethod
    def fit(cls, X: np.ndarray, y: np.ndarray, weigh_features: bool = True) -> "ViewModel":
        target, centred = y - y.mean(), X - X.mean(axis=0)
        spread = np.linalg.norm(centred, axis=0)
        relevance = np.abs(target @ centred) / np.maximum(spread, 1e-6) if weigh_features else np.ones(X.shape[1])
        relevance = relevance / (
            np.linalg.norm(relevance * spread) * np.sqrt(2 / len(X)) or 1
        )  # mean square distance 1

        marks = _landmarks(len(X))
        similarity = _similarity(X, X[marks], relevance)
        sizes, axes = np.linalg.eigh(similarity[marks])
        whiten = axes[:, sizes > 1e-9] / np.sqrt(sizes[sizes > 1e-9])
        kernel = ridge(similarity @ whiten, target)

        edges = hyperedges(X)
        smoothed = smooth(edges, target)
        kernel = np.append(whiten @ kernel[:-1], kernel[-1])
        return cls(X, ridge(X, target), relevance, kernel, smoothed / _spread(edges @ smoothed))

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Subjects x learners. A new subject forms a hyperedge with training subjects only."""
        similarity = _similarity(X, self.subjects[_landmarks(len(self.subjects))], self.relevance)
        linear, kernel = X @ self.linear[:-1] + self.linear[-1], similarity @ self.kernel[:-1] + self.kernel[-1]
        return np.column_stack([linear, kernel, hyperedges(self.subjects, X) @ self.smoothed])


def _landmarks(n: int) -> np.ndarray:
    return np.linspace(0, n - 1, min(n, MOST_LANDMARKS)).round().astype(int)


def _similarity(X: np.ndarray, landmarks: np.ndarray, relevance: np.ndarray) -> np.ndarray:
    return np.exp(-euclidean_distances(X * relevance, landmarks * relevance, squared=True))


def _spread(scores: np.ndarray) -> float:
    return max(float(scores.std()), 1e-6)


def ridge(X: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Slopes and intercept, at the penalty with the least leave-one-out error, over the spread of those predictions."""
    n, centre = len(X), X.mean(axis=0)
    centred = X - centre
    wide = X.shape[1] > n
    sizes, axes = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    sizes, axes = sizes[sizes > 1e-9], axes[:, sizes > 1e-9]
    if not len(sizes):
        return np.zeros(X.shape[1] + 1)
    basis = axes if wide else centred @ (axes / np.sqrt(sizes))
    penalties = PENALTIES * sizes.sum()
    kept = sizes[:, None] / (sizes[:, None] + penalties)
    residuals = target[:, None] - basis @ (kept * (target @ basis)[:, None])
    left_out = residuals / (1 - 1 / n - basis**2 @ kept)
    best = np.argmin(np.mean(left_out**2, axis=0))
    slopes = centred.T @ residuals[:, best] / penalties[best]
    # Leaving a subject out also shifts the intercept against them, which is no part of the spread.
    return np.append(slopes, -centre @ slopes) / _spread(target * n / (n - 1) - left_out[:, best])


def hyperedges(subjects: np.ndarray, centres: np.ndarray | None = None) -> sparse.csr_matrix:
    """One hyperedge a centre, as weights on `subjects` that sum to 1: its nearest at several sizes, averaged.

    By default the centres are the subjects themselves, each kept out of its own hyperedge.
    """
    around = subjects if centres is None else centres
    sizes = np.minimum(HYPEREDGE_SIZES, len(subjects) - 1)
    blocks = []
    for rows in gen_batches(len(around), 512):
        distances = euclidean_distances(around[rows], subjects, squared=True).round(6)
        if centres is None:
            np.fill_diagonal(distances[:, rows], np.inf)
        blocks.append(sparse.csr_matrix(sum(nearest_shares(distances, size) / size for size in sizes) / len(sizes)))
    return sparse.vstack(blocks, format="csr")


def smooth(edges: sparse.csr_matrix, target: np.ndarray) -> np.ndarray:
    """Solves f = (target + P f) / 2, for the random walk P from a subject to a hyperedge to one of its members."""
    degree, scores = np.maximum(edges.T @ np.ones(len(target)), 1e-12), target
    for _ in range(SMOOTHING_ROUNDS):
        scores = (target + edges.T @ (edges @ scores) / degree) / 2
    return scores
