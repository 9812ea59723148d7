"""What the report needs of the plan."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from viewalign.imaging.volume import IMAGE_SUFFIXES
from viewalign.models.registry import METHODS
from viewalign.report.outline import MethodOutline, Outline, TaskOutline
from viewalign.study.overview import modality_counts, pattern_counts, view_counts
from viewalign.study.plan import Plan

REPORTED_PACKAGES = ("viewalign", "snakemake", "numpy", "scipy", "scikit-learn", "pandas", "numba")


def outline(plan: Plan) -> Outline:
    settings = _shareable(plan.config.model_dump())
    settings["methods"] = list(plan.methods)
    settings["grids"] = {name: method.grid for name, method in plan.methods.items()}
    if plan.spectral:
        settings["spectral"] = _shareable(plan.spectral.settings.model_dump())
    if plan.config.evaluation.splits:
        del settings["evaluation"]["folds"], settings["evaluation"]["repeats"]
    return Outline(
        simulated=plan.subjects.simulated,
        n_subjects=len(plan.subjects.ids),
        modalities=modality_counts(plan).to_dict("list"),
        tasks={
            name: TaskOutline(task.left_out, pattern_counts(task).to_dict("list"), view_counts(task).to_dict("list"))
            for name, task in plan.tasks.items()
        },
        methods={
            name: MethodOutline(METHODS[name].description, method.estimator.transductive)
            for name, method in plan.methods.items()
        },
        atlases=plan.atlases,
        notes=[note.text for note in plan.notes],
        settings=settings,
        versions={"Python": platform.python_version()} | {name: version(name) for name in REPORTED_PACKAGES},
    )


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
