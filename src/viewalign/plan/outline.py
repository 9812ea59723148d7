"""What the report needs of the plan."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from viewalign.imaging.volume import IMAGE_SUFFIXES
from viewalign.models.registry import METHODS
from viewalign.plan.overview import modality_counts, pattern_counts, view_counts
from viewalign.plan.study import Plan
from viewalign.plan.tasks import TaskPlan
from viewalign.readers.covariates import subgroups
from viewalign.report.outline import FEWEST_SHOWN, MethodOutline, Outline, TaskOutline

REPORTED_PACKAGES = ("viewalign", "snakemake", "numpy", "scipy", "scikit-learn", "pandas", "numba", "nibabel")


def outline(plan: Plan) -> Outline:
    settings = _shareable(plan.config.model_dump())
    settings["methods"] = list(plan.methods)
    settings["grids"] = {name: method.grid for name, method in plan.methods.items()}
    if plan.spectral:
        settings["spectral"] = _shareable(plan.spectral.settings.model_dump())
    if plan.config.evaluation.splits or plan.config.evaluation.leave_one_group_out:
        del settings["evaluation"]["folds"], settings["evaluation"]["repeats"]
    return Outline(
        simulated=any(cohort.subjects.simulated for cohort in plan.cohorts.values()),
        n_subjects=len(plan.cohort.subjects.ids),
        modalities=modality_counts(plan).to_dict("list"),
        tasks={name: _task(plan, task) for name, task in plan.tasks.items()},
        methods={
            name: MethodOutline(
                METHODS[name].description, method.estimator.transductive, method.estimator.complete_cases_only
            )
            for name, method in plan.methods.items()
            if method.tasks
        },
        atlases=plan.atlases,
        notes=[note.text for note in plan.notes],
        settings=settings,
        versions={"Python": platform.python_version()} | {name: version(name) for name in REPORTED_PACKAGES},
    )


def _task(plan: Plan, task: TaskPlan) -> TaskOutline:
    columns = {name: values[task.subjects] for name, values in plan.columns.items()}
    breakdowns = {"availability pattern": task.patterns} | {
        name: subgroups(columns[name]) for name in plan.config.subgroups
    }
    description = pd.DataFrame(_described(task, columns), columns=["", "positive", "negative"])
    patterns = pattern_counts(task, _without_rare(task.patterns))
    return TaskOutline(
        task.left_out,
        description.to_dict("list"),
        patterns.to_dict("list"),
        view_counts(task).to_dict("list"),
        task.subjects,
        breakdowns,
    )


def _described(task: TaskPlan, columns: dict[str, pd.Series]) -> Iterator[tuple[str, ...]]:
    classes = task.y == 1, task.y == 0

    def counted(name: str, mask: np.ndarray) -> tuple[str, ...]:
        return name, *(f"{mask[rows].sum()} ({mask[rows].mean():.0%})" for rows in classes)

    yield "subjects", *(str(rows.sum()) for rows in classes)
    for name, values in columns.items():
        if values.dtype == float:
            known = [values[rows].dropna() for rows in classes]
            yield (
                name,
                *(
                    f"{part.mean():.4g} ± {part.std():.3g}" if len(part) >= FEWEST_SHOWN else "too few"
                    for part in known
                ),
            )
            if values.isna().any():
                yield counted(f"{name}: (unknown)", values.isna().to_numpy())
        else:
            levels = _without_rare(subgroups(values))
            yield from (counted(f"{name}: {level}", levels == level) for level in np.unique(levels))
    yield from (counted(f"has {name}", mask) for name, mask in task.has.items())


def _without_rare(levels: np.ndarray) -> np.ndarray:
    _, level, counts = np.unique(levels, return_inverse=True, return_counts=True)
    return np.where(counts[level] >= FEWEST_SHOWN, levels, "(rarer ones)")


def _shareable(settings: Any) -> Any:
    """Files go by their names alone, as a folder can give away a person or a site, and IDs by their count."""
    if isinstance(settings, dict):
        return {
            key: len(value) if key in ("exclude_subjects", "accept_subjects") else _shareable(value)
            for key, value in settings.items()
        }
    if isinstance(settings, list):
        return [Path(item).name if str(item).endswith(IMAGE_SUFFIXES) else item for item in settings]
    return settings.name if isinstance(settings, Path) else settings
