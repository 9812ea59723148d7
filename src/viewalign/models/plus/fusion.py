"""Aligning several scores of one subject, some of them missing, into one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import nnls

FEWEST_TO_CORRELATE = 10
ASSUMED_CORRELATION = 0.5
LEAST_SKILL = 0.01  # so that scores which show none are averaged, and still rank the subjects


@dataclass(frozen=True)
class Fusion:
    """A linear discriminant with weights of 0 or more, solved anew for each set of scores that is present.

    It is fitted on held-out scores, so a score weighs as much as it adds to the others. Its result is a
    log likelihood ratio, which means the same whichever scores a subject has.
    """

    middle: np.ndarray  # halfway between the class means
    spread: np.ndarray  # within the classes
    skill: np.ndarray  # the distance between the class means, in spreads, less what chance gives; 0 or more
    correlation: np.ndarray  # within the classes
    shrinkage: float  # added to its diagonal, which evens out the weights

    @classmethod
    def fit(cls, scores: np.ndarray, y: np.ndarray, shrinkage: float) -> "Fusion":
        """`scores` is subjects x held-out scores, with NaN for those that a subject lacks; `y` is 1 or 0."""
        by_class = pd.DataFrame(scores).groupby(y)
        means, spread = by_class.mean().to_numpy(), np.sqrt(by_class.var(ddof=0).to_numpy().mean(axis=0))
        spread = np.fmax(spread, 1e-2 * np.nan_to_num(np.abs(means[1] - means[0])) + 1e-6)
        counts, distance = by_class.count().to_numpy(), np.fmax((means[1] - means[0]) / spread, 0)
        by_chance = np.sum(1 / np.maximum(counts, 1), axis=0)  # the squared distance that noise alone would show
        skill = np.sqrt(np.maximum(distance**2 - by_chance, LEAST_SKILL**2)) * (counts.min(axis=0) >= 2)
        within = (
            pd.DataFrame(scores - means[y])
            .corr(min_periods=FEWEST_TO_CORRELATE)
            .fillna(ASSUMED_CORRELATION)
            .to_numpy(copy=True)
        )
        np.fill_diagonal(within, 1)
        sizes, axes = np.linalg.eigh(within)  # pairwise correlations need not fit together
        correlation = axes * np.maximum(sizes, 1e-3) @ axes.T
        return cls(np.nan_to_num(means.mean(axis=0)), spread, skill, correlation, shrinkage)

    def apply(self, scores: np.ndarray) -> np.ndarray:
        """One number for each row of `scores`; 0 for a subject with no score that has any skill."""
        aligned = (scores - self.middle) / self.spread
        fused = np.zeros(len(scores))
        patterns, pattern = np.unique(~np.isnan(scores) & (self.skill > 0), axis=0, return_inverse=True)
        for number, present in enumerate(patterns):
            if present.any():
                fused[pattern == number] = aligned[np.ix_(pattern == number, present)] @ self._weights(present)
        return fused

    def _weights(self, present: np.ndarray) -> np.ndarray:
        correlation, skill = self.correlation[np.ix_(present, present)], self.skill[present]
        root = np.linalg.cholesky(correlation + self.shrinkage * np.eye(len(skill)))
        weights = nnls(root.T, np.linalg.solve(root, skill))[0]
        return weights * (weights @ skill) / max(weights @ correlation @ weights, 1e-300)
