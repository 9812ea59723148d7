"""The outer folds as a table, in the form that `evaluation.splits` takes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class SplitsJob:
    """One `task`'s `subjects`, and their `folds` in each repeat."""

    task: str
    subjects: np.ndarray
    folds: dict[int, np.ndarray]

    def run(self) -> pd.DataFrame:
        """One row a subject and repeat."""
        repeats = [
            pd.DataFrame({"subject_id": self.subjects, "repeat": repeat, "fold": folds})
            for repeat, folds in self.folds.items()
        ]
        return pd.concat(repeats, ignore_index=True)
