"""Ways to draw the hyperedges of one view."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.impute import KNNImputer
from sklearn.utils import gen_batches

from viewalign.models.neighbours import nearest_shares
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.preprocessing.scaling import Scaling

ROWS_PER_BATCH = 256  # so that the distances are never all in memory


class HypergraphBuilder(ABC):
    """A recipe that needs no labels, so its result serves every repeat, fold and grid point."""

    folder: ClassVar[str]  # where its results are cached, under hypergraphs/<task>/

    def build(self, X: np.ndarray, n_jobs: int | None = None) -> Hypergraph:
        """The hypergraph of one view, on `n_jobs` threads.

        `X` holds the view's subjects and features, unscaled, with NaN for scattered gaps.
        """
        return Hypergraph.from_stars(self.stars(standardise(X), n_jobs))

    @abstractmethod
    def stars(self, X: np.ndarray, n_jobs: int | None) -> list[sparse.spmatrix]:
        """N x N matrices from the standardised `X`.

        Row n of each holds the other members of a hyperedge around subject n.
        """


@dataclass(frozen=True)
class SparseHyperedges(HypergraphBuilder):
    """One hyperedge for each subject and each of `betas`, from the subject's sparse code.

    A member's incidence is the size of its coefficient, if that reaches `threshold`.
    """

    betas: Sequence[float]
    threshold: float
    folder = ""

    def stars(self, X: np.ndarray, n_jobs: int | None) -> list[sparse.spmatrix]:
        """One matrix for each beta."""
        from viewalign.models.vahl.hypergraph.codes import sparse_codes  # Numba is slow to import

        sizes = [abs(code) for code in sparse_codes(X, self.betas, n_jobs=n_jobs)]
        return [size.multiply(size >= self.threshold) for size in sizes]


@dataclass(frozen=True)
class NeighbourHyperedges(HypergraphBuilder):
    """One hyperedge for each subject and each of `counts`, of that many nearest subjects.

    A member's incidence is 1. Those tied for the last places share them equally.
    """

    counts: Sequence[int]
    folder = "euclidean"

    def stars(self, X: np.ndarray, n_jobs: int | None) -> list[sparse.spmatrix]:
        """One matrix for each count, by Euclidean distance. This takes one thread, whatever `n_jobs` is."""
        counts = np.minimum(self.counts, len(X) - 1)
        parts = []
        for rows in gen_batches(len(X), ROWS_PER_BATCH):
            distances = cdist(X[rows], X, "sqeuclidean").round(9)  # so that equal distances tie
            distances[np.arange(len(distances)), np.arange(len(X))[rows]] = np.inf  # no one is their own neighbour
            parts.append([sparse.csr_matrix(nearest_shares(distances, count)) for count in counts])
        return [sparse.vstack(blocks) for blocks in zip(*parts, strict=True)]


def standardise(X: np.ndarray) -> np.ndarray:
    """Z-scores with their gaps filled, scaled to a root-mean-square row norm of 1.

    That scale gives a beta the same meaning in views of any width.
    """
    scaling = Scaling.fit(X)
    if not scaling.factor.any():
        return np.zeros((len(X), 1))
    filled = KNNImputer().fit_transform(scaling.apply(X)[:, scaling.factor > 0])
    return filled / np.sqrt(np.mean(np.sum(filled**2, axis=1)))
