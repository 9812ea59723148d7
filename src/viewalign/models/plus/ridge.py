"""Ridge regression with fixed effects, and its predictions for subjects who are left out, with no refit.

Leaving a part out moves the slopes by its gains times (I - H)^-1 times its residuals, for its block H of the hat
matrix.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import linalg
from scipy.linalg import blas

from viewalign.core.arrays import MOST_ROWS_A_BATCH
from viewalign.core.progress import progress
from viewalign.models.plus.observations import Observations, means_by
from viewalign.models.plus.variances import positive_inverse
from viewalign.preprocessing.confounding import without_effects

NEARLY_ONE = 1 + 1e-9  # for someone who has a fixed effect to themselves

FeaturesOf = Callable[[np.ndarray], np.ndarray]  # gives a new array of features, for some row numbers


@dataclass(frozen=True)
class RidgeFit:
    """A fitted regression.

    Attributes
    ----------
    slopes, intercept : features x columns; and what gives the rows a mean score of 0.
    left_out : each row's score when its part is left out.
    variance : for each row, the posterior variance of a new subject's score, with a standard normal prior on slopes.
    """

    slopes: np.ndarray
    intercept: np.ndarray
    left_out: np.ndarray
    variance: np.ndarray


def ridge(features_of: FeaturesOf, width: int, observed: Observations, penalty: float) -> RidgeFit:
    """For `width` features, and a `penalty` that is the variance of the noise."""
    rows = np.arange(len(observed.of_row))
    if width > len(rows):
        return _wide_ridge(features_of(rows), observed, penalty)
    return _LongRidge(features_of, width, observed, penalty).fit()


def _wide_ridge(X: np.ndarray, observed: Observations, penalty: float) -> RidgeFit:
    """From the products between rows, so that `X` is never copied."""
    centre, fixed = X.mean(axis=0), observed.fixed
    X -= centre
    means = observed.means(X)
    products = without_effects(means @ X.T, fixed).T  # rows x observations
    among = without_effects(observed.means(products), fixed)
    inverse = positive_inverse(among + penalty * np.eye(len(among)))
    dual = without_effects(inverse @ without_effects(observed.y, fixed), fixed)
    moves = products @ inverse  # of each row's score, by each observation's outcome
    hat = np.eye(len(among)) - penalty * inverse + fixed @ fixed.T

    residuals, unspent = penalty * dual, NEARLY_ONE - hat.diagonal()
    scores, errors = products @ dual, residuals / unspent[:, None]
    left_out = scores - moves[np.arange(len(X)), observed.of_row][:, None] * errors[observed.of_row]
    for members, rows in _shared_parts(observed.part, observed.of_row):
        errors = np.linalg.solve(NEARLY_ONE * np.eye(len(members)) - hat[np.ix_(members, members)], residuals[members])
        left_out[rows] = scores[rows] - moves[np.ix_(rows, members)] @ errors
    own = np.maximum(1 - penalty * inverse.diagonal(), 0)
    slopes = means.T @ dual
    return RidgeFit(slopes, -centre @ slopes, left_out, (penalty * own / unspent)[observed.of_row])


def _shared_parts(part: np.ndarray, of_row: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The observations and the rows of each part that has several observations."""
    if len(np.unique(part)) < len(part):
        rows = pd.Series(of_row).groupby(part[of_row]).indices
        for number, members in pd.Series(part).groupby(part).indices.items():
            if len(members) > 1:
                yield members, rows[number]


@dataclass(frozen=True)
class _Batch:
    """Some `rows`, the observations that are its `members`, and for each row its place among those."""

    rows: np.ndarray
    members: np.ndarray
    of_row: np.ndarray


class _LongRidge:
    """From the products between features, summed over batches of rows. Features are made anew for each use."""

    def __init__(self, features_of: FeaturesOf, width: int, observed: Observations, penalty: float) -> None:
        self._observed, self._penalty = observed, penalty
        self._y = without_effects(observed.y, observed.fixed)
        batches, self._divided = _batches(observed)
        self._batches, self._features = batches, lru_cache(1)(lambda number: features_of(batches[number].rows))

        products, total = np.zeros((width, width), order="F"), np.zeros(width)
        along, moments = np.zeros((observed.fixed.shape[1], width)), np.zeros((width, self._y.shape[1]))
        for number, batch in enumerate(progress(self._batches, "batches of subjects")):
            X = self._features(number)
            means = means_by(X, batch.of_row)
            products = blas.dsyrk(1.0, means.T, beta=1.0, c=products, lower=True, overwrite_c=True)
            total += X.sum(axis=0)
            along += observed.fixed[batch.members].T @ means
            moments += means.T @ self._y[batch.members]
        products -= along.T @ along
        products[np.diag_indices(width)] += penalty
        root = linalg.cholesky(products, lower=True, overwrite_a=True)
        self._centre = total / len(observed.of_row)
        # In features that are multiplied by this, the penalised products are the identity.
        self._whitening = linalg.lapack.dtrtri(root, lower=True, overwrite_c=True)[0]
        self._along = (along - np.outer(observed.fixed.sum(axis=0), self._centre)) @ self._whitening.T
        self._white_slopes = self._whitening @ moments

    def fit(self) -> RidgeFit:
        """The slopes, and what leaving out gives."""
        left_out = np.empty((len(self._observed.of_row), self._y.shape[1]))
        variance = np.empty(len(left_out))
        for number, batch in enumerate(progress(self._batches, "batches of subjects")):
            is_whole = not any(number in numbers for numbers in self._divided)
            left_out[batch.rows], variance[batch.rows] = self._left_out(number, is_whole)
        for numbers in self._divided:
            slopes = self._slopes_without(numbers)
            for number in numbers:
                left_out[self._batches[number].rows] = (self._features(number) - self._centre) @ slopes
        slopes = self._whitening.T @ self._white_slopes
        return RidgeFit(slopes, -self._centre @ slopes, left_out, variance)

    def _whitened(self, number: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """A batch's rows; and its observations less the fixed effects, those effects, and their residuals."""
        batch = self._batches[number]
        X = blas.dtrmm(1.0, self._whitening, (self._features(number) - self._centre).T, lower=True, overwrite_b=True).T
        fixed = self._observed.fixed[batch.members]
        free = means_by(X, batch.of_row) - fixed @ self._along
        return X, free, fixed, self._y[batch.members] - free @ self._white_slopes

    def _left_out(self, number: int, is_whole: bool) -> tuple[np.ndarray, np.ndarray]:
        """For a batch's rows, as in `RidgeFit`. The scores count only if each of its parts `is_whole` in it."""
        batch, (X, free, fixed, residuals) = self._batches[number], self._whitened(number)
        own = np.einsum("ij,ij->i", free, free)
        unspent = NEARLY_ONE - own - np.sum(fixed**2, axis=1)
        scores, errors = X @ self._white_slopes, residuals / unspent[:, None]
        left_out = scores - np.einsum("ij,ij->i", X, free[batch.of_row])[:, None] * errors[batch.of_row]
        for members, rows in _shared_parts(self._observed.part[batch.members], batch.of_row) if is_whole else ():
            both = np.hstack([free[members], fixed[members]])
            errors = np.linalg.solve(NEARLY_ONE * np.eye(len(members)) - both @ both.T, residuals[members])
            left_out[rows] = scores[rows] - X[rows] @ (free[members].T @ errors)
        return left_out, (self._penalty * own / unspent)[batch.of_row]

    def _slopes_without(self, numbers: range) -> np.ndarray:
        """Without the part that fills these batches. Its block of H is too large, so Woodbury's identity stands in."""
        width = len(self._whitening) + len(self._along)
        remaining, moments = NEARLY_ONE * np.eye(width), np.zeros((width, self._y.shape[1]))
        for number in numbers:
            _, free, fixed, residuals = self._whitened(number)
            both = np.hstack([free, fixed])
            remaining -= both.T @ both
            moments += both.T @ residuals
        shift = np.linalg.solve(remaining, moments)[: len(self._whitening)]
        return self._whitening.T @ (self._white_slopes - shift)


def _batches(observed: Observations) -> tuple[list[_Batch], list[range]]:
    """Batches of whole parts. A part that is too large has several to itself, whose numbers are given too."""
    order = np.lexsort([observed.of_row, observed.part[observed.of_row]])
    starts, divided, start = [0], [], 0
    for end in np.cumsum(np.bincount(observed.part[observed.of_row])).tolist():
        if end - starts[-1] > MOST_ROWS_A_BATCH and start > starts[-1]:
            starts.append(start)
        if end - start > MOST_ROWS_A_BATCH:
            by_row = observed.of_row[order[start:end]]
            cuts = start + np.unique(np.searchsorted(by_row, by_row[::MOST_ROWS_A_BATCH]))  # between observations
            divided.append(range(len(starts) - 1, len(starts) - 1 + len(cuts)))
            starts += [*cuts[1:].tolist(), end]
        start = end
    batches = []
    for rows in np.split(order, [each for each in starts[1:] if each < len(order)]):
        of_row, members = pd.factorize(observed.of_row[rows])
        batches.append(_Batch(rows, members, of_row))
    return batches, divided
