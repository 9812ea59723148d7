"""One task's subjects, views and folds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from viewalign.config.schema import Config
from viewalign.config.tasks import TwoClassTask
from viewalign.core.cohort import Cohort
from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.errors import InputError
from viewalign.core.folds import Split
from viewalign.core.limits import MOST_SUBJECTS
from viewalign.core.notes import Note
from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.core.views import View, find_views, view_name
from viewalign.evaluation.sample import Sample
from viewalign.plan.cohort import CohortPlan
from viewalign.plan.confounders import adjustment_notes, check_overlap, task_cohort
from viewalign.plan.described import Described
from viewalign.plan.exclusions import exclusions
from viewalign.plan.horizons import check_horizons, with_horizons
from viewalign.plan.protocol import Protocol, check_training_sets
from viewalign.plan.sites import site_columns
from viewalign.readers.outcomes import read_outcome

# For each kind: what is said of a view, and of some folds, in which the outcome does not vary.
UNVARYING = {
    TwoClasses.kind: ("is of one class, so having it gives the class away", "hold one class", "AUC"),
    Classes.kind: ("is of one class, so having it gives the class away", "hold one class", "AUC"),
    Numeric.kind: ("has one value, so having it gives the value away", "hold one value", "correlation"),
    TimeToEvent.kind: ("has one outcome, so nothing can be learnt from it", "have no pair to compare", "C"),
}


@dataclass(frozen=True)
class TaskPlan:
    """Who is in a task (`sample`), those subjects as a `cohort`, its `splits` by repeat, and `notes` for the user."""

    sample: Sample
    cohort: Cohort
    splits: dict[int, Split]
    notes: list[Note]

    @property
    def may_be_stored(self) -> bool:
        """Whether it gets a model file. One would describe the people of a very small class."""
        return not _is_too_small_to_store(self.sample)

    @property
    def first_split(self) -> Split:
        """That of the first repeat."""
        return self.splits[min(self.splits)]


def plan_task(name: str, config: Config, cohort: CohortPlan, described: Described, protocol: Protocol) -> TaskPlan:
    """The task called `name`."""
    subjects, has = cohort.subjects, cohort.has
    subjects.require_labels(config.tasks[name].labels, f"task {name!r}")
    outcome = read_outcome(name, config.tasks[name], subjects)
    if outcome.known.sum() > MOST_SUBJECTS:
        raise InputError(f"task {name!r} has {outcome.known.sum():,} subjects, and the limit is {MOST_SUBJECTS:,}.")
    views = _views(name, config, {modality: mask & outcome.known for modality, mask in has.items()})
    rows = np.unique(np.concatenate(list(views.values())))
    unmeasured = {
        "no modality": ~cohort.measured,
        "in no view": ~np.isin(np.arange(len(subjects.ids)), rows),
    }
    reasons = outcome.left_out | unmeasured
    reason = np.select(list(reasons.values()), list(reasons), "")
    target = outcome.target.rows(rows)
    if isinstance(target, TimeToEvent):
        target = with_horizons(target)
    if config.adjust_on:
        target = replace(target, reference=subjects.labelled(config.adjust_on)[rows])
    members = task_cohort(subjects.ids[rows], config, cohort, protocol)
    site, task = next(iter(site_columns(config)), None), config.tasks[name]
    sites = described.columns[site] if site else None
    class_names = {each: each for each in target.classes}
    if isinstance(task, TwoClassTask):
        class_names = {"positive": "/".join(task.positive), "negative": "/".join(task.negative)}
    if isinstance(target, TimeToEvent):
        class_names["event"] = "with the event"
    sample = Sample(
        subjects=members.subjects,
        people=cohort.people.of(members.subjects),
        groups=members.groups,
        target=target,
        has={modality: mask[rows] for modality, mask in has.items()},
        views={view_name(view): np.searchsorted(rows, inside) for view, inside in views.items()},
        exclusions=exclusions(reason, cohort.people.who.to_numpy(), subjects.labels, sites),
        class_names=class_names,
        outcome=task.columns,
        columns=described.columns.iloc[rows].reset_index(drop=True),
        described_features=described.features,
        subgroups=config.subgroups,
        site=site,
    )
    splits = protocol.splits(name, sample.subjects, target)
    check_training_sets(name, target, splits)
    if isinstance(target, TimeToEvent):
        check_horizons(name, target, sample.people)
    check_overlap(name, members, target, splits)
    notes = adjustment_notes(name, members, target, splits)
    for text in unmeasured:
        ids = subjects.ids[reason == text].tolist()
        if ids:
            notes.append(Note(f"{name}: {len(ids)} subjects are left out ({text}).", ids))
    return TaskPlan(sample, members, splits, notes + _weaknesses(name, sample, splits))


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


def _is_too_small_to_store(sample: Sample) -> bool:
    return sample.target.scarcest(sample.people)[0] < FEWEST_SHOWN


def _weaknesses(name: str, sample: Sample, splits: Mapping[int, Split]) -> list[Note]:
    of_a_view, of_folds, metric = UNVARYING[sample.target.kind]
    notes = [
        Note(f"{name}: everyone in the view {view} {of_a_view}.")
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
        notes.append(Note(f"{name}: {lopsided} folds {of_folds}, and are left out of the mean {metric}."))
    if _is_too_small_to_store(sample):
        count, of = sample.target.scarcest(sample.people)
        notes.append(Note(f"{name}: there is no model file, as it would describe the {count} people {of}."))
    return notes
