"""A hypergraph's incidence matrix, as it is used and as it is cached."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from viewalign.core.files import write_arrays


@dataclass(frozen=True)
class Hypergraph:
    """`incidence` is subjects x distinct hyperedges; hyperedge e stands for `copies[e]` identical ones."""

    incidence: sparse.csc_matrix
    copies: np.ndarray

    @classmethod
    def from_stars(cls, stars: Sequence[sparse.spmatrix]) -> "Hypergraph":
        """One hyperedge a row of each N x N matrix: row n's entries, and subject n itself with 1."""
        edges = sparse.vstack([star + sparse.identity(star.shape[0]) for star in stars]).tocsr().sorted_indices()
        # Identical hyperedges have the same bytes, and one row stands for them all.
        keys = [
            (edges.indices[start:stop].tobytes(), edges.data[start:stop].tobytes())
            for start, stop in zip(edges.indptr, edges.indptr[1:], strict=False)
        ]
        row_of = {key: row for row, key in enumerate(keys)}
        copies = Counter(keys)
        return cls(edges[list(row_of.values())].T, np.array([copies[key] for key in row_of]))

    def save(self, path: str | Path, subjects: Sequence[str]) -> None:
        """Write an npz file in the layout of `scipy.sparse.save_npz`, plus `copies` and `subject_id`.

        `subjects` holds the ID of each row of `incidence`.
        """
        matrix = self.incidence
        layout = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr, "shape": matrix.shape}
        write_arrays(path, format=b"csc", copies=self.copies, subject_id=subjects, **layout)

    @classmethod
    def load(cls, path: str | Path) -> "Hypergraph":
        """Read what `save` wrote, without the IDs."""
        with np.load(path) as stored:
            return cls(sparse.load_npz(path), stored["copies"])
