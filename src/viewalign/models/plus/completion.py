"""What the modalities that a subject has say about those that they lack."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from viewalign.core.arrays import part_of
from viewalign.models.plus.terms import Inputs

AXES_A_MODALITY = 12
IMAGINED_PER_AXIS = 3  # subjects in whom no two axes go together, which shrink the covariance
ROUNDS = 10

Patterns = list[tuple[np.ndarray, np.ndarray]]  # a mask of modalities, and the rows that have just those


@dataclass(frozen=True)
class Completion:
    """A normal model of each modality's leading principal components. It never sees the outcome.

    Attributes
    ----------
    axes, spreads : for each modality, features x components of their directions, and their standard deviations.
    covariance : of all the components, each in its own standard deviations.
    """

    axes: Sequence[np.ndarray]
    spreads: Sequence[np.ndarray]
    covariance: np.ndarray

    @classmethod
    def fit(cls, scaled: np.ndarray, has: np.ndarray, modality: np.ndarray, centres: np.ndarray) -> "Completion":
        """By expectation-maximisation. The axes are those of the groups' `centres`, so none is one person's row.

        `scaled` has a mean of 0, `has` is subjects x modalities, and `modality` numbers the columns. Gaps are 0.
        """
        axes, spreads = [], []
        for number, rows in enumerate(has.T):
            own = modality == number
            directions = leading_axes(part_of(centres, columns=own), AXES_A_MODALITY)[0]
            turn, spread = leading_axes(part_of(scaled, rows, own) @ directions, AXES_A_MODALITY)
            axes.append(directions @ turn)
            spreads.append(spread)
        covariance = np.eye(sum(map(len, spreads)))
        imagined = IMAGINED_PER_AXIS * len(covariance)
        components = cls(axes, spreads, covariance)._components(scaled, modality)
        patterns = _incomplete_patterns(has)
        for _ in range(ROUNDS):
            total = imagined * np.eye(len(covariance))
            for rows, known, slopes in cls(axes, spreads, covariance)._regressions(patterns):
                components[np.ix_(rows, ~known)] = components[np.ix_(rows, known)] @ slopes
                left = covariance[np.ix_(~known, ~known)] - covariance[np.ix_(~known, known)] @ slopes
                total[np.ix_(~known, ~known)] += len(rows) * left
            covariance = (total + components.T @ components) / (len(has) + imagined)
        return cls(axes, spreads, covariance)

    def apply(self, scaled: np.ndarray, has: np.ndarray, modality: np.ndarray) -> np.ndarray:
        """`scaled`, with the expected values of each modality that a subject lacks."""
        if has.all():
            return scaled
        components, completed = self._components(scaled, modality), scaled.copy()
        for rows, known, slopes in self._regressions(_incomplete_patterns(has)):
            components[np.ix_(rows, ~known)] = components[np.ix_(rows, known)] @ slopes
        for number, (axes, spreads) in enumerate(zip(self.axes, self.spreads, strict=True)):
            expected = components[np.ix_(~has[:, number], self._owners == number)]
            completed[np.ix_(~has[:, number], modality == number)] = (expected * spreads) @ axes.T
        return completed

    def inputs(self, scaled: np.ndarray, z_scores: np.ndarray, has: np.ndarray, modality: np.ndarray) -> Inputs:
        """Both scalings, with the values of `apply` for each modality that a subject lacks."""
        completed = self.apply(scaled, has, modality)
        return Inputs(completed, np.where(has[:, modality], z_scores, completed))

    def passed_back(self, slopes: np.ndarray, has: np.ndarray, modality: np.ndarray) -> np.ndarray:
        """Subjects x features: from a score's `slopes` on completed features, those on the features behind them."""
        pairs = list(enumerate(zip(self.axes, self.spreads, strict=True)))
        along = np.hstack([slopes[:, modality == number] @ axes * spreads for number, (axes, spreads) in pairs])
        behind, found = np.zeros_like(along), np.zeros_like(slopes)
        for rows, known, regression in self._regressions(_incomplete_patterns(has)):
            behind[np.ix_(rows, known)] = along[np.ix_(rows, ~known)] @ regression.T
        for number, (axes, spreads) in pairs:
            found[:, modality == number] = (behind[:, self._owners == number] / spreads) @ axes.T
        return found

    @property
    def _owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.spreads)), [len(spreads) for spreads in self.spreads])

    def _components(self, scaled: np.ndarray, modality: np.ndarray) -> np.ndarray:
        pairs = enumerate(zip(self.axes, self.spreads, strict=True))
        return np.hstack(
            [part_of(scaled, columns=modality == number) @ axes / spreads for number, (axes, spreads) in pairs]
        )

    def _regressions(self, patterns: Patterns) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each of the `patterns`: its rows, a mask of its known components, and the others' slopes on those."""
        for present, rows in patterns:
            known = present[self._owners]
            if not known.all():
                among, across = self.covariance[np.ix_(known, known)], self.covariance[np.ix_(known, ~known)]
                yield rows, known, np.linalg.solve(among, across)


def _incomplete_patterns(has: np.ndarray) -> Patterns:
    patterns, pattern = np.unique(has, axis=0, return_inverse=True)
    return [
        (present, np.flatnonzero(pattern == number)) for number, present in enumerate(patterns) if not present.all()
    ]


def leading_axes(X: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Features x axes of the `most` leading principal directions of a centred `X`, and its spread along each."""
    side = min(X.shape)
    if not side:
        return np.empty((X.shape[1], 0)), np.empty(0)
    is_wide = X.shape[1] > len(X)
    squares, axes = linalg.eigh(X @ X.T if is_wide else X.T @ X, subset_by_index=[max(side - most, 0), side - 1])
    axes, squares = axes[:, squares > 1e-6], squares[squares > 1e-6]
    return X.T @ axes / np.sqrt(squares) if is_wide else axes, np.sqrt(squares / len(X))
