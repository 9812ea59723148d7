"""Aligning several scores of one subject, some of them missing, into one."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls


@dataclass(frozen=True)
class Fusion:
    """A linear discriminant with weights of 0 or more, solved anew for each set of scores that is present.

    Its result is a log likelihood ratio, which means the same whichever scores a subject has.
    """

    middle: np.ndarray  # halfway between the class means
    spread: np.ndarray  # within the classes
    skill: np.ndarray  # the distance between the class means, in spreads, less what chance gives; 0 or more
    correlation: np.ndarray  # within the classes
    shrinkage: float  # added to its diagonal, which evens out the weights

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
