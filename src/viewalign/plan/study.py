"""The plan: all that must be known of a study before its work can be listed."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from viewalign.config.schema import Config
from viewalign.config.tasks import TwoClassTask
from viewalign.core.defaults import EXTERNAL_SUFFIX, STORED_METHOD
from viewalign.core.errors import InputError, listing, suggestion, within
from viewalign.core.features import Features
from viewalign.core.limits import MOST_VALUES
from viewalign.core.notes import Note
from viewalign.plan.added_value import RefitPlan, plan_refits
from viewalign.plan.cohort import CohortPlan, adjusting_columns, plan_cohort
from viewalign.plan.described import Described, plan_described
from viewalign.plan.leaks import (
    check_codes,
    check_kept_column,
    refuse_outcome_as_adjuster,
    refuse_outcome_as_feature,
)
from viewalign.plan.methods import MethodPlan, plan_methods
from viewalign.plan.origin import Origin
from viewalign.plan.protocol import Protocol
from viewalign.plan.sites import site_columns
from viewalign.plan.tasks import TaskPlan, plan_task
from viewalign.readers.columns import column_features, other_columns
from viewalign.readers.display_names import read_display_names
from viewalign.readers.subjects import Subjects

# These take longer to import than most studies take to check, so each is imported where a study has its part.
if TYPE_CHECKING:
    from viewalign.imaging.gather import Failure
    from viewalign.plan.external import ExternalPlan
    from viewalign.plan.spectral import SpectralPlan


@dataclass(frozen=True)
class Plan:
    """A study whose inputs have all been read and checked.

    Attributes
    ----------
    controls : for each control that sees columns of the subjects table, what it sees in each task.
    refits : for each task that has any, those that measure added values.
    display_names : what the report calls features and variables, where that is not their own name.
    own_notes : those that belong to no part of the plan.
    """

    config: Config
    cohort: CohortPlan
    tasks: dict[str, TaskPlan]
    methods: dict[str, MethodPlan]
    controls: dict[str, dict[str, Features]]
    refits: dict[str, RefitPlan]
    display_names: dict[str, str]
    own_notes: list[Note]
    spectral: SpectralPlan | None
    external: ExternalPlan | None

    @property
    def cohorts(self) -> dict[str, CohortPlan]:
        """By the suffix that their modalities' names take in results."""
        return {"": self.cohort, EXTERNAL_SUFFIX: self.external.cohort} if self.external else {"": self.cohort}

    @property
    def file_faults(self) -> list[Failure]:
        """The images whose header or sidecar already shows that they cannot be used."""
        return [
            fault
            for suffix, cohort in self.cohorts.items()
            for name, images in cohort.images.items()
            for fault in images.file_faults(name + suffix)
        ]

    @property
    def notes(self) -> list[Note]:
        """All that the user should know about their data, short of an error."""
        used = [label for task in self.config.tasks.values() for label in task.labels]
        notes = self.cohort.subjects.stray_labels(used) + self.cohort.notes + self.own_notes
        notes += [note for task in self.tasks.values() for note in task.notes]
        if self.spectral:
            notes += self.spectral.notes
        if self.external:
            notes += self.external.notes
        return notes


def plan_study(config: Config, origin: Origin) -> Plan:
    """Read and validate every input that the config names. Writes nothing, and fits nothing."""
    cohort = plan_cohort(config.subjects, config.modalities, config, origin)
    if np.prod(cohort.size) > MOST_VALUES:
        raise InputError(
            f"{origin.name}: {cohort.size[0]} subjects x {cohort.size[1]} features is over the limit of "
            f"{MOST_VALUES:,} values."
        )
    subjects, protocol = cohort.subjects, Protocol(config, cohort)
    with within(origin.name):
        _check_baseline(config, subjects)
    described = plan_described(config, cohort)
    with within(origin.name):
        subjects.require_labels(config.adjust_on, "adjust_on")
        tasks = {name: _checked_task(name, config, cohort, described, protocol) for name in config.tasks}
        controls = _controls(config, subjects, described.columns)
        methods, notes = plan_methods(config, tasks, controls, cohort.size[1], origin.folder)
    has_zones = STORED_METHOD in methods and any(isinstance(each, TwoClassTask) for each in config.tasks.values())
    if "thresholds" in config.model_fields_set and not has_zones:
        notes.append(Note(f"`thresholds` has no effect: it is for {STORED_METHOD}, in a task of two classes."))
    refits = {}
    for name, task in tasks.items():
        for table in cohort.tables.values():
            notes += check_codes(table, name, task.sample)
        outcome, given = config.tasks[name].columns, [*config.covariates, *config.baseline_columns]
        if own := other_columns(subjects, outcome, other_columns(subjects, outcome, given)):
            notes.append(Note(f"{name}: {listing(own)} is its outcome, and so is no covariate in this task."))
        if config.added_value and (STORED_METHOD in methods or config.baseline):
            covariates = config.baseline_columns if config.baseline else config.covariates
            if found := plan_refits(task, other_columns(subjects, covariates, outcome), config, cohort, protocol):
                refits[name] = found
    spectral, external = None, None
    if config.spectral:
        from viewalign.plan.spectral import plan_spectral

        with within(f"{origin.name}: spectral"):
            spectral = plan_spectral(config, cohort, tasks, protocol)
    if config.external:
        from viewalign.plan.external import plan_external

        with within(f"{origin.name}: external"):
            external = plan_external(config, cohort, tasks, methods, origin)
    with within(f"{origin.name}: report.display_names"):
        names = _display_names(config, cohort, described)
    return Plan(config, cohort, tasks, methods, controls, refits, names, protocol.notes + notes, spectral, external)


def _check_baseline(config: Config, subjects: Subjects) -> None:
    for name in config.baseline_columns:
        if not subjects.table.has(name):
            hint = suggestion(name, [*config.modalities, *subjects.table.cells.columns])
            raise InputError(f"baseline: {name!r} is neither a modality nor a column of the subjects table. {hint}")


def _display_names(config: Config, cohort: CohortPlan, described: Described) -> dict[str, str]:
    if config.report.display_names is None:
        return {}
    features = chain(*(each.feature_names for each in cohort.modalities.values()))
    outcomes = chain(*(task.columns for task in config.tasks.values()))
    return read_display_names(config.report.display_names, [*features, *described.columns, *outcomes])


def _checked_task(name: str, config: Config, cohort: CohortPlan, described: Described, protocol: Protocol) -> TaskPlan:
    outcome = config.tasks[name].columns
    with within(f"task {name!r}"):
        refuse_outcome_as_adjuster(outcome, cohort.subjects, adjusting_columns(config))
    task = plan_task(name, config, cohort, described, protocol)
    with within(f"task {name!r}"):
        refuse_outcome_as_feature(outcome, task.sample.subjects, task.sample.target, cohort.features)
    for column in config.harmonize.keep if config.harmonize else ():
        check_kept_column(column, cohort.subjects, task.sample)
    return task


def _controls(config: Config, subjects: Subjects, columns: pd.DataFrame) -> dict[str, dict[str, Features]]:
    controls = {}
    if config.covariates:
        by_task = {
            name: other_columns(subjects, config.covariates, task.columns) for name, task in config.tasks.items()
        }
        controls["covariates"] = {name: column_features(subjects, names) for name, names in by_task.items() if names}
    for site in site_columns(config)[:1]:
        controls["site"] = dict.fromkeys(config.tasks, Features.from_frame(pd.get_dummies(columns[site])))
    return controls
