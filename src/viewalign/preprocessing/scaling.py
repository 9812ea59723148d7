"""Z-scores for data with gaps."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scaling:
    """Each column's mean and spread. A column that was empty or constant scales to 0, and keeps its place."""

    centre: np.ndarray
    factor: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray) -> "Scaling":
        varying = np.fmax.reduce(X) > np.fmin.reduce(X)
        centre, factor = np.zeros((2, X.shape[1]))
        centre[varying] = np.nanmean(X[:, varying], axis=0)
        factor[varying] = 1 / np.nanstd(X[:, varying], axis=0)
        return cls(centre, factor)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """Gaps stay NaN. Rounding removes the last-bit traces of units, which could break ties."""
        return ((X - self.centre) * self.factor).round(9)

    def filled(self, X: np.ndarray) -> np.ndarray:
        """Gaps become 0, the mean."""
        return np.nan_to_num(self.apply(X))
