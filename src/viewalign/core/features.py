"""One modality's features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.files import write_arrays, write_numbers


@dataclass(frozen=True)
class Features:
    """Unscaled `values`, `subjects` x `names`, for the subjects who have the modality. NaN is a gap."""

    subjects: np.ndarray
    names: np.ndarray
    values: np.ndarray

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Features":
        """From a data frame of numbers that is indexed by subject ID."""
        return cls(frame.index.to_numpy(str), frame.columns.to_numpy(str), frame.to_numpy(float))

    def save(self, path: str | Path) -> None:
        """Write the arrays that `load` reads."""
        write_arrays(path, subjects=self.subjects, names=self.names, values=self.values)

    @classmethod
    def load(cls, path: str | Path) -> "Features":
        """Read what `save` wrote."""
        with np.load(path) as stored:
            return cls(stored["subjects"], stored["names"], stored["values"])

    @classmethod
    def load_named(cls, names: Iterable[str], paths: Iterable[str | Path]) -> dict[str, "Features"]:
        """Several modalities' features, under their `names`."""
        return {name: cls.load(path) for name, path in zip(names, paths, strict=True)}

    def write_table(self, path: str | Path) -> None:
        """Write a TSV for the user, with one row a subject."""
        write_numbers(["subject_id", *self.names.tolist()], self.subjects.tolist(), self.values, path)

    def rows(self, subjects: Sequence[str] | np.ndarray) -> np.ndarray:
        """These subjects' values, all NaN for those who lack the modality."""
        position = pd.Index(self.subjects).get_indexer(subjects)
        values = np.full((len(position), len(self.names)), np.nan)
        values[position >= 0] = self.values[position[position >= 0]]
        return values

    def by_name(self) -> "Features":
        """Columns in alphabetical order, so that their order in the user's table cannot matter."""
        order = np.argsort(self.names)
        return Features(self.subjects, self.names[order], self.values[:, order])
