"""Ridge regression with fixed effects, and its predictions for subjects who are left out, with no refit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from viewalign.models.plus.variances import positive_inverse
from viewalign.preprocessing.confounding import orthonormal, without_effects


@dataclass(frozen=True)
class Observations:
    """What is fitted to. The rows of one person make one observation, their mean, so that no fit gains by knowing them.

    Attributes
    ----------
    of_row : the number of each row's observation.
    y : observations x columns.
    fixed : an orthonormal basis of the intercept and the effects that are fitted freely and left out of the score.
    part : for each observation, the number of those that are left out together.
    """

    of_row: np.ndarray
    y: np.ndarray
    fixed: np.ndarray
    part: np.ndarray

    @classmethod
    def of(cls, y: np.ndarray, effects: np.ndarray, units: np.ndarray, parts: np.ndarray) -> "Observations":
        """From arrays by row. Rows with the same value of `units` are joined; `parts` does not divide a unit."""
        of_row = pd.factorize(units)[0]
        first = np.unique(of_row, return_index=True)[1]
        fixed = np.column_stack([np.full(len(first), len(first) ** -0.5), orthonormal(_means(effects, of_row))])
        return cls(of_row, _means(y, of_row), fixed, pd.factorize(parts[first])[0])

    def means(self, values: np.ndarray) -> np.ndarray:
        """From one row a row to one row an observation."""
        return _means(values, self.of_row)

    def thinned(self, most: int) -> tuple[np.ndarray, "Observations"]:
        """Evenly spaced observations, `most` at most; and before them, a mask of their rows."""
        kept = evenly_spaced(len(self.y), most)
        rows = np.isin(self.of_row, kept)
        by_row = self.of_row[rows]
        return rows, Observations.of(self.y[by_row], self.fixed[by_row, 1:], by_row, self.part[by_row])


def _means(values: np.ndarray, of_row: np.ndarray) -> np.ndarray:
    counts = np.bincount(of_row)
    if len(counts) == len(of_row):
        return values
    return sparse.csr_matrix((1 / counts[of_row], (of_row, np.arange(len(of_row))))) @ values


def evenly_spaced(count: int, most: int) -> np.ndarray:
    """The positions of up to `most` of `count` things."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


@dataclass(frozen=True)
class RidgeFit:
    """The `slopes`, features x columns; and for each row, its score when its part is `left_out`, and its `variance`.

    That is the posterior variance of a new subject's score, if the slopes have a standard normal prior.
    """

    slopes: np.ndarray
    left_out: np.ndarray
    variance: np.ndarray


def ridge(X: np.ndarray, observed: Observations, penalty: float) -> RidgeFit:
    """For a centred `X`, and a `penalty` that is the variance of the noise.

    Leaving a part out moves the slopes by its gains times (I - H)^-1 times its residuals, for its block of the hat
    matrix H.
    """
    free = without_effects(observed.means(X), observed.fixed)
    if free.shape[1] > len(free):
        gains = positive_inverse(free @ free.T + penalty * np.eye(len(free))) @ free
    else:
        gains = free @ positive_inverse(free.T @ free + penalty * np.eye(free.shape[1]))
    y = without_effects(observed.y, observed.fixed)
    slopes = gains.T @ y
    residuals, scores = y - free @ slopes, X @ slopes

    # The small addition is for someone who has an effect to themselves.
    own = np.einsum("ij,ij->i", gains, free)
    unspent = 1 + 1e-9 - own - np.sum(observed.fixed**2, axis=1)
    errors = residuals / unspent[:, None]
    by_row = gains if len(gains) == len(X) else gains[observed.of_row]
    left_out = scores - np.einsum("ij,ij->i", X, by_row)[:, None] * errors[observed.of_row]
    for part in np.flatnonzero(np.bincount(observed.part) > 1):
        members = observed.part == part
        rows, fixed = members[observed.of_row], observed.fixed[members]
        hat = gains[members] @ free[members].T + fixed @ fixed.T
        errors = np.linalg.solve((1 + 1e-9) * np.eye(len(hat)) - hat, residuals[members])
        left_out[rows] = scores[rows] - X[rows] @ (gains[members].T @ errors)
    return RidgeFit(slopes, left_out, (penalty * own / unspent)[observed.of_row])
