"""Regressing covariates out of features."""

from dataclasses import dataclass

import numpy as np

from viewalign.preprocessing.scaling import Scaling


@dataclass(frozen=True)
class Adjustment:
    """Each feature's least-squares dependence on the covariates, fitted on the subjects who have that feature.

    A missing covariate counts as average, and a category that training never saw as the average of the others.
    """

    scaling: Scaling
    slopes: np.ndarray  # covariates x features

    @classmethod
    def fit(cls, X: np.ndarray, covariates: np.ndarray) -> "Adjustment":
        scaling = Scaling.fit(covariates)
        Z, slopes = scaling.filled(covariates), np.zeros((covariates.shape[1], X.shape[1]))
        measured = ~np.isnan(X)
        _, first, pattern = np.unique(np.packbits(measured, axis=0), axis=1, return_index=True, return_inverse=True)
        varying = np.fmax.reduce(X) > np.fmin.reduce(X)
        for number, rows in enumerate(measured.T[first]):
            columns = (pattern == number) & varying
            if columns.any():
                centred = Z[rows] - Z[rows].mean(axis=0)
                slopes[:, columns] = np.linalg.lstsq(
                    centred, X[np.ix_(rows, columns)] - X[np.ix_(rows, columns)].mean(axis=0), rcond=1e-7
                )[0]
        return cls(scaling, slopes)

    def apply(self, X: np.ndarray, covariates: np.ndarray) -> np.ndarray:
        return X - self.scaling.filled(covariates) @ self.slopes


def adjusted(X: np.ndarray, covariates: np.ndarray | None, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """X less the covariates' effects, as fitted on these rows."""
    if covariates is None:
        return X
    return Adjustment.fit(X[rows], covariates[rows]).apply(X, covariates)
