"""The terms that a branch adds up. Each turns a subject's inputs into some numbers, which get a coefficient each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from viewalign.core.arrays import part_of
from viewalign.models.neighbours import hyperedges, squared_distances

PATH_POINTS = 16  # of Gauss-Legendre quadrature
LARGEST_EXPONENT = 300  # a step has long since reached its top


@dataclass(frozen=True)
class Inputs:
    """Subjects x features with no gaps: the normal scores of their `ranks`, and their `z_scores`."""

    ranks: np.ndarray
    z_scores: np.ndarray

    def part(self, rows: np.ndarray, columns: np.ndarray) -> "Inputs":
        """Those of the `rows` and `columns`, which are masks or positions."""
        return Inputs(part_of(self.ranks, rows, columns), part_of(self.z_scores, rows, columns))

    def rows(self, rows: np.ndarray | slice) -> "Inputs":
        """Those of the `rows`, with every column."""
        return Inputs(part_of(self.ranks, rows), part_of(self.z_scores, rows))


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
        return part_of(inputs.ranks if self.robust else inputs.z_scores, columns=self.columns) * self.relevance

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
        return part_of(inputs.ranks, columns=self.columns) @ self.axes


@dataclass(frozen=True)
class Steps:
    """Smooth steps of this `sharpness` at some `knots` of each of the `columns`' ranks, times its `relevance`."""

    columns: np.ndarray
    relevance: np.ndarray
    knots: Sequence[float]
    sharpness: float

    def values(self, inputs: Inputs) -> np.ndarray:
        """One column a knot and feature."""
        steps = _smooth_steps(inputs.ranks[:, self.columns], self.knots, self.sharpness)
        return np.hstack([step * self.relevance for step in steps])

    def contributions(self, inputs: Inputs, coefficients: np.ndarray) -> np.ndarray:
        """The sum of each feature's steps, from where they stand at 0."""
        found = np.zeros_like(inputs.ranks)
        risen = (self.values(inputs) - self.values(Inputs(found[:1], found[:1]))) * coefficients
        found[:, self.columns] = risen.reshape(len(found), len(self.knots), len(self.columns)).sum(axis=1)
        return found


def _smooth_steps(ranks: np.ndarray, knots: Sequence[float], sharpness: float) -> list[np.ndarray]:
    """tanh(sharpness (ranks - knot)) for each knot, from one exponential, as the tanh itself is slow."""
    growth = np.exp(np.minimum(2 * sharpness * ranks, LARGEST_EXPONENT))
    return [1 - 2 / (1 + growth * np.exp(-2 * sharpness * knot)) for knot in knots]


@dataclass(frozen=True)
class Interaction:
    """Products of one smooth step from each of two or three `columns`' ranks, for every choice of their `knots`.

    A step is measured from where it stands at 0, so a product is 0 if any of its features is.
    """

    columns: np.ndarray
    knots: Sequence[float]
    sharpness: float

    def values(self, inputs: Inputs) -> np.ndarray:
        """One column a choice of knots."""
        at_zero = _smooth_steps(np.zeros(1), self.knots, self.sharpness)
        products = np.ones((len(inputs.ranks), 1))
        for column in self.columns:
            steps = _smooth_steps(inputs.ranks[:, [column]], self.knots, self.sharpness)
            products = np.hstack([products * (step - start) for step, start in zip(steps, at_zero, strict=True)])
        return products

    def contributions(self, inputs: Inputs, coefficients: np.ndarray) -> np.ndarray:
        """Equal shares, which are the Shapley values of such a product."""
        found = np.zeros_like(inputs.ranks)
        found[:, self.columns] = np.sum(self.values(inputs) * coefficients, axis=1, keepdims=True) / len(self.columns)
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
        over_all = np.zeros((len(inputs.ranks), len(self.landmarks)))
        for number, columns in enumerate(self._column_sets()):
            if number > self.block.max():
                distances = over_all
            else:
                distances = squared_distances(
                    self._weighed(inputs.ranks, columns), self._weighed(self.landmarks, columns)
                )
                over_all += distances
            yield from _gaussians(distances, self._decays(columns))

    def contributions(self, inputs: Inputs, coefficients: np.ndarray) -> np.ndarray:
        """Integrated gradients (Sundararajan et al. 2017), along the straight path from 0 to the subject."""
        found, weights = np.zeros_like(inputs.ranks), iter(self.weights)
        nodes, widths = np.polynomial.legendre.leggauss(PATH_POINTS)
        for columns in self._column_sets():
            points, landmarks = self._weighed(inputs.ranks, columns), self._weighed(self.landmarks, columns)
            products, own = points @ landmarks.T, np.sum(points**2, axis=1, keepdims=True)
            theirs = np.sum(landmarks**2, axis=1)
            pull, spent = np.zeros_like(products), np.zeros_like(own)
            decays = self._decays(columns)
            slopes = [2 * decay * next(weights) for decay in decays]
            for step, width in zip((nodes + 1) / 2, widths / 2, strict=True):
                kernels = _gaussians(step**2 * own - 2 * step * products + theirs, decays)
                part = coefficients * sum(width * slope * kernel for slope, kernel in zip(slopes, kernels, strict=True))
                pull += part
                spent += step * part.sum(axis=1, keepdims=True)
            found[:, columns] += points * (pull @ landmarks - spent * points)
        return found

    def _weighed(self, points: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return part_of(points, columns=columns) * self.relevance[columns]

    def _column_sets(self) -> list[np.ndarray]:
        blocks = [self.block == number for number in range(self.block.max() + 1)]
        return [*blocks, np.ones(len(self.block), dtype=bool)] if len(blocks) > 1 else blocks

    def _decays(self, columns: np.ndarray) -> list[float]:
        usual = max(2 * np.sum(self.relevance[columns] ** 2), 1e-9)  # as each feature has a variance of 1
        return [rate / usual for rate in self.rates]


def _gaussians(distances: np.ndarray, decays: Sequence[float]) -> Iterator[np.ndarray]:
    """exp(-decay distances) for each decay. Two squarings are quicker than an exponential."""
    kernel, previous = distances, np.nan
    for decay in decays:
        kernel = np.square(np.square(kernel)) if decay == 4 * previous else np.exp(-decay * distances)
        previous = decay
        yield kernel
