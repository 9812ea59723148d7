"""A cohort in memory: all that a method may see of its subjects, which is everything but their outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from viewalign.core.features import Features


@dataclass(frozen=True)
class Cohort:
    """Subjects, and one table a modality. Every array has one row a subject.

    Attributes
    ----------
    subjects : their IDs.
    modalities : each one's unscaled values, with NaN for what is missing.
    confounders : the columns of `regress_out` as numbers, or None if there are none.
    """

    subjects: np.ndarray
    modalities: Mapping[str, np.ndarray] = field(default_factory=dict)
    confounders: np.ndarray | None = None

    def with_features(self, features: Mapping[str, Features]) -> "Cohort":
        """The same subjects, with these modalities added. Each one's columns are put in the order of their names."""
        added = {name: table.by_name().rows(self.subjects) for name, table in features.items()}
        return replace(self, modalities={**self.modalities, **added})

    def rows(self, kept: np.ndarray) -> "Cohort":
        """The subjects that `kept` picks, by row numbers or as a mask."""
        return Cohort(
            self.subjects[kept],
            {name: values[kept] for name, values in self.modalities.items()},
            None if self.confounders is None else self.confounders[kept],
        )

    @property
    def X(self) -> np.ndarray:
        """The modalities side by side, as the estimators take them."""
        return np.hstack(list(self.modalities.values()))

    @property
    def columns(self) -> dict[str, slice]:
        """Each modality's columns in `X`."""
        columns, start = {}, 0
        for name, values in self.modalities.items():
            columns[name] = slice(start, start + values.shape[1])
            start += values.shape[1]
        return columns

    @property
    def has(self) -> dict[str, np.ndarray]:
        """For each modality, a mask of the subjects who have at least one of its values."""
        return {name: ~np.isnan(values).all(axis=1) for name, values in self.modalities.items()}
