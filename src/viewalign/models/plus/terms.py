"""The terms that a branch adds up. Each turns a subject's inputs into some numbers, which get a coefficient each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from viewalign.models.neighbours import hyperedges, squared_distances


@dataclass(frozen=True)
class Inputs:
    """Subjects x features with no gaps: the normal scores of their `ranks`, and their `z_scores`."""

    ranks: np.ndarray
    z_scores: np.ndarray

    def part(self, rows: np.ndarray, columns: np.ndarray) -> "Inputs":
        """Those of the `rows` and `columns`, which are masks or positions."""
        return Inputs(self.ranks[np.ix_(rows, columns)], self.z_scores[np.ix_(rows, columns)])


class Term(Protocol):
    """It holds every constant that its values depend on."""

    def values(self, inputs: Inputs) -> np.ndarray:
        """One row a subject."""


@dataclass(frozen=True)
class Features:
    """The `columns` themselves, times their `relevance`: as ranks if `robust`, or else as z-scores."""

    columns: np.ndarray
    relevance: np.ndarray
    robust: bool

    def values(self, inputs: Inputs) -> np.ndarray:
        """One column a feature."""
        return (inputs.ranks if self.robust else inputs.z_scores)[:, self.columns] * self.relevance


@dataclass(frozen=True)
class Components:
    """The ranks of the `columns`, projected on some `axes`."""

    columns: np.ndarray
    axes: np.ndarray

    def values(self, inputs: Inputs) -> np.ndarray:
        """One column an axis."""
        return inputs.ranks[:, self.columns] @ self.axes


@dataclass(frozen=True)
class Steps:
    """Smooth steps of this `sharpness` at some `knots` of each of the `columns`' ranks, times its `relevance`."""

    columns: np.ndarray
    relevance: np.ndarray
    knots: Sequence[float]
    sharpness: float

    def values(self, inputs: Inputs) -> np.ndarray:
        """One column a knot and feature."""
        ranks = inputs.ranks[:, self.columns]
        return np.hstack([np.tanh(self.sharpness * (ranks - knot)) * self.relevance for knot in self.knots])


@dataclass(frozen=True)
class Hyperedges:
    """A subject's hyperedge: their nearest `members` at each of the `sizes`, by the `columns` and their `relevance`."""

    columns: np.ndarray
    relevance: np.ndarray
    members: np.ndarray
    sizes: Sequence[int]

    def values(self, inputs: Inputs) -> np.ndarray:
        """One column a member."""
        return hyperedges(inputs.ranks[:, self.columns] * self.relevance, self.members * self.relevance, self.sizes)


@dataclass(frozen=True)
class Similarities:
    """A sum of Gaussian kernels between a subject and some landmarks.

    Attributes
    ----------
    landmarks : points among the ranks.
    relevance : what multiplies each feature.
    block : each feature's modality, numbered from 0. Each block has its kernels; with several, so do all together.
    rates : how fast a kernel falls with the squared distance, over that which is usual between two subjects.
    weights : one for each of `kernels`.
    """

    landmarks: np.ndarray
    relevance: np.ndarray
    block: np.ndarray
    rates: Sequence[float]
    weights: np.ndarray

    def values(self, inputs: Inputs) -> np.ndarray:
        """One column a landmark."""
        total = np.zeros((len(inputs.ranks), len(self.landmarks)))
        for weight, kernel in zip(self.weights, self.kernels(inputs), strict=True):
            total += weight * kernel
        return total

    def kernels(self, inputs: Inputs) -> Iterator[np.ndarray]:
        """Subjects x landmarks, for each block and then for all, at each rate."""
        points, landmarks = inputs.ranks * self.relevance, self.landmarks * self.relevance
        together = np.zeros((len(points), len(landmarks)))
        for number in range(self.block.max() + 1):
            own = self.block == number
            distances = squared_distances(points[:, own], landmarks[:, own])
            together += distances
            yield from self._at_each_rate(distances, self.relevance[own])
        if self.block.any():
            yield from self._at_each_rate(together, self.relevance)

    def _at_each_rate(self, distances: np.ndarray, relevance: np.ndarray) -> Iterator[np.ndarray]:
        usual = max(2 * relevance @ relevance, 1e-9)  # as each feature has a variance of 1
        return (np.exp(distances * (-rate / usual)) for rate in self.rates)
