"""Robust scaling: each feature's rank among the training subjects, as a normal score."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

MOST_KNOTS = 128
FAR = 1.5


@dataclass(frozen=True)
class Ranks:
    """A curve for each feature, from its values to their scores.

    Attributes
    ----------
    knots : features x points; values of the feature, ascending.
    levels : the scores at those values.
    far : how many widths of the training range a value must lie beyond its ends to count as far outside.
    """

    knots: np.ndarray
    levels: np.ndarray
    far: float

    @classmethod
    def fit(cls, X: np.ndarray, robust: bool = True) -> "Ranks":
        """Without `robust`, the scores are plain z-scores, held to the training range.

        They have a variance of 1, unless most subjects share a value. The few others would then lie far out, and a rare
        sign would outweigh any common one. So a yes and a no are 2 apart, however rare either is.
        """
        knots, levels = np.zeros((2, X.shape[1], min(len(X), MOST_KNOTS)))
        for feature, column in enumerate(X.T):
            values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
            if len(values) > 1:
                scores = ndtri((np.cumsum(counts) - counts / 2) / counts.sum()) if robust else values
                scores = scores - np.average(scores, weights=counts)
                kept = np.linspace(0, len(values) - 1, knots.shape[1]).round().astype(int)
                knots[feature] = values[kept]
                variance = min(1, 2 * (1 - np.sum((counts / counts.sum()) ** 2)))
                levels[feature] = scores[kept] * np.sqrt(variance / np.average(scores**2, weights=counts))
        return cls(knots, levels, FAR)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """Gaps become 0, the average. Rounding removes the last-bit traces of units."""
        scores = [
            np.interp(column, knots, levels) for column, knots, levels in zip(X.T, self.knots, self.levels, strict=True)
        ]
        return np.nan_to_num(np.array(scores).T).round(9)

    def clipped(self, X: np.ndarray) -> np.ndarray:
        """`X`, held to the training range."""
        return np.clip(X, self.knots[:, 0], self.knots[:, -1])

    def far_outside(self, X: np.ndarray) -> np.ndarray:
        """Which values lie far beyond the training range; by ratio, for a feature that was always positive."""
        low, high = self.knots[:, 0], self.knots[:, -1]
        positive = low > 0

        def on_scale(values: np.ndarray) -> np.ndarray:
            return np.where(positive, np.log(np.maximum(values, 1e-300)), values)

        start, end, values = on_scale(low), on_scale(high), on_scale(X)
        return (high > low) & (np.abs(values - (start + end) / 2) > (0.5 + self.far) * (end - start))
