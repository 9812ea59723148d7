"""The plan of the spectral analysis."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.config.schema import Config
from viewalign.config.spectral import Spectral
from viewalign.core.digests import digest
from viewalign.core.errors import InputError, suggestion
from viewalign.core.notes import Note
from viewalign.core.target import Numeric, Target
from viewalign.plan.cohort import CohortPlan, adjusting_columns
from viewalign.plan.leaks import refuse_outcome_as_adjuster, refuse_outcome_as_feature
from viewalign.plan.protocol import Protocol, check_training_sets
from viewalign.plan.tasks import TaskPlan
from viewalign.readers.connectomes import read_connectomes
from viewalign.readers.jobs import ConnectomeFiles
from viewalign.readers.outcomes import outcome_numbers
from viewalign.spectral.embedding_job import EmbeddingJob
from viewalign.spectral.readout import ReadoutJob, SpectralTarget
from viewalign.spectral.summary import TABLES, SpectralSummaryJob

MOST_SUBJECTS = 2000  # the matrices are dense, and each of many embeddings is optimised
FEWEST_SUPPLEMENTARY = 5
FEWEST_PER_FOLD = 3


@dataclass(frozen=True)
class SpectralPlan:
    """The `settings`, less any default sizes that the data cannot have; the jobs; and `notes` for the user."""

    settings: Spectral
    embeddings: list[EmbeddingJob]
    readouts: list[ReadoutJob]
    summary: SpectralSummaryJob
    notes: list[Note]


def plan_spectral(
    config: Config, cohort: CohortPlan, tasks: Mapping[str, TaskPlan], protocol: Protocol
) -> SpectralPlan:
    """For a config that has a `spectral` section."""
    settings = config.spectral
    assert settings
    used = [name for name in (settings.primary, settings.secondary, settings.supplementary) if isinstance(name, str)]
    _check_modalities(settings, used, cohort)
    everyone = cohort.modalities[settings.primary].subjects

    notes: list[Note] = []
    secondary: str | ConnectomeFiles
    if isinstance(settings.secondary, str):
        secondary = settings.secondary
        have_secondary, width = cohort.modalities[secondary].subjects, cohort.widths[secondary]
    else:
        connectomes, notes = read_connectomes(settings.secondary.matrices, cohort.subjects, settings.secondary.variable)
        secondary = ConnectomeFiles(
            settings.secondary.matrices, settings.secondary.variable, config.subjects, digest(connectomes)
        )
        have_secondary, width = connectomes.subjects, connectomes.matrices.shape[1]
    shared = np.isin(everyone, have_secondary).sum()
    if shared < len(everyone):
        lacking = len(everyone) - shared
        notes.append(Note(f"R-GEP: {lacking} subjects lack the secondary input, and count as average in it."))
    sizes = {
        "p": _possible_sizes(settings, "p", len(everyone), cohort.widths[settings.primary], "primary", notes),
        "r": _possible_sizes(settings, "r", shared, width, "secondary", notes),
    }
    settings = settings.model_copy(update=sizes)

    readouts = []
    for name, task in tasks.items():
        if task.sample.target.kind in TABLES:
            readouts += _task_readouts(name, task, cohort, everyone)
        else:
            notes.append(Note(f"R-GEP leaves out {name}, as it cannot predict {task.sample.target.phrase}."))
    if settings.target:
        outcome = _numeric_target(settings.target, config, cohort, everyone)
        inputs = {name: table for name, table in cohort.features.items() if name in used}
        refuse_outcome_as_feature([outcome.name], outcome.subjects, outcome.target, inputs)
        splits = protocol.splits(outcome.name, outcome.subjects, outcome.target)
        readouts += [ReadoutJob(outcome, repeat, split) for repeat, split in splits.items()]
    if not readouts:
        raise InputError("needs a task of two classes or of a measurement, or a `target`.")

    outcomes = {job.outcome.name: job.outcome for job in readouts}
    atlas = cohort.images[settings.primary].recipe.drawable if settings.primary in cohort.images else None
    embeddings = EmbeddingJob.all_of(settings, secondary, config.seed, cohort.adjusters)
    summary = SpectralSummaryJob(list(outcomes.values()), settings.primary, atlas)
    return SpectralPlan(settings, embeddings, readouts, summary, notes)


def _check_modalities(settings: Spectral, used: list[str], cohort: CohortPlan) -> None:
    for name in used:
        if name not in cohort.modalities:
            raise InputError(f"unknown modality {name!r}. {suggestion(name, cohort.modalities)}")
    if len(set(used)) < len(used):
        raise InputError("primary, secondary and supplementary must be different modalities.")
    primary = cohort.has[settings.primary]
    if primary.sum() > MOST_SUBJECTS:
        raise InputError(f"{primary.sum()} subjects have {settings.primary}, and the limit is {MOST_SUBJECTS}.")
    if settings.supplementary:
        both = np.sum(primary & cohort.has[settings.supplementary])
        if both < FEWEST_SUPPLEMENTARY:
            raise InputError(
                f"{both} subjects have both {settings.primary} and {settings.supplementary}; {FEWEST_SUPPLEMENTARY} "
                "are needed."
            )


def _possible_sizes(
    settings: Spectral, key: str, n_subjects: int, width: int, role: str, notes: list[Note]
) -> list[int]:
    """Default sizes that are too large are dropped, with a note; the user's own are an error."""
    wanted, most = getattr(settings, key), min(n_subjects - 1, width)
    possible = [size for size in wanted if size <= most]
    cause = f"the {role} input has {n_subjects} subjects and {width} features or regions, so {key} is at most {most}"
    if len(possible) < len(wanted):
        if key in settings.model_fields_set or not possible:
            raise InputError(f"{key} = {max(wanted)} is too large: {cause}.")
        notes.append(Note(f"R-GEP: only {key} = {', '.join(map(str, possible))} is tried: {cause}."))
    return possible


def _task_readouts(name: str, task: TaskPlan, cohort: CohortPlan, everyone: np.ndarray) -> list[ReadoutJob]:
    kept = np.isin(task.sample.subjects, everyone)
    outcome = _outcome(name, task.sample.subjects[kept], task.sample.target.rows(kept), cohort)
    splits = {repeat: split.among(kept) for repeat, split in task.splits.items()}
    check_training_sets(name, outcome.target, splits, "subjects with the primary input")
    return [ReadoutJob(outcome, repeat, split) for repeat, split in splits.items()]


def _numeric_target(name: str, config: Config, cohort: CohortPlan, everyone: np.ndarray) -> SpectralTarget:
    subjects = cohort.subjects
    column, evaluation = subjects.table.column(name), config.evaluation
    refuse_outcome_as_adjuster([column], subjects, adjusting_columns(config))
    if column in config.tasks:
        raise InputError(f"the target {column!r} has the same name as a task.")
    values = pd.Series(outcome_numbers(subjects.table, column, np.isin(subjects.ids, everyone)), subjects.ids)[
        everyone
    ].dropna()
    fewest = max(FEWEST_PER_FOLD * (2 if evaluation.splits else evaluation.folds), 2 * evaluation.inner_folds)
    if len(values) < fewest or values.nunique() < 3:
        raise InputError(
            f"the target {column!r} has {values.nunique()} different values in {len(values)} subjects; "
            f"these folds need 3 values and {fewest} subjects."
        )
    return _outcome(column, values.index.to_numpy(str), Numeric(values.to_numpy()), cohort)


def _outcome(name: str, subjects: np.ndarray, target: Target, cohort: CohortPlan) -> SpectralTarget:
    return SpectralTarget(name, subjects, cohort.people.of(subjects), target, cohort.among(subjects).unwanted)
