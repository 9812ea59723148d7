"""The subjects of one task, and the tables that describe them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.target import Target
from viewalign.core.views import View, view_name
from viewalign.evaluation.results import FEWEST_SHOWN, CohortSummary

MOST_LEVELS_OF_A_NUMBER = 10
UNKNOWN = "(unknown)"


@dataclass(frozen=True)
class Sample:
    """Who is in a task. Arrays have one entry for each of its subjects, and row numbers refer to them.

    Attributes
    ----------
    subjects, target : their IDs and their outcome.
    has : for each modality, a mask of who has it.
    views : by name, each one's members, as row numbers.
    left_out : a reason, and how many of the cohort it keeps out of this task.
    columns : those of the subjects table that describe them, each as floats or text.
    subgroups : the names of the columns by which results are broken down.
    """

    subjects: np.ndarray
    target: Target
    has: dict[str, np.ndarray]
    views: dict[str, np.ndarray]
    left_out: dict[str, int]
    columns: pd.DataFrame
    subgroups: list[str]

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
        """For each way to divide the subjects, each one's level."""
        return {"availability pattern": self.patterns} | {name: levels(self.columns[name]) for name in self.subgroups}

    def pattern_counts(self, patterns: np.ndarray) -> pd.DataFrame:
        """The size of each class, for each value of `patterns`."""
        return self._class_counts({name: patterns == name for name in np.unique(patterns)}, "has exactly")

    def view_counts(self) -> pd.DataFrame:
        """The size of each class in each view."""
        return self._class_counts(self.views, "view")

    def summary(self) -> CohortSummary:
        """All that the report says of them."""
        description = pd.DataFrame(self._description(), columns=["", *self.target.classes])
        patterns = self.pattern_counts(_without_rare(self.patterns))
        return CohortSummary(self.target.counts, self.left_out, description, patterns, self.view_counts())

    def _class_counts(self, parts: Mapping[str, np.ndarray], heading: str) -> pd.DataFrame:
        targets = {name: self.target.rows(members) for name, members in parts.items()}
        return pd.DataFrame({heading: name, "subjects": len(part)} | part.counts for name, part in targets.items())

    def _description(self) -> Iterator[tuple[str, ...]]:
        classes = self.target.classes.values()

        def counted(name: str, mask: np.ndarray) -> tuple[str, ...]:
            return name, *(f"{mask[rows].sum()} ({mask[rows].mean():.0%})" for rows in classes)

        yield "subjects", *(str(rows.sum()) for rows in classes)
        for name, values in self.columns.items():
            if values.dtype == float:
                yield name, *(_mean_and_sd(values[rows].dropna()) for rows in classes)
                if values.isna().any():
                    yield counted(f"{name}: {UNKNOWN}", values.isna().to_numpy())
            else:
                shown = _without_rare(levels(values))
                for level in np.unique(shown):
                    yield counted(f"{name}: {level}", shown == level)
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


def _mean_and_sd(values: pd.Series) -> str:
    return f"{values.mean():.4g} ± {values.std():.3g}" if len(values) >= FEWEST_SHOWN else "too few"


def _without_rare(names: np.ndarray) -> np.ndarray:
    _, level, counts = np.unique(names, return_inverse=True, return_counts=True)
    return np.where(counts[level] >= FEWEST_SHOWN, names, "(rarer ones)")
