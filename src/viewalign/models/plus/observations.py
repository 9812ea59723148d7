"""What a branch is fitted to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from viewalign.preprocessing.confounding import orthonormal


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
        fixed = np.column_stack([np.full(len(first), len(first) ** -0.5), orthonormal(means_by(effects, of_row))])
        return cls(of_row, means_by(y, of_row), fixed, pd.factorize(parts[first])[0])

    def means(self, values: np.ndarray) -> np.ndarray:
        """From one row a row to one row an observation."""
        return means_by(values, self.of_row)

    def thinned(self, most: int) -> tuple[np.ndarray, "Observations"]:
        """Evenly spaced observations, `most` at most; and before them, a mask of their rows."""
        kept = evenly_spaced(len(self.y), most)
        rows = np.isin(self.of_row, kept)
        by_row = self.of_row[rows]
        return rows, Observations.of(self.y[by_row], self.fixed[by_row, 1:], by_row, self.part[by_row])


def means_by(values: np.ndarray, of_row: np.ndarray) -> np.ndarray:
    """The mean of the rows that share a number. `of_row` counts from 0, in the order of their first rows."""
    counts = np.bincount(of_row)
    if len(counts) == len(of_row):
        return values
    return sparse.csr_matrix((1 / counts[of_row], (of_row, np.arange(len(of_row))))) @ values


def evenly_spaced(count: int, most: int) -> np.ndarray:
    """The positions of up to `most` of `count` things."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
