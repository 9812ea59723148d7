"""Imputers for z-scored data. Each learns from training subjects, and fills each row on its own."""

from collections.abc import Iterator
from typing import Self

import numpy as np

MOST_ITERATIONS = 50
TOLERANCE = 5e-3  # on the change in the filled values, relative to their size
RIDGES = np.logspace(-6, 3, 28)  # the penalties that generalised CV chooses from, three a decade


def _settled(before: np.ndarray, after: np.ndarray, gaps: np.ndarray) -> bool:
    return bool(np.linalg.norm(after - before) <= TOLERANCE * np.linalg.norm(after[gaps]))


class LowRankImputer:
    """Fill with zeros, then again and again with the best approximation of the given rank."""

    def __init__(self, rank: int) -> None:
        self.rank = rank

    def fit(self, X: np.ndarray) -> Self:
        """Fill `X` until it settles, and keep each round's principal axes in `axes_`."""
        gaps = np.isnan(X)
        filled = np.nan_to_num(X)
        self.axes_: list[np.ndarray] = []
        for _ in range(MOST_ITERATIONS):
            if filled.shape[1] > len(filled):
                axes = np.linalg.svd(filled, full_matrices=False).Vh.T
            else:  # with few columns, their Gram matrix is quicker to decompose
                axes = np.linalg.eigh(filled.T @ filled).eigenvectors[:, ::-1]
            self.axes_.append(axes[:, : self.rank].copy())
            before = filled
            filled = self._refilled(filled, gaps, self.axes_[-1])
            if _settled(before, filled, gaps):
                break
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """`X` with its gaps filled. New rows go through the very steps that the training rows did."""
        gaps = np.isnan(X)
        filled = np.nan_to_num(X)
        for axes in self.axes_:
            filled = self._refilled(filled, gaps, axes)
        return filled

    @staticmethod
    def _refilled(filled: np.ndarray, gaps: np.ndarray, axes: np.ndarray) -> np.ndarray:
        return np.where(gaps, filled @ axes @ axes.T, filled)


class RegularisedEMImputer:
    """Schneider's (2001) EM: each pattern's gaps are a ridge regression on its values, tuned by generalised CV."""

    def fit(self, X: np.ndarray) -> Self:
        """Estimate `mean_` and `covariance_` from `X`, refilling its gaps until they settle."""
        gaps = np.isnan(X)
        filled = np.nan_to_num(X)
        self.freedom_ = len(X) - 1
        unexplained = np.zeros((X.shape[1], X.shape[1]))
        for _ in range(MOST_ITERATIONS):
            self.mean_ = filled.mean(axis=0)
            self.covariance_ = ((filled - self.mean_).T @ (filled - self.mean_) + unexplained) / self.freedom_
            before = filled
            filled = filled.copy()
            unexplained = np.zeros_like(unexplained)
            for rows, missing, expected, residual in self._expectations(X):
                filled[np.ix_(rows, missing)] = expected
                unexplained[np.ix_(missing, missing)] += rows.sum() * residual
            if _settled(before, filled, gaps):
                break
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """`X` with each gap filled by its expected value, given the rest of its row."""
        filled = X.copy()
        for rows, missing, expected, _ in self._expectations(X):
            filled[np.ix_(rows, missing)] = expected
        return filled

    def _expectations(self, X: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """For each pattern with gaps: its rows, its missing columns, their expected values and covariance."""
        packed, pattern = np.unique(np.packbits(np.isnan(X), axis=1), axis=0, return_inverse=True)
        for number, missing in enumerate(np.unpackbits(packed, axis=1, count=X.shape[1]).astype(bool)):
            if missing.any():
                rows = pattern == number
                given = ~missing
                slopes, residual = self._regression(given, missing)
                expected = self.mean_[missing] + (X[np.ix_(rows, given)] - self.mean_[given]) @ slopes
                yield rows, missing, expected, residual

    def _regression(self, given: np.ndarray, missing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The slopes of the `missing` columns on the `given` ones, and the covariance that they leave unexplained."""
        spread, axes = np.linalg.eigh(self.covariance_[np.ix_(given, given)])
        spread = np.maximum(spread, 0)[:, None]
        cross = axes.T @ self.covariance_[np.ix_(given, missing)]
        total = self.covariance_[np.ix_(missing, missing)]
        explained = (spread + 2 * RIDGES) / (spread + RIDGES) ** 2
        freedom_left = self.freedom_ - np.sum(spread / (spread + RIDGES), axis=0)
        residual_variance = np.trace(total) - np.sum(cross**2, axis=1) @ explained
        # Below about one degree of freedom the fit interpolates, and generalised CV is 0 / 0.
        score = np.where(freedom_left > 1, residual_variance, np.inf) / freedom_left**2
        best = np.argmin(score)
        return axes @ (cross / (spread + RIDGES[best])), total - cross.T @ (cross * explained[:, [best]])
