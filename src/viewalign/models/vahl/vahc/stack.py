"""All views' hypergraphs as one block-diagonal hypergraph."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from viewalign.models.vahl.hypergraph.incidence import Hypergraph


class ViewStack(NamedTuple):
    """The vertices and hyperedges of all views, view after view. A vertex is one subject in one view.

    Indices are unsigned, which spares compiled loops the test for a negative one.
    """

    vertex_starts: np.ndarray  # each view's first vertex, and then the number of vertices
    edge_starts: np.ndarray  # the same for hyperedges
    vertex_subject: np.ndarray
    views_of_subject: np.ndarray  # how many views each subject is in
    member_starts: np.ndarray  # with the next two, the incidence matrix H in compressed columns
    members: np.ndarray
    incidence: np.ndarray
    edge_degree: np.ndarray  # the sum of each hyperedge's incidences
    copies: np.ndarray  # how many identical hyperedges each one stands for

    @classmethod
    def of(cls, hypergraphs: Sequence[Hypergraph], subjects: Sequence[np.ndarray], n_subjects: int) -> "ViewStack":
        """`subjects[m]` lists those of `hypergraphs[m]`, as row numbers among all `n_subjects`."""
        incidence = sparse.block_diag([graph.incidence for graph in hypergraphs], format="csc", dtype=float)
        vertex_subject = np.concatenate(subjects)
        return cls(
            vertex_starts=np.cumsum([0, *map(len, subjects)]),
            edge_starts=np.cumsum([0, *(len(graph.copies) for graph in hypergraphs)]),
            vertex_subject=vertex_subject.astype(np.uint32),
            views_of_subject=np.bincount(vertex_subject, minlength=n_subjects).astype(float),
            member_starts=incidence.indptr.astype(np.uint64),
            members=incidence.indices.astype(np.uint32),
            incidence=incidence.data,
            edge_degree=np.asarray(incidence.sum(axis=0)).ravel(),
            copies=np.concatenate([graph.copies for graph in hypergraphs]).astype(float),
        )

    @property
    def n_views(self) -> int:
        """The number of views."""
        return len(self.vertex_starts) - 1

    @property
    def vertex_view(self) -> np.ndarray:
        """Each vertex's view, by number."""
        return np.repeat(np.arange(self.n_views), np.diff(self.vertex_starts))

    def edges_by_view(self, values: np.ndarray) -> list[np.ndarray]:
        """`values`, which has one entry a hyperedge, cut into views."""
        return np.split(values, self.edge_starts[1:-1])
