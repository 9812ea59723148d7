"""The plan of an external validation."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from viewalign.config.schema import Config
from viewalign.core.cohort import Cohort
from viewalign.core.defaults import STORED_METHOD
from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.core.target import TimeToEvent
from viewalign.evaluation.identical import identical_rows
from viewalign.plan.cohort import CohortPlan, plan_cohort
from viewalign.plan.origin import Origin
from viewalign.plan.people import BIDS_SESSION
from viewalign.plan.tasks import TaskPlan
from viewalign.prediction.inputs import conformed
from viewalign.prediction.validation import ValidationJob
from viewalign.readers.identifiers import loose_id
from viewalign.readers.outcomes import read_outcome


@dataclass(frozen=True)
class ExternalPlan:
    """The second `cohort`, one of the `validations` for each task that it can serve, and `notes` for the user."""

    cohort: CohortPlan
    validations: list[ValidationJob]
    notes: list[Note]


def plan_external(
    config: Config, main: CohortPlan, tasks: Mapping[str, TaskPlan], methods: Collection[str], origin: Origin
) -> ExternalPlan:
    """For a study of the `main` cohort that has these `tasks` and `methods`."""
    assert config.external
    if STORED_METHOD not in methods:
        raise InputError("the frozen model is vahl_plus, so that must be among the methods.")
    for name in config.external.modalities:
        if name not in main.modalities:
            raise InputError(f"the main cohort has no modality {name!r}. {suggestion(name, main.modalities)}")
    cohort = plan_cohort(config.external.subjects, config.external.modalities, config, origin, main)
    for name, modality in cohort.modalities.items():
        names = np.array(modality.feature_names)
        conformed(Features(names[:0], names, np.empty((0, len(names)))), main.modalities[name].feature_names, name)
    _refuse_shared_subjects(main, cohort)

    measured = cohort.measured
    validations = []
    notes = [Note(f"external cohort, {note.text}", note.subjects) for note in cohort.notes]
    if config.harmonize:
        known = np.isin(cohort.adjusters["sites"].names, main.adjusters["sites"].names)
        unseen = ~(cohort.adjusters["sites"].values[:, known] == 1).any(axis=1) & measured
        if unseen.any():
            notes.append(Note(f"{unseen.sum()} external subjects are of no training site, and are not harmonised."))
    for name, task in config.tasks.items():
        if not tasks[name].may_be_stored:
            continue
        lacking = [column for column in task.columns if not cohort.subjects.table.has(column)]
        if lacking:
            notes.append(Note(f"{name}: the external cohort has no {listing(lacking)}, so it is not validated there."))
            continue
        outcome, training = read_outcome(name, task, cohort.subjects), tasks[name].sample
        rows = outcome.known & measured
        subjects, target = cohort.subjects.ids[rows], outcome.target.rows(rows)
        if isinstance(target, TimeToEvent) and isinstance(training.target, TimeToEvent):
            target = replace(target, horizons=training.target.horizons)
        if target.scarcest()[0] and target.varies:
            people, modalities = cohort.people.of(subjects), list(cohort.modalities)
            validations.append(
                ValidationJob(
                    name, modalities, subjects, people, target, cohort.adjusters, training.subjects, training.target
                )
            )
        else:
            lack = "one of its classes" if not task.columns else "subjects whose outcomes differ"
            notes.append(Note(f"{name}: the external cohort lacks {lack}, so it is not validated there."))
    if not validations:
        wanted = [column for task in config.tasks.values() for column in task.columns]
        labels = sorted(set(cohort.subjects.labels) - {""})
        raise InputError(
            "no task has its outcome here: all of its classes, or values that differ."
            + (f" The tasks need the columns {listing(wanted)}." if wanted else "")
            + (f" The labels are {listing(labels)}." if labels else "")
        )
    return ExternalPlan(cohort, validations, notes)


def _refuse_shared_subjects(main: CohortPlan, external: CohortPlan) -> None:
    """By the tests that find one person's rows within a cohort."""
    known = _names(main)
    both = [name for key, name in _names(external).items() if key in known]
    if both:
        both = list(dict.fromkeys(both))
        raise InputError(f"{listing(both)} are in both cohorts. If they are different people, give them different IDs.")
    ours = {name: features for name, features in main.features.items() if name in external.tables}
    if not ours:
        return
    theirs = {
        name: conformed(external.features[name], features.names.tolist(), name) for name, features in ours.items()
    }
    first, second = Cohort(main.subjects.ids).with_features(ours), Cohort(external.subjects.ids).with_features(theirs)
    who = identical_rows({name: np.vstack([first.modalities[name], second.modalities[name]]) for name in ours})
    trained = dict(zip(who.tolist(), main.subjects.ids.tolist(), strict=False))
    for subject, person in zip(external.subjects.ids.tolist(), who[len(first.subjects) :].tolist(), strict=True):
        if person in trained:
            raise InputError(
                f"{subject!r} has the very values of {trained[person]!r}, so one person is in both cohorts."
            )


def _names(cohort: CohortPlan) -> dict[tuple[str, str], str]:
    """Each row's ID and each person's name, under a key that their other spellings share."""
    table, column = cohort.subjects.table, cohort.people.column
    ids = cohort.subjects.ids.tolist()
    people = table.categories(column).tolist() if column else [BIDS_SESSION.sub(r"\1", text) for text in ids]
    names = {("row", loose_id(text)): text for text in ids}
    return names | {("person", loose_id(text)): text for text in people if text}
