"""The plan: all that must be known of a study before its jobs can be listed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from viewalign.cohort.covariates import covariate_features, read_column
from viewalign.cohort.features import Features
from viewalign.cohort.notes import Note
from viewalign.cohort.subjects import Subjects
from viewalign.cohort.tabular import read_modality
from viewalign.config.loading import load_config
from viewalign.config.schema import Config
from viewalign.config.tables import TableModality
from viewalign.errors import InputError, within
from viewalign.imaging.recipe import AtlasSource
from viewalign.study.fingerprint import digest
from viewalign.study.images import ImagePlan, plan_images
from viewalign.study.methods import MethodPlan, plan_methods
from viewalign.study.protocol import Protocol
from viewalign.study.spectral import SpectralPlan, plan_spectral
from viewalign.study.tasks import TaskPlan, plan_task

FEWEST_TO_SUSPECT_A_COPY = 20


@dataclass(frozen=True)
class TablePlan:
    subjects: np.ndarray
    n_features: int
    fingerprint: str  # of the contents, whatever the files' names and dates
    notes: list[Note]


@dataclass(frozen=True)
class Plan:
    config: Config
    subjects: Subjects
    tables: dict[str, TablePlan]
    images: dict[str, ImagePlan]
    tasks: dict[str, TaskPlan]
    methods: dict[str, MethodPlan]
    columns: dict[str, pd.Series]  # of the subjects table, for the report: the covariates and the subgroups
    covariates: Features | None  # for the control
    nuisance: Features | None  # to regress out
    spectral: SpectralPlan | None = None

    def nuisance_of(self, subjects: np.ndarray) -> np.ndarray | None:
        return self.nuisance.rows(subjects) if self.nuisance else None

    @property
    def atlases(self) -> dict[str, AtlasSource]:
        """For each modality whose features are places in the brain."""
        return {name: images.recipe.atlas for name, images in self.images.items()}

    @property
    def modalities(self) -> dict[str, TablePlan | ImagePlan]:
        """In the config's order."""
        return {name: self.tables.get(name) or self.images[name] for name in self.config.modalities}

    @property
    def notes(self) -> list[Note]:
        parts: list[Any] = [*self.modalities.values(), *self.tasks.values(), *self.methods.values(), self.spectral]
        return [note for part in parts if part for note in part.notes]


def make_plan(path: str | Path, overrides: Mapping[str, Any] | None = None) -> Plan:
    """Read and validate a config and every input it names. Writes nothing, and fits nothing."""
    path = Path(path).absolute()
    config = load_config(path, overrides)
    _check_results_folder(config, path)
    subjects = Subjects.read(config.subjects)
    sources = {name: source for name, source in config.modalities.items() if isinstance(source, TableModality)}
    read = {name: read_modality(name, source, subjects) for name, source in sources.items()}
    tables = {
        name: TablePlan(features.subjects, len(features.names), digest(features), notes)
        for name, (features, notes) in read.items()
    }
    columns = {name: read_column(subjects, name) for name in [*config.covariates, *config.subgroups]}
    covariates, nuisance = (
        covariate_features(subjects, names) if names else None for names in (config.covariates, config.regress_out)
    )
    plan = Plan(config, subjects, tables, plan_images(config, subjects, path), {}, {}, columns, covariates, nuisance)
    has = {name: np.isin(subjects.ids, modality.subjects) for name, modality in plan.modalities.items()}
    protocol = Protocol(config, subjects)
    with within(path):
        tasks = {name: plan_task(name, config, subjects, has, protocol) for name in config.tasks}
        methods = plan_methods(config, tasks)
    for name, (features, _) in read.items():
        for task in tasks.values():
            _refuse_copies_of_the_label(features, task, sources[name].table)
    sizes = {name: (modality.subjects, modality.n_features) for name, modality in plan.modalities.items()}
    values = {name: features for name, (features, _) in read.items()}
    with within(f"{path}: spectral"):
        spectral = plan_spectral(config, subjects, sizes, values, tasks, protocol) if config.spectral else None
    return replace(plan, tasks=tasks, methods=methods, spectral=spectral)


def _check_results_folder(config: Config, path: Path) -> None:
    """A run overwrites files in its results folder, so nothing that it reads may lie there."""
    results = config.results.resolve()
    if results.exists() and not results.is_dir():
        raise InputError(f"{path}: results: {results} is a file, not a folder.")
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
