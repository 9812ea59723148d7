"""The plan of an external validation."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from viewalign.config.schema import Config
from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.plan.cohort import CohortPlan, plan_cohort
from viewalign.prediction.inputs import conformed
from viewalign.readers.identifiers import loose_id
from viewalign.readers.table import value_key
from viewalign.readers.tabular import DISTINCT_VALUES_OF_ONE_PERSON

SUFFIX = "+external"  # on its modalities' names; no modality's own name has a plus


@dataclass(frozen=True)
class ExternalPlan:
    cohort: CohortPlan
    tasks: dict[str, tuple[np.ndarray, np.ndarray]]  # each one's subjects and y
    notes: list[Note]


def plan_external(config: Config, main: CohortPlan, methods: Mapping[str, object], path: Path) -> ExternalPlan:
    assert config.external
    if "vahl_plus" not in methods:
        raise InputError("the frozen model is vahl_plus, so that must be among the methods.")
    for name in config.external.modalities:
        if name not in main.modalities:
            raise InputError(f"the main cohort has no modality {name!r}. {suggestion(name, main.modalities)}")
    cohort = plan_cohort(config.external.subjects, config.external.modalities, config, path)
    _refuse_shared_subjects(main, cohort)
    for name, modality in cohort.modalities.items():
        names = np.array(modality.feature_names)
        conformed(Features(names[:0], names, np.empty((0, len(names)))), main.modalities[name].feature_names, name)

    labels, measured = (
        np.array([value_key(label) for label in cohort.subjects.labels]),
        np.any(list(cohort.has.values()), axis=0),
    )
    tasks, notes = {}, [Note(f"external cohort, {note.text}", note.subjects) for note in cohort.notes]
    for name, task in config.tasks.items():
        positive, negative = (
            np.isin(labels, [value_key(label) for label in side]) & measured for side in (task.positive, task.negative)
        )
        if positive.any() and negative.any():
            tasks[name] = cohort.subjects.ids[positive | negative], positive[positive | negative].astype(int)
        else:
            notes.append(Note(f"{name}: the external cohort lacks one of its classes, so it is not validated there."))
    if not tasks:
        raise InputError(
            f"no task has both of its classes here. The labels are {listing(sorted(set(cohort.subjects.labels)))}."
        )
    return ExternalPlan(cohort, tasks, notes)


def _refuse_shared_subjects(main: CohortPlan, external: CohortPlan) -> None:
    known = {loose_id(subject) for subject in main.subjects.ids}
    if both := [subject for subject in external.subjects.ids if loose_id(subject) in known]:
        raise InputError(f"{listing(both)} are in both cohorts. If they are different people, give them different IDs.")
    for name in external.tables.keys() & main.tables.keys():
        ours, theirs = main.tables[name].features, external.tables[name].features
        rows = {row.tobytes(): subject for subject, row in zip(ours.subjects.tolist(), ours.values, strict=True)}
        for subject, row in zip(
            theirs.subjects.tolist(), conformed(theirs, ours.names.tolist(), name).values, strict=True
        ):
            if row.tobytes() in rows and len(np.unique(row)) >= DISTINCT_VALUES_OF_ONE_PERSON:
                raise InputError(
                    f"{subject!r} has the very same {name} as {rows[row.tobytes()]!r}, so one person is in both "
                    "cohorts."
                )
