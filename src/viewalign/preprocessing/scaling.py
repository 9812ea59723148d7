"""Z-scores for data with gaps."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scaling:
    """Each column's mean and spread. A column that was empty or constant scales to 0, and keeps its place."""

    centre: np.ndarray  # each column's mean
    factor: np.ndarray  # 1 / its standard deviation; both are 0 for an empty or constant column

    @classmethod
    def fit(cls, X: np.ndarray) -> "Scaling":
        """Learn the scaling from `X`, which is subjects x features with NaN for gaps."""
        varying = np.fmax.reduce(X) > np.fmin.reduce(X)  # these skip NaN, and do not warn of an empty column
        centre = np.zeros(X.shape[1])
        factor = np.zeros(X.shape[1])
        centre[varying] = np.nanmean(X[:, varying], axis=0)
        factor[varying] = 1 / np.nanstd(X[:, varying], axis=0)
        return cls(centre, factor)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """Z-scores in which gaps stay NaN. Rounding removes the last-bit traces of units, which could break ties."""
        return ((X - self.centre) * self.factor).round(9)

    def filled(self, X: np.ndarray) -> np.ndarray:
        """Z-scores in which gaps become 0, the mean."""
        return np.nan_to_num(self.apply(X))
