"""The plan of an external validation."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from viewalign.config.schema import Config
from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.plan.cohort import CohortPlan, plan_cohort
from viewalign.plan.origin import Origin
from viewalign.prediction.inputs import conformed
from viewalign.prediction.validation import ValidationJob
from viewalign.readers.identifiers import loose_id
from viewalign.readers.outcomes import read_outcome
from viewalign.readers.tabular import DISTINCT_VALUES_OF_ONE_PERSON

SUFFIX = "+external"  # on its modalities' names; no modality's own name has a plus


@dataclass(frozen=True)
class ExternalPlan:
    """The second `cohort`, one of the `validations` for each task that it can serve, and `notes` for the user."""

    cohort: CohortPlan
    validations: list[ValidationJob]
    notes: list[Note]


def plan_external(config: Config, main: CohortPlan, methods: Collection[str], origin: Origin) -> ExternalPlan:
    """For a study of the `main` cohort that runs these `methods`."""
    assert config.external
    if "vahl_plus" not in methods:
        raise InputError("the frozen model is vahl_plus, so that must be among the methods.")
    for name in config.external.modalities:
        if name not in main.modalities:
            raise InputError(f"the main cohort has no modality {name!r}. {suggestion(name, main.modalities)}")
    cohort = plan_cohort(config.external.subjects, config.external.modalities, config, origin)
    _refuse_shared_subjects(main, cohort)
    for name, modality in cohort.modalities.items():
        names = np.array(modality.feature_names)
        conformed(Features(names[:0], names, np.empty((0, len(names)))), main.modalities[name].feature_names, name)

    measured = np.any(list(cohort.has.values()), axis=0)
    validations = []
    notes = [Note(f"external cohort, {note.text}", note.subjects) for note in cohort.notes]
    for name, task in config.tasks.items():
        outcome = read_outcome(name, task, cohort.subjects)
        rows = outcome.known & measured
        subjects, target = cohort.subjects.ids[rows], outcome.target.rows(rows)
        if target.smallest_class:
            validations.append(ValidationJob(name, list(cohort.modalities), subjects, target, cohort.confounders))
        else:
            notes.append(Note(f"{name}: the external cohort lacks one of its classes, so it is not validated there."))
    if not validations:
        raise InputError(
            f"no task has both of its classes here. The labels are {listing(sorted(set(cohort.subjects.labels)))}."
        )
    return ExternalPlan(cohort, validations, notes)


def _refuse_shared_subjects(main: CohortPlan, external: CohortPlan) -> None:
    known = {loose_id(subject) for subject in main.subjects.ids}
    both = [subject for subject in external.subjects.ids if loose_id(subject) in known]
    if both:
        raise InputError(f"{listing(both)} are in both cohorts. If they are different people, give them different IDs.")
    for name in external.tables.keys() & main.tables.keys():
        ours = main.tables[name].features
        theirs = conformed(external.tables[name].features, ours.names.tolist(), name)
        rows = {row.tobytes(): subject for subject, row in zip(ours.subjects.tolist(), ours.values, strict=True)}
        for subject, row in zip(theirs.subjects.tolist(), theirs.values, strict=True):
            if row.tobytes() in rows and len(np.unique(row)) >= DISTINCT_VALUES_OF_ONE_PERSON:
                raise InputError(
                    f"{subject!r} has the very same {name} as {rows[row.tobytes()]!r}, so one person is in both "
                    "cohorts."
                )
