"""Robust scaling: each feature's rank among the training subjects, as a normal score."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.preprocessing.bands import bands

MOST_KNOTS = 128


@dataclass(frozen=True)
class Ranks:
    """A curve for each feature, from its values to their scores.

    Attributes
    ----------
    knots : features x points; the means of some `bands` of the feature, ascending. With under two, they are all 0.
    levels : the scores at those values.
    """

    knots: np.ndarray
    levels: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, robust: bool = True) -> "Ranks":
        """`X` has one row a person. Without `robust`, the scores are plain z-scores, held to the knots' range.

        They have a variance of 1, unless most subjects share a value. The few others would then lie far out, and a rare
        sign would outweigh any common one. So a yes and a no are 2 apart, however rare either is.
        """
        knots, levels = np.zeros((2, X.shape[1], np.clip(len(X) // FEWEST_SHOWN, 1, MOST_KNOTS)))
        for feature, column in enumerate(X.T):
            means, below = bands(column)
            if len(means) > 1:
                kept = np.linspace(0, len(means) - 1, knots.shape[1]).round().astype(int)
                knots[feature], curve = means[kept], (ndtri(below) if robust else means)[kept]
                values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
                scores, shares = np.interp(values, knots[feature], curve), counts / counts.sum()
                centre, variance = shares @ scores, min(1, 2 * (1 - shares @ shares))
                levels[feature] = (curve - centre) * np.sqrt(variance / (shares @ (scores - centre) ** 2))
        return cls(knots, levels)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """Gaps become 0, the average. Rounding removes the last-bit traces of units."""
        scores = [
            np.interp(column, knots, levels) for column, knots, levels in zip(X.T, self.knots, self.levels, strict=True)
        ]
        return np.nan_to_num(np.array(scores).T).round(9)

    def with_gaps(self, X: np.ndarray) -> np.ndarray:
        """As `apply`, but a gap stays NaN."""
        return np.where(np.isnan(X), np.nan, self.apply(X))

    def clipped(self, X: np.ndarray) -> np.ndarray:
        """`X`, held to within half the knots' range beyond their ends, which is about as far as training values go."""
        low, high = self.knots[:, 0], self.knots[:, -1]
        return np.clip(X, low - (high - low) / 2, high + (high - low) / 2)
