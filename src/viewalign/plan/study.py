"""The plan: all that must be known of a study before its jobs can be listed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from viewalign.config.loading import load_config
from viewalign.config.schema import Config
from viewalign.core.errors import InputError, listing, within
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.imaging.recipe import AtlasSource
from viewalign.orchestration.paths import FEATURES, RECORDS_MARK, TOP_LEVEL
from viewalign.plan.cohort import CohortPlan, plan_cohort
from viewalign.plan.external import SUFFIX, ExternalPlan, plan_external
from viewalign.plan.methods import MethodPlan, plan_methods
from viewalign.plan.protocol import Protocol
from viewalign.plan.spectral import SpectralPlan, plan_spectral
from viewalign.plan.tasks import TaskPlan, plan_task
from viewalign.readers.covariates import covariate_features, read_column

MOST_VALUES = 30_000_000
FEWEST_TO_SUSPECT_A_COPY = 20


@dataclass(frozen=True)
class Plan:
    config: Config
    cohort: CohortPlan
    tasks: dict[str, TaskPlan]
    methods: dict[str, MethodPlan]
    columns: dict[str, pd.Series]  # of the subjects table, for the report: the covariates and the subgroups
    covariates: Features | None  # for the control
    spectral: SpectralPlan | None
    external: ExternalPlan | None

    @property
    def cohorts(self) -> dict[str, CohortPlan]:
        """By the suffix that their modalities' names take in results."""
        return {"": self.cohort} | ({SUFFIX: self.external.cohort} if self.external else {})

    @property
    def atlases(self) -> dict[str, AtlasSource]:
        """For each modality whose features are places in the brain."""
        return {name: images.recipe.atlas for name, images in self.cohort.images.items()}

    @property
    def notes(self) -> list[Note]:
        parts: list[Any] = [self.cohort, *self.tasks.values(), *self.methods.values(), self.spectral, self.external]
        used = [label for task in self.config.tasks.values() for label in task.positive + task.negative]
        return self.cohort.subjects.stray_labels(used) + [note for part in parts if part for note in part.notes]


def make_plan(path: str | Path, overrides: Mapping[str, Any] | None = None) -> Plan:
    """Read and validate a config and every input it names. Writes nothing, and fits nothing."""
    path = Path(path).absolute()
    config = load_config(path, overrides)
    _check_results_folder(config, path)
    cohort = plan_cohort(config.subjects, config.modalities, config, path)
    if np.prod(cohort.size) > MOST_VALUES:
        raise InputError(
            f"{path}: {cohort.size[0]} subjects x {cohort.size[1]} features is over the limit of {MOST_VALUES:,} "
            "values."
        )
    subjects = cohort.subjects
    columns = {name: read_column(subjects, name) for name in [*config.covariates, *config.subgroups]}
    covariates = covariate_features(subjects, config.covariates) if config.covariates else None
    protocol = Protocol(config, subjects)
    with within(path):
        tasks = {name: plan_task(name, config, subjects, cohort.has, protocol) for name in config.tasks}
        methods = plan_methods(config, tasks)
    for table in cohort.tables.values():
        for task in tasks.values():
            _refuse_copies_of_the_label(table.features, task, table.source.table)
    with within(f"{path}: spectral"):
        spectral = plan_spectral(config, cohort, tasks, protocol) if config.spectral else None
    with within(f"{path}: external"):
        external = plan_external(config, cohort, methods, path) if config.external else None
    return Plan(config, cohort, tasks, methods, columns, covariates, spectral, external)


def _check_results_folder(config: Config, path: Path) -> None:
    """A run overwrites files in its results folder, so nothing that it reads may lie there."""
    results = config.results.resolve()
    if results.exists() and not results.is_dir():
        raise InputError(f"{path}: results: {results} is a file, not a folder.")
    is_ours = (results / RECORDS_MARK).exists() or (results / FEATURES).parent.exists()
    if not is_ours and (taken := sorted(name for name in TOP_LEVEL if (results / name).exists())):
        raise InputError(
            f"{path}: {results} already has {listing(taken)}, which no run wrote. Set `results:` to another folder."
        )
    for source in (path, *_paths(config.model_dump(exclude={"results"}))):
        if source.resolve().is_relative_to(results):
            raise InputError(
                f"{path}: {source} is inside the results folder, where a run could overwrite it. "
                "Move it, or give `results:` a folder of its own."
            )


def _paths(settings: Any) -> Iterator[Path]:
    if isinstance(settings, Path):
        yield settings
    elif isinstance(settings, dict):
        for value in settings.values():
            yield from _paths(value)


def _refuse_copies_of_the_label(features: Features, task: TaskPlan, path: Path) -> None:
    by_class = pd.DataFrame(features.rows(task.subjects), columns=features.names).groupby(task.y)
    low, high, count = by_class.min(), by_class.max(), by_class.count()
    enough = (count.sum() >= FEWEST_TO_SUSPECT_A_COPY) & (count.min() >= FEWEST_TO_SUSPECT_A_COPY / 4)
    for column in low.columns[enough & (low == high).all() & (low.loc[0] != low.loc[1])]:
        raise InputError(
            f"{path}, column {column!r}: one value for every case and another for every control, so this is "
            "the diagnosis in another form. Leave it out with `exclude:`."
        )
