"""The subjects of one task, and the tables that describe them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.disclosure import HIDDEN, POOLED, has_small_cell, pooled, singles_out
from viewalign.core.target import CATEGORICAL, Target, TimeToEvent
from viewalign.core.views import View, view_name
from viewalign.evaluation.results import CohortSummary

MOST_LEVELS_OF_A_NUMBER = 10
UNKNOWN = "(unknown)"


@dataclass(frozen=True)
class Sample:
    """Who is in a task. Arrays have one entry for each of its rows, and row numbers refer to them.

    Attributes
    ----------
    subjects, people, groups, target : their IDs, who they are, their `evaluation.group` if any, and their outcome.
    has : for each modality, a mask of who has it.
    views : by name, each one's members, as row numbers.
    left_out : a reason, and how many people of the cohort it keeps out of this task.
    columns : those of the subjects table that describe them, each as floats or text.
    subgroups, site : the names of the columns by which results are broken down, and of that of the sites.
    """

    subjects: np.ndarray
    people: np.ndarray
    groups: np.ndarray | None
    target: Target
    has: dict[str, np.ndarray]
    views: dict[str, np.ndarray]
    left_out: dict[str, int]
    columns: pd.DataFrame
    subgroups: list[str]
    site: str | None

    @property
    def patterns(self) -> np.ndarray:
        """Each subject's modalities, named as a view is."""
        names = np.array(list(self.has))
        return np.array([view_name(tuple(names[row])) for row in np.column_stack(list(self.has.values()))])

    @property
    def view_modalities(self) -> list[View]:
        """The modalities of each view."""
        return [tuple(name.split("+")) for name in self.views]

    @property
    def breakdowns(self) -> dict[str, np.ndarray]:
        """For each way to divide the subjects, each one's level, with the small ones pooled."""
        names = dict.fromkeys([*self.subgroups, self.site] if self.site else self.subgroups)
        found = {"availability pattern": self.patterns} | {name: levels(self.columns[name]) for name in names}
        return {name: self._pooled(values) for name, values in found.items()}

    def with_design(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """This task's `predictions`, with each row's `person`, and its `group` and `site` if there are any."""
        design = pd.DataFrame({"person": self.people}, self.subjects)
        if self.groups is not None:
            design["group"] = self.groups
        if self.site:
            design["site"] = levels(self.columns[self.site])
        return predictions.join(design, "subject_id")

    def pattern_counts(self, patterns: np.ndarray) -> pd.DataFrame:
        """The size of each class, for each value of `patterns`."""
        return self._class_counts({name: patterns == name for name in np.unique(patterns)}, "has exactly")

    def view_counts(self) -> pd.DataFrame:
        """The size of each class in each view."""
        return self._class_counts(self.views, "view")

    def summary(self) -> CohortSummary:
        """All that the report may say of them."""
        description = pd.DataFrame(self._description(), columns=["", *self.target.classes])
        views, classes = self.view_counts(), list(self.target.counts_beside_total(self.people))
        small = [self._has_small_cell(np.isin(range(len(self.target)), rows)) for rows in self.views.values()]
        views[classes] = views[classes].astype(str).mask(pd.Series(small), HIDDEN, axis=0)
        return CohortSummary(
            people=len(np.unique(self.people)),
            rows=len(self.people),
            left_out=self.left_out,
            description=description,
            patterns=self.pattern_counts(self._pooled(self.patterns)),
            views=views,
        )

    def _pooled(self, names: np.ndarray) -> np.ndarray:
        return pooled(names, self.people, self.target.class_numbers)

    def _has_small_cell(self, mask: np.ndarray) -> bool:
        return has_small_cell(mask, self.people, self.target.class_numbers)

    def _class_counts(self, parts: Mapping[str, np.ndarray], heading: str) -> pd.DataFrame:
        return pd.DataFrame(
            {heading: name, "subjects": len(np.unique(self.people[rows]))}
            | self.target.rows(rows).counts_beside_total(self.people[rows])
            for name, rows in parts.items()
        )

    def _description(self) -> Iterator[tuple[str, ...]]:
        """A person counts once in each class that they have a row in."""
        sizes = self.target.counts(self.people)

        def counted(name: str, mask: np.ndarray) -> tuple[str, ...]:
            if self._has_small_cell(mask):
                return name, *(HIDDEN for _ in sizes)
            counts = self.target.rows(mask).counts(self.people[mask])
            return name, *(
                f"{counts[each]} ({counts[each] / size:.0%})" if size else "0" for each, size in sizes.items()
            )

        yield "subjects", *map(str, sizes.values())
        if self.target.kind not in CATEGORICAL:
            name, values = (
                "follow-up" if isinstance(self.target, TimeToEvent) else "target",
                pd.Series(self.target.values),
            )
            yield name, *(_mean_and_sd(values[rows], self.people[rows]) for rows in self.target.classes.values())
        for name, values in self.columns.items():
            if values.dtype == float:
                yield name, *(_mean_and_sd(values[rows], self.people[rows]) for rows in self.target.classes.values())
                if values.isna().any():
                    yield counted(f"{name}: {UNKNOWN}", values.isna().to_numpy())
                continue
            shown = self._pooled(levels(values))
            if np.all(shown == POOLED):
                yield name, *(HIDDEN for _ in sizes)
            else:
                yield from (counted(f"{name}: {level}", shown == level) for level in np.unique(shown))
        for name, mask in self.has.items():
            yield counted(f"has {name}", mask)


def levels(values: pd.Series) -> np.ndarray:
    """Each subject's level of a column. A number with many values is cut into thirds."""
    if values.dtype != float:
        return values.fillna(UNKNOWN).to_numpy(str)
    if values.nunique() <= MOST_LEVELS_OF_A_NUMBER:
        return np.where(values.isna(), UNKNOWN, values.map("{:g}".format))
    low, high = (float(f"{cut:.3g}") for cut in values.quantile([1 / 3, 2 / 3]))
    return np.select(
        [values <= low, values <= high, values > high],
        [f"up to {low:g}", f"{low:g} to {high:g}", f"over {high:g}"],
        UNKNOWN,
    )


def _mean_and_sd(values: pd.Series, people: np.ndarray) -> str:
    by_person = values.groupby(people).mean().dropna()
    if by_person.empty or singles_out(values.to_numpy(), people):
        return HIDDEN
    return f"{by_person.mean():.4g} ± {by_person.std():.3g}"
