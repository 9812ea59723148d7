"""Regressing confounders out of features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.preprocessing.scaling import Scaling


@dataclass(frozen=True)
class Adjustment:
    """Each feature's least-squares dependence on the confounders, fitted on the subjects who have that feature.

    A missing confounder counts as average, and a category that training never saw as the average of the others.

    Attributes
    ----------
    scaling : of the confounders.
    slopes : confounders x features.
    """

    scaling: Scaling
    slopes: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, confounders: np.ndarray) -> "Adjustment":
        """`X` and `confounders` have one row a training subject."""
        scaling = Scaling.fit(confounders)
        scaled = scaling.filled(confounders)
        slopes = np.zeros((confounders.shape[1], X.shape[1]))
        for rows, columns in columns_by_pattern(X):
            predictors, values = scaled[rows], X[np.ix_(rows, columns)]
            slopes[:, columns] = np.linalg.lstsq(
                (predictors - predictors.mean(axis=0)).round(12), values - values.mean(axis=0), rcond=1e-7
            )[0]
        return cls(scaling, slopes)

    def apply(self, X: np.ndarray, cohort: Cohort) -> np.ndarray:
        """`X`, which has one row for each of the cohort's subjects, less the effects of their confounders."""
        assert cohort.confounders is not None
        return X - self.scaling.filled(cohort.confounders) @ self.slopes


def columns_by_pattern(X: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Masks of rows and of columns, for each set of varying features that the same subjects have."""
    measured = ~np.isnan(X)
    varying = np.fmax.reduce(X) > np.fmin.reduce(X)
    _, first, pattern = np.unique(np.packbits(measured, axis=0), axis=1, return_index=True, return_inverse=True)
    for number, rows in enumerate(measured.T[first]):
        columns = (pattern == number) & varying
        if columns.any():
            yield rows, columns
