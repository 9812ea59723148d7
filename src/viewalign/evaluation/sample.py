"""The subjects of one task."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from viewalign.core.target import Target
from viewalign.core.views import View, view_name
from viewalign.evaluation.levels import levels, with_rare_pooled
from viewalign.evaluation.results import Exclusion

BY_PATTERN = "availability pattern"


@dataclass(frozen=True)
class Sample:
    """Who is in a task. Arrays have one entry for each of its rows, and row numbers refer to them.

    Attributes
    ----------
    subjects, people, groups, target : their IDs, who they are, their `evaluation.group` if any, and their outcome.
    has : for each modality, a mask of who has it.
    views : by name, each one's members, as row numbers.
    exclusions : the people of the cohort who are not in this task.
    class_names, outcome : what to call each of the target's classes; and the columns that hold a measurement or a time.
    columns : those of the subjects table that describe them, each as floats or text.
    described_features : for each modality, the features that describe them too.
    subgroups, site : the names of the columns by which results are broken down, and of that of the sites.
    """

    subjects: np.ndarray
    people: np.ndarray
    groups: np.ndarray | None
    target: Target
    has: dict[str, np.ndarray]
    views: dict[str, np.ndarray]
    exclusions: list[Exclusion]
    class_names: dict[str, str]
    outcome: list[str]
    columns: pd.DataFrame
    described_features: dict[str, list[str]]
    subgroups: list[str]
    site: str | None

    @property
    def left_out(self) -> dict[str, int]:
        """How many people each reason keeps out."""
        return {each.reason: each.people for each in self.exclusions}

    @cached_property
    def patterns(self) -> np.ndarray:
        """Each subject's modalities, named as a view is."""
        names = np.array(list(self.has))
        distinct, pattern = np.unique(np.column_stack(list(self.has.values())), axis=0, return_inverse=True)
        return np.array([view_name(tuple(names[row])) for row in distinct])[pattern.ravel()]

    @property
    def view_modalities(self) -> list[View]:
        """The modalities of each view."""
        return [tuple(name.split("+")) for name in self.views]

    @cached_property
    def breakdowns(self) -> dict[str, pd.Categorical]:
        """For each way to divide the subjects, each one's level, with the small ones pooled."""
        names = dict.fromkeys([*self.subgroups, self.site] if self.site else self.subgroups)
        patterns = pd.Series(self.patterns)
        found = {BY_PATTERN: pd.Categorical(patterns, patterns.value_counts().index)}
        found |= {name: levels(self.columns[name]) for name in names}
        return {name: with_rare_pooled(each, self.people, self.target.class_numbers) for name, each in found.items()}

    def with_design(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """This task's `predictions`, with each row's `person`, and its `group` and `site` if there are any."""
        people = np.unique(self.people, return_inverse=True)[1]  # numbers are quicker to group by
        design = pd.DataFrame({"person": people}, self.subjects)
        if self.groups is not None:
            design["group"] = self.groups
        if self.site:
            design["site"] = levels(self.columns[self.site]).to_numpy(str)
        return predictions.join(design, "subject_id")

    def pattern_counts(self, patterns: np.ndarray) -> pd.DataFrame:
        """The size of each class, for each value of `patterns`."""
        return self._class_counts({name: patterns == name for name in np.unique(patterns)}, "has exactly")

    def view_counts(self) -> pd.DataFrame:
        """The size of each class in each view."""
        return self._class_counts(self.views, "view")

    def _class_counts(self, parts: Mapping[str, np.ndarray], heading: str) -> pd.DataFrame:
        return pd.DataFrame(
            {heading: name, "subjects": len(np.unique(self.people[rows]))}
            | self.target.rows(rows).counts_beside_total(self.people[rows])
            for name, rows in parts.items()
        )
