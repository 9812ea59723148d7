"""All views' hypergraphs as one block-diagonal hypergraph."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from viewalign.models.vahl.hypergraph.incidence import Hypergraph


class ViewStack:
    """The vertices and hyperedges of all views, view after view. A vertex is one subject in one view.

    `members[m]` lists the subjects of `hypergraphs[m]`, as row numbers among all `n_subjects`.

    Attributes
    ----------
    vertex_subject, vertex_view, edge_view : ndarray
        Each vertex's subject and view, and each hyperedge's view, by number.
    edge_starts : ndarray
        Each view's first hyperedge.
    copies, edge_degree : ndarray of shape (n_hyperedges, 1)
        How many identical hyperedges each one stands for, and the sum of its incidences.
    views_of_subject : ndarray of shape (n_vertices, 1)
        How many views each vertex's subject is in.
    to_vertices, to_edges : Product
        Multiplication by the incidence matrix H, and by H'.
    sum_by_subject, sum_vertices_by_view, sum_edges_by_view : Product
        Sums over the rows of each subject or view.
    """

    def __init__(self, hypergraphs: Sequence[Hypergraph], members: Sequence[np.ndarray], n_subjects: int) -> None:
        incidence = sparse.block_diag([graph.incidence for graph in hypergraphs], format="csr")
        self.n_views = len(hypergraphs)
        self.vertex_subject = np.concatenate(members)
        self.vertex_view = np.repeat(np.arange(self.n_views), [len(rows) for rows in members])
        self.edge_view = np.repeat(np.arange(self.n_views), [len(graph.copies) for graph in hypergraphs])
        self.edge_starts = np.searchsorted(self.edge_view, np.arange(self.n_views))
        self.copies = np.concatenate([graph.copies for graph in hypergraphs]).astype(float)[:, None]
        self.edge_degree = np.asarray(incidence.sum(axis=0)).reshape(-1, 1)
        self.views_of_subject = np.bincount(self.vertex_subject)[self.vertex_subject, None].astype(float)

        self.to_vertices = Product(incidence)
        self.to_edges = Product(incidence.T)
        self.sum_by_subject = _summing(self.vertex_subject, n_subjects)
        self.sum_vertices_by_view = _summing(self.vertex_view, self.n_views)
        self.sum_edges_by_view = _summing(self.edge_view, self.n_views)

    def subject_total(self, values: np.ndarray) -> np.ndarray:
        """For each vertex, the sum of `values` over all of its subject's vertices."""
        return self.sum_by_subject(values)[self.vertex_subject]

    def max_edges_by_view(self, values: np.ndarray) -> np.ndarray:
        """The largest of `values` (hyperedges x problems) in each view, as views x problems."""
        return np.stack([block.max(axis=0) for block in np.split(values, self.edge_starts[1:])])


class Product:
    """Multiplication by a fixed sparse matrix; unlike SciPy's, it is unrolled and releases the GIL."""

    def __init__(self, matrix: sparse.spmatrix) -> None:
        from viewalign.models.vahl.vahc.product import multiply  # Numba is slow to import, and a plan needs none of it

        rows, self._multiply = matrix.tocsr(), multiply
        self._arrays = rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data

    def __call__(self, dense: np.ndarray) -> np.ndarray:
        """The matrix times the 2D array `dense`."""
        return self._multiply(*self._arrays, np.ascontiguousarray(dense))


def _summing(group: np.ndarray, n_groups: int) -> Product:
    return Product(sparse.coo_matrix((np.ones(len(group)), (group, np.arange(len(group)))), (n_groups, len(group))))
