"""One modality's features, and several side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.files import write_arrays, write_tsv


@dataclass(frozen=True)
class Features:
    """Unscaled values, subjects x names, for the subjects who have the modality. NaN is a gap."""

    subjects: np.ndarray
    names: np.ndarray
    values: np.ndarray

    def save(self, path: str | Path) -> None:
        write_arrays(path, **vars(self))

    @classmethod
    def load(cls, path: str | Path) -> "Features":
        with np.load(path) as stored:
            return cls(**stored)

    def write_table(self, path: str | Path) -> None:
        frame = pd.DataFrame(self.values, columns=self.names)
        frame.insert(0, "subject_id", self.subjects)
        write_tsv(frame, path)

    def rows(self, subjects: Sequence[str] | np.ndarray) -> np.ndarray:
        """These subjects' values, all NaN for those who lack the modality."""
        position = pd.Index(self.subjects).get_indexer(subjects)
        return np.where(position[:, None] >= 0, self.values[position], np.nan)

    def by_name(self) -> "Features":
        """Columns in alphabetical order, so that their order in the user's table cannot matter."""
        order = np.argsort(self.names)
        return Features(self.subjects, self.names[order], self.values[:, order])


def design_matrix(
    features: Mapping[str, Features], subjects: Sequence[str] | np.ndarray
) -> tuple[np.ndarray, dict[str, slice]]:
    """X for the estimators, and each modality's columns in it."""
    blocks = [modality.by_name().rows(subjects) for modality in features.values()]
    edges = np.cumsum([0] + [block.shape[1] for block in blocks]).tolist()
    return np.hstack(blocks), {name: slice(edges[i], edges[i + 1]) for i, name in enumerate(features)}
