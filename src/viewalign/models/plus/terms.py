"""The terms that a branch adds up. Each turns a subject's inputs into some numbers, which get a coefficient each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from viewalign.models.neighbours import hyperedges, squared_distances

PATH_POINTS = 16  # of Gauss-Legendre quadrature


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


@runtime_checkable
class Explainable(Protocol):
    """A term whose part in a score can be divided among the features. Every term of a stored model is one."""

    def contributions(self, inputs: Inputs, coefficients: np.ndarray) -> np.ndarray:
        """Subjects x features. A row adds up to what the term gives, less what it would give for inputs of 0.

        `coefficients` is subjects x the term's values.
        """


@dataclass(frozen=True)
class Features:
    """The `columns` themselves, times their `relevance`: as ranks if `robust`, or else as z-scores."""

    columns: np.ndarray
    relevance: np.ndarray
    robust: bool

    def values(self, inputs: Inputs) -> np.ndarray:
        """One column a feature."""
        return (inputs.ranks if self.robust else inputs.z_scores)[:, self.columns] * self.relevance

    def contributions(self, inputs: Inputs, coefficients: np.ndarray) -> np.ndarray:
        """Each feature's value times its slope."""
        found = np.zeros_like(inputs.ranks)
        found[:, self.columns] = self.values(inputs) * coefficients
        return found


@dataclass(frozen=True)
class Components:
    """The ranks of the `columns`, projected on some `axes`. Once it is fitted, only its slopes are kept."""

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

    def contributions(self, inputs: Inputs, coefficients: np.ndarray) -> np.ndarray:
        """The sum of each feature's steps, from where they stand at 0."""
        found = np.zeros_like(inputs.ranks)
        risen = (self.values(inputs) - self.values(Inputs(found[:1], found[:1]))) * coefficients
        found[:, self.columns] = risen.reshape(len(found), len(self.knots), len(self.columns)).sum(axis=1)
        return found


@dataclass(frozen=True)
class Hyperedges:
    """A subject's hyperedge: their nearest `members` at each of the `sizes`, by the `columns` and their `relevance`.

    The members are training subjects, so no model file has this term.
    """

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
    landmarks : points among the ranks, made of the centres of groups.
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
        for columns in self._column_sets():
            distances = squared_distances(points[:, columns], landmarks[:, columns])
            yield from (np.exp(-decay * distances) for decay in self._decays(columns))

    def contributions(self, inputs: Inputs, coefficients: np.ndarray) -> np.ndarray:
        """Integrated gradients (Sundararajan et al. 2017), along the straight path from 0 to the subject."""
        found, weights = np.zeros_like(inputs.ranks), iter(self.weights)
        nodes, widths = np.polynomial.legendre.leggauss(PATH_POINTS)
        for columns in self._column_sets():
            points, landmarks = ((each * self.relevance)[:, columns] for each in (inputs.ranks, self.landmarks))
            products, own = points @ landmarks.T, np.sum(points**2, axis=1, keepdims=True)
            theirs = np.sum(landmarks**2, axis=1)
            pull, spent = np.zeros_like(products), np.zeros_like(own)
            for decay, weight in zip(self._decays(columns), weights, strict=False):
                for step, width in zip((nodes + 1) / 2, widths / 2, strict=True):
                    kernel = np.exp(-decay * (step**2 * own - 2 * step * products + theirs))
                    part = 2 * decay * weight * width * coefficients * kernel
                    pull += part
                    spent += step * part.sum(axis=1, keepdims=True)
            found[:, columns] += points * (pull @ landmarks - spent * points)
        return found

    def _column_sets(self) -> list[np.ndarray]:
        blocks = [self.block == number for number in range(self.block.max() + 1)]
        return [*blocks, np.ones(len(self.block), dtype=bool)] if len(blocks) > 1 else blocks

    def _decays(self, columns: np.ndarray) -> list[float]:
        usual = max(2 * np.sum(self.relevance[columns] ** 2), 1e-9)  # as each feature has a variance of 1
        return [rate / usual for rate in self.rates]
