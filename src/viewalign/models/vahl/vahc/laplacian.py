"""The normalised hypergraph Laplacian L = I - Theta at given hyperedge weights."""

import numpy as np

from viewalign.models.vahl.vahc.stack import ViewStack


class Laplacian:
    """Every view's Laplacian, for every problem. The methods' `scores` are vertices x problems.

    `weights` is hyperedges x problems; a merged hyperedge carries the total weight of its copies. `degree` holds the
    vertex degrees at those weights, if they are already known.
    """

    def __init__(self, stack: ViewStack, weights: np.ndarray, degree: np.ndarray | None = None) -> None:
        self.stack = stack
        self.weights = weights
        self.degree = stack.to_vertices(weights) if degree is None else degree
        self._vertex_scale = 1 / np.sqrt(self.degree)
        self._edge_scale = weights / stack.edge_degree

    def theta(self, scores: np.ndarray) -> np.ndarray:
        """Theta f, where Theta = Dv^-1/2 H W De^-1 H' Dv^-1/2."""
        return self._spread(self._pool(scores))

    def energy(self, scores: np.ndarray) -> np.ndarray:
        """f_m' L_m f_m, views x problems."""
        return self._energy(scores, self._pool(scores))

    def energy_and_gradient(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The energy, and its gradient in the weights, which reach it through the vertex degrees too."""
        pooled = self._pool(scores)
        through_degrees = self.stack.to_edges(scores * self._spread(pooled) / self.degree)
        return self._energy(scores, pooled), through_degrees - pooled**2 / self.stack.edge_degree

    def where(self, chosen: np.ndarray, other: "Laplacian") -> "Laplacian":
        """This one's weights where `chosen` (views x problems) holds, and the other's elsewhere."""
        if chosen.all():
            return self
        weights = np.where(chosen[self.stack.edge_view], self.weights, other.weights)
        return Laplacian(self.stack, weights, np.where(chosen[self.stack.vertex_view], self.degree, other.degree))

    def _pool(self, scores: np.ndarray) -> np.ndarray:
        return self.stack.to_edges(scores * self._vertex_scale)

    def _spread(self, pooled: np.ndarray) -> np.ndarray:
        return self._vertex_scale * self.stack.to_vertices(self._edge_scale * pooled)

    def _energy(self, scores: np.ndarray, pooled: np.ndarray) -> np.ndarray:
        kept = self.stack.sum_edges_by_view(self._edge_scale * pooled**2)
        return np.maximum(self.stack.sum_vertices_by_view(scores**2) - kept, 0)
