"""One task's subjects, views and folds."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.config.schema import Config
from viewalign.core.errors import InputError
from viewalign.core.folds import Split
from viewalign.core.notes import Note
from viewalign.core.views import View, find_views, view_name
from viewalign.evaluation.sample import Sample
from viewalign.plan.cohort import CohortPlan
from viewalign.plan.protocol import Protocol, check_training_sets
from viewalign.readers.outcomes import read_outcome

MOST_SUBJECTS = 10_000


@dataclass(frozen=True)
class TaskPlan:
    """Who is in a task (`sample`), its `splits` by repeat, and `notes` for the user."""

    sample: Sample
    splits: dict[int, Split]
    notes: list[Note]

    @property
    def first_split(self) -> Split:
        """That of the first repeat."""
        return self.splits[min(self.splits)]


def plan_task(name: str, config: Config, cohort: CohortPlan, columns: pd.DataFrame, protocol: Protocol) -> TaskPlan:
    """The task called `name`. `columns` are those of the subjects table that the report describes."""
    subjects, has = cohort.subjects, cohort.has
    subjects.require_labels(config.tasks[name].labels, f"task {name!r}")
    outcome = read_outcome(name, config.tasks[name], subjects)
    if outcome.known.sum() > MOST_SUBJECTS:
        raise InputError(f"task {name!r} has {outcome.known.sum()} subjects, and the limit is {MOST_SUBJECTS}.")
    views = _views(name, config, {modality: mask & outcome.known for modality, mask in has.items()})
    rows = np.unique(np.concatenate(list(views.values())))
    unmeasured = {
        "no modality": ~np.any(list(has.values()), axis=0),
        "in no view": ~np.isin(np.arange(len(subjects.ids)), rows),
    }
    reasons = outcome.left_out | unmeasured
    reason = np.select(list(reasons.values()), list(reasons), "")
    sample = Sample(
        subjects=subjects.ids[rows],
        target=outcome.target.rows(rows),
        has={modality: mask[rows] for modality, mask in has.items()},
        views={view_name(view): np.searchsorted(rows, members) for view, members in views.items()},
        left_out=dict(Counter(reason[reason != ""].tolist())),
        columns=columns.iloc[rows].reset_index(drop=True),
        subgroups=config.subgroups,
    )
    splits = protocol.splits(name, sample.subjects, sample.target)
    check_training_sets(name, sample.target, splits)
    notes = []
    for text in unmeasured:
        ids = subjects.ids[reason == text].tolist()
        if ids:
            notes.append(Note(f"{name}: {len(ids)} subjects are left out ({text}).", ids))
    return TaskPlan(sample, splits, notes + _weaknesses(name, sample, splits))


def _views(name: str, config: Config, has: Mapping[str, np.ndarray]) -> dict[View, np.ndarray]:
    listed = None if isinstance(config.views, str) else config.views
    views = find_views(has, config.min_view_size, listed)
    for view in listed or ():
        if set(view) not in map(set, views):
            size = np.all([has[modality] for modality in view], axis=0).sum()
            raise InputError(
                f"task {name!r} has {size} subjects in the view {view_name(tuple(view))}, "
                f"fewer than min_view_size ({config.min_view_size})."
            )
    if not views:
        largest = max(mask.sum() for mask in has.values())
        raise InputError(
            f"task {name!r} has at most {largest} subjects with any one modality, "
            f"fewer than min_view_size ({config.min_view_size})."
        )
    return views


def _weaknesses(name: str, sample: Sample, splits: Mapping[int, Split]) -> list[Note]:
    notes = [
        Note(f"{name}: everyone in the view {view} is of one class, so having it gives the class away.")
        for view, members in sample.views.items()
        if not sample.target.rows(members).varies
    ]
    notes += [
        Note(f"{name}: {modality} ({mask.sum()} subjects) is in no view, so hypergraph methods do not use it.")
        for modality, mask in sample.has.items()
        if not any(modality in view for view in sample.view_modalities)
    ]
    folds = [sample.target.rows(split.folds == fold) for split in splits.values() for fold in split.numbers]
    lopsided = sum(not fold.varies for fold in folds)
    if lopsided:
        notes.append(Note(f"{name}: {lopsided} folds hold one class, and are left out of the mean AUC and BAC."))
    return notes
