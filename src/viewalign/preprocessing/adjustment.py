"""Regressing confounders out of features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.core.disclosure import is_small, rare_levels
from viewalign.preprocessing.confounding import orthonormal, without_effects
from viewalign.preprocessing.scaling import Scaling


@dataclass(frozen=True)
class Adjustment:
    """Each feature's least-squares dependence on the confounders, fitted on the subjects who have that feature.

    A missing confounder counts as average, and a category that training never saw as the average of the others. So does
    a category of under five people, since its slopes would be their own values.

    Attributes
    ----------
    scaling : of the confounders.
    slopes : confounders x features.
    """

    scaling: Scaling
    slopes: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, confounders: np.ndarray, people: np.ndarray) -> "Adjustment":
        """`X` and `confounders` have one row a training subject, and `people` says who each is."""
        scaling = covariate_scaling(confounders, people)
        scaled = scaling.filled(confounders)
        slopes = np.zeros((confounders.shape[1], X.shape[1]))
        for rows, columns in columns_by_pattern(X):
            if not is_small(people[rows]):
                predictors, values = scaled[rows], X[np.ix_(rows, columns)]
                rare = rare_levels(confounders[rows], people[rows])
                slopes[:, columns] = slopes_beside(
                    predictors - predictors.mean(axis=0), values - values.mean(axis=0), rare.astype(float)
                )
        return cls(scaling, slopes)

    def apply(self, X: np.ndarray, cohort: Cohort) -> np.ndarray:
        """`X`, which has one row for each of the cohort's subjects, less the effects of their confounders."""
        assert cohort.confounders is not None
        return X - self.scaling.filled(cohort.confounders) @ self.slopes


def covariate_scaling(columns: np.ndarray, people: np.ndarray) -> Scaling:
    """Z-scores of the `columns`. One that singles out a few `people` scales to 0."""
    return Scaling.fit(np.where(rare_levels(columns, people).any(axis=0), np.nan, columns))


def slopes_beside(predictors: np.ndarray, values: np.ndarray, effects: np.ndarray) -> np.ndarray:
    """Predictors x values, both centred, by least squares. The `effects` are fitted too, and their slopes not kept."""
    # Rounding leaves exactly 0 of a predictor that the effects determine, which then has no slope.
    return np.linalg.lstsq(without_effects(predictors, orthonormal(effects)).round(12), values, rcond=1e-7)[0]


def columns_by_pattern(X: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Masks of rows and of columns, for each set of varying features that the same subjects have."""
    measured = ~np.isnan(X)
    varying = np.fmax.reduce(X) > np.fmin.reduce(X)
    _, first, pattern = np.unique(np.packbits(measured, axis=0), axis=1, return_index=True, return_inverse=True)
    for number, rows in enumerate(measured.T[first]):
        columns = (pattern == number) & varying
        if columns.any():
            yield rows, columns
