"""One task's subjects, views and folds."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from viewalign.config.schema import Config
from viewalign.core.errors import InputError, listing
from viewalign.core.folds import Split
from viewalign.core.notes import Note
from viewalign.core.views import View, find_views, view_name
from viewalign.plan.protocol import Protocol, check_training_sets
from viewalign.readers.subjects import Subjects

MOST_SUBJECTS = 10_000


@dataclass(frozen=True)
class TaskPlan:
    """Arrays have one entry for each of the task's subjects, and row numbers refer to them."""

    subjects: np.ndarray
    y: np.ndarray
    has: dict[str, np.ndarray]  # a modality: who has it
    views: dict[View, np.ndarray]  # a view: its members' row numbers
    splits: dict[int, Split]  # by repeat
    left_out: dict[str, int]  # a reason: how many of the cohort it keeps out of this task
    notes: list[Note]

    @property
    def patterns(self) -> np.ndarray:
        """Each subject's modalities, named as a view is."""
        names = np.array(list(self.has))
        return np.array([view_name(tuple(names[row])) for row in np.column_stack(list(self.has.values()))])


def plan_task(
    name: str, config: Config, subjects: Subjects, has: Mapping[str, np.ndarray], protocol: Protocol
) -> TaskPlan:
    positive = subjects.labelled(config.tasks[name].positive, name)
    negative = subjects.labelled(config.tasks[name].negative, name)
    if (positive & negative).any():
        both = listing(np.unique(subjects.labels[positive & negative]))
        raise InputError(f"task {name!r} has {both} as both positive and negative.")
    labelled = positive | negative
    if labelled.sum() > MOST_SUBJECTS:
        raise InputError(f"task {name!r} has {labelled.sum()} subjects, and the limit is {MOST_SUBJECTS}.")
    views = _views(name, config, {modality: mask & labelled for modality, mask in has.items()})
    rows = np.unique(np.concatenate(list(views.values())))
    reasons = {
        "no diagnosis": subjects.labels == "",
        "a diagnosis outside this task": ~labelled,
        "no modality": ~np.any(list(has.values()), axis=0),
        "in no view": ~np.isin(np.arange(len(labelled)), rows),
    }
    reason = np.select(list(reasons.values()), list(reasons), "")
    y = positive[rows].astype(int)
    task = TaskPlan(
        subjects.ids[rows],
        y,
        {modality: mask[rows] for modality, mask in has.items()},
        {view: np.searchsorted(rows, members) for view, members in views.items()},
        protocol.splits(name, subjects.ids[rows], y),
        {text: count for text, count in Counter(reason.tolist()).items() if text},
        [
            Note(f"{name}: {len(ids)} subjects are left out ({text}).", ids.tolist())
            for text in ("no modality", "in no view")
            if len(ids := subjects.ids[reason == text])
        ],
    )
    check_training_sets(name, y, task.splits)
    task.notes.extend(_weaknesses(name, task))
    return task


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


def _weaknesses(name: str, task: TaskPlan) -> list[Note]:
    notes = [
        Note(f"{name}: everyone in the view {view_name(view)} is of one class, so having it gives the class away.")
        for view, members in task.views.items()
        if np.ptp(task.y[members]) == 0
    ]
    notes += [
        Note(f"{name}: {modality} ({mask.sum()} subjects) is in no view, so hypergraph methods do not use it.")
        for modality, mask in task.has.items()
        if not any(modality in view for view in task.views)
    ]
    lopsided = sum(np.ptp(task.y[split.folds == fold]) == 0 for split in task.splits.values() for fold in split.numbers)
    if lopsided:
        notes.append(Note(f"{name}: {lopsided} folds hold one class, and are left out of the mean AUC and BAC."))
    return notes
