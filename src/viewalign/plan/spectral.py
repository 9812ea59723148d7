"""The plan of the spectral analysis."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.config.schema import Config
from viewalign.config.spectral import Spectral
from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.features import Features
from viewalign.core.folds import Split
from viewalign.core.notes import Note
from viewalign.orchestration.fingerprint import digest
from viewalign.plan.cohort import CohortPlan
from viewalign.plan.protocol import Protocol, check_training_sets
from viewalign.plan.tasks import TaskPlan
from viewalign.readers.cells import name_key
from viewalign.readers.connectomes import read_connectomes
from viewalign.readers.numbers import read_numbers
from viewalign.readers.subjects import Subjects

MOST_SUBJECTS = 2000  # the matrices are dense, and each of many embeddings is optimised
FEWEST_SUPPLEMENTARY = 5
FEWEST_PER_FOLD = 3
SAME_THING = 0.999


@dataclass(frozen=True)
class Target:
    """A task's classes or a continuous column, for those who have it and the primary view."""

    name: str
    classify: bool
    subjects: np.ndarray
    y: np.ndarray
    splits: dict[int, Split]


@dataclass(frozen=True)
class SpectralPlan:
    settings: Spectral
    connectomes: str | None  # their fingerprint
    targets: list[Target]
    notes: list[Note]


def plan_spectral(
    config: Config,
    cohort: CohortPlan,
    tasks: Mapping[str, TaskPlan],
    protocol: Protocol,
) -> SpectralPlan:
    settings, modalities = config.spectral, cohort.modalities
    assert settings
    used = [name for name in (settings.primary, settings.secondary, settings.supplementary) if isinstance(name, str)]
    for name in used:
        if name not in modalities:
            raise InputError(f"unknown modality {name!r}. {suggestion(name, modalities)}")
    if len(set(used)) < len(used):
        raise InputError("primary, secondary and supplementary must be different modalities.")
    everyone, n_features = modalities[settings.primary].subjects, len(modalities[settings.primary].feature_names)
    if len(everyone) > MOST_SUBJECTS:
        raise InputError(f"{len(everyone)} subjects have {settings.primary}, and the limit is {MOST_SUBJECTS}.")

    fingerprint = None
    notes: list[Note] = []
    if isinstance(settings.secondary, str):
        secondary, width = modalities[settings.secondary].subjects, len(modalities[settings.secondary].feature_names)
    else:
        connectomes, notes = read_connectomes(settings.secondary.matrices, cohort.subjects)
        secondary, width, fingerprint = connectomes.subjects, connectomes.matrices.shape[1], digest(connectomes)
    shared = np.isin(everyone, secondary).sum()
    if shared < len(everyone):
        notes.append(
            Note(f"R-GEP: {len(everyone) - shared} subjects lack the secondary view, and count as average in it.")
        )
    if (
        settings.supplementary
        and (count := np.isin(everyone, modalities[settings.supplementary].subjects).sum()) < FEWEST_SUPPLEMENTARY
    ):
        raise InputError(
            f"{count} subjects have both {settings.primary} and {settings.supplementary}; {FEWEST_SUPPLEMENTARY} "
            "are needed."
        )
    sizes = {
        "p": _within(settings, "p", len(everyone), n_features, "primary", notes),
        "r": _within(settings, "r", shared, width, "secondary", notes),
    }

    targets = [_classes(name, task, everyone) for name, task in tasks.items()]
    if settings.target:
        targets.append(_continuous(settings.target, config, cohort.subjects, everyone, protocol))
        _refuse_input_as_target(
            targets[-1], {name: table.features for name, table in cohort.tables.items() if name in used}
        )
    if not targets:
        raise InputError("needs a task or a `target`.")
    return SpectralPlan(settings.model_copy(update=sizes), fingerprint, targets, notes)


def _within(settings: Spectral, key: str, n_subjects: int, width: int, view: str, notes: list[Note]) -> list[int]:
    """Default sizes that are too large are dropped; the user's own are an error."""
    wanted, most = getattr(settings, key), min(n_subjects - 1, width)
    possible = [size for size in wanted if size <= most]
    cause = f"the {view} view has {n_subjects} subjects and {width} features or regions, so {key} is at most {most}"
    if len(possible) < len(wanted):
        if key in settings.model_fields_set or not possible:
            raise InputError(f"{key} = {max(wanted)} is too large: {cause}.")
        notes.append(Note(f"R-GEP: only {key} = {', '.join(map(str, possible))} is tried: {cause}."))
    return possible


def _classes(name: str, task: TaskPlan, everyone: np.ndarray) -> Target:
    kept = np.isin(task.subjects, everyone)
    splits = {repeat: split.among(kept) for repeat, split in task.splits.items()}
    check_training_sets(name, task.y[kept], splits, "subjects with the primary view")
    return Target(name, True, task.subjects[kept], task.y[kept], splits)


def _continuous(name: str, config: Config, subjects: Subjects, everyone: np.ndarray, protocol: Protocol) -> Target:
    column, evaluation = subjects.table.column(name), config.evaluation
    if column in map(subjects.table.column, config.regress_out):
        raise InputError(f"the target {column!r} is also an input, under regress_out.")
    if column in config.tasks:
        raise InputError(f"the target {column!r} has the same name as a task.")
    values = read_numbers(subjects.table, [column])[0][column].set_axis(subjects.ids)[everyone].dropna()
    ids = values.index.to_numpy(str)
    fewest = max(FEWEST_PER_FOLD * (2 if evaluation.splits else evaluation.folds), 2 * evaluation.inner_folds)
    if len(values) < fewest or values.nunique() < 3:
        raise InputError(
            f"the target {column!r} has {values.nunique()} different values in {len(values)} subjects; "
            f"these folds need 3 values and {fewest} subjects."
        )
    return Target(column, False, ids, values.to_numpy(), protocol.splits(column, ids, values.to_numpy()))


def _refuse_input_as_target(target: Target, inputs: Mapping[str, Features]) -> None:
    """Found by name, also within a ratio, or by its values under any other name."""
    for modality, features in inputs.items():
        frame = pd.DataFrame(features.rows(target.subjects), columns=features.names)
        comparable = frame.loc[:, (frame.count() >= 10) & (frame.nunique() > 1)]
        alike = comparable.corrwith(pd.Series(target.y), method="spearman").abs() > SAME_THING
        same = [name for name in frame if name_key(target.name) in name_key(name).split("/") or alike.get(name)]
        if same:
            raise InputError(
                f"the target {target.name!r} is also an input, as {listing(same)} of {modality}, so it would "
                "predict itself."
            )
