"""A cohort in memory: all that a method may see of its subjects, which is everything but their outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from viewalign.core.arrays import part_of
from viewalign.core.features import Features

BY_SUBJECT = ("subjects", "confounders", "sites", "kept", "people", "groups")


@dataclass(frozen=True)
class Cohort:
    """Subjects, and one table a modality. Each array has one row a subject, or is None if the study has none.

    Attributes
    ----------
    subjects : their IDs.
    modalities : each one's unscaled values, with NaN for what is missing.
    confounders : the columns of `regress_out`, as numbers.
    sites, kept : for `harmonize`, one indicator a site, and the columns of `keep` as numbers.
    people : who each row is, if anyone has several rows.
    groups : each row's value of `evaluation.group`.
    outsiders : subjects outside the task who have a label of `adjust_on`. Only preprocessing learns from them.
    """

    subjects: np.ndarray
    modalities: Mapping[str, np.ndarray] = field(default_factory=dict)
    confounders: np.ndarray | None = None
    sites: np.ndarray | None = None
    kept: np.ndarray | None = None
    people: np.ndarray | None = None
    groups: np.ndarray | None = None
    outsiders: "Cohort | None" = None

    @classmethod
    def of(cls, subjects: np.ndarray, columns: Mapping[str, Features]) -> "Cohort":
        """These `subjects`, with whichever of `confounders`, `sites` and `kept` are among the `columns`."""
        rows = {role: features.rows(subjects) for role, features in columns.items()}
        return cls(subjects, {}, rows.get("confounders"), rows.get("sites"), rows.get("kept"))

    def with_features(self, features: Mapping[str, Features]) -> "Cohort":
        """The same subjects, with these modalities added. Each one's columns are put in the order of their names."""
        added = {name: table.by_name().rows(self.subjects) for name, table in features.items()}
        outsiders = self.outsiders.with_features(features) if self.outsiders else None
        return replace(self, modalities={**self.modalities, **added}, outsiders=outsiders)

    def rows(self, kept: np.ndarray) -> "Cohort":
        """The subjects that `kept` picks, by row numbers or as a mask."""
        arrays = {name: getattr(self, name)[kept] for name in BY_SUBJECT if getattr(self, name) is not None}
        return replace(
            self, modalities={name: part_of(values, kept) for name, values in self.modalities.items()}, **arrays
        )

    def reference_subjects(self, reference: np.ndarray) -> "Cohort":
        """Those that the mask `reference` picks, and then the outsiders; but none of a group that is not here."""
        own, others = self.rows(reference), self.outsiders
        if others is None:
            return own
        if self.groups is not None and others.groups is not None:
            others = others.rows(np.isin(others.groups, [*self.groups, ""]))
        names = [name for name in BY_SUBJECT if getattr(self, name) is not None]
        arrays = {name: np.concatenate([getattr(own, name), getattr(others, name)]) for name in names}
        modalities = {name: np.vstack([values, others.modalities[name]]) for name, values in own.modalities.items()}
        return Cohort(modalities=modalities, outsiders=None, **arrays)

    @property
    def who(self) -> np.ndarray:
        """For each row, something that only the rows of the same person share."""
        return np.arange(len(self.subjects)) if self.people is None else self.people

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

    @property
    def unwanted(self) -> np.ndarray | None:
        """The columns that a result must not come from: the confounders and any harmonised sites."""
        parts = [part for part in (self.confounders, self.sites) if part is not None]
        return np.hstack(parts) if parts else None
