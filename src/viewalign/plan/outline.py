"""What the report needs of the plan."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from viewalign.core.frames import GivenFrame
from viewalign.imaging.installed import image_tool_versions
from viewalign.imaging.volume import IMAGE_SUFFIXES
from viewalign.models.own import OwnEstimator
from viewalign.models.registry import CONTROLS
from viewalign.plan.overview import modality_counts
from viewalign.plan.study import Plan
from viewalign.report.outline import MethodOutline, Outline

REPORTED_PACKAGES = ("viewalign", "numpy", "scipy", "scikit-learn", "pandas", "numba", "nibabel")


def outline(plan: Plan, more_packages: Sequence[str] = ()) -> Outline:
    """The study as it may be shared. The versions of `more_packages` are reported beside the usual ones."""
    settings = _shareable(plan.config.model_dump(exclude={"methods"}))
    settings["methods"] = list(plan.methods)
    settings["grids"] = _shareable({name: method.grid for name, method in plan.methods.items()})
    if plan.spectral:
        settings["spectral"] = _shareable(plan.spectral.settings.model_dump())
    if plan.config.evaluation.splits or plan.config.evaluation.leave_one_group_out:
        del settings["evaluation"]["folds"], settings["evaluation"]["repeats"]
    else:
        repeats = {name: len(task.splits) for name, task in plan.tasks.items()}
        settings["evaluation"]["repeats"] = (
            repeats if len(set(repeats.values())) > 1 else max(repeats.values(), default=0)
        )
    methods = {}
    for name, method in plan.methods.items():
        if method.tasks:
            fitted = method.estimator.estimator if isinstance(method.estimator, OwnEstimator) else method.estimator
            transductive = getattr(fitted, "transductive", False)
            methods[name] = MethodOutline(
                method.description,
                transductive,
                method.complete_cases_only,
                is_control=name in CONTROLS,
                is_own=isinstance(method.estimator, OwnEstimator),
            )
    packages = [*REPORTED_PACKAGES, *more_packages]
    return Outline(
        simulated=any(cohort.subjects.simulated for cohort in plan.cohorts.values()),
        n_subjects=plan.cohort.people.who.nunique(),
        modalities=modality_counts(plan),
        methods=methods,
        recipes=plan.cohort.recipes,
        unselected=plan.cohort.subjects.table.unselected,
        display_names=plan.display_names,
        notes=list(dict.fromkeys(note.text for note in plan.notes)),
        settings=settings,
        versions={"Python": platform.python_version()}
        | {name: version(name) for name in packages}
        | image_tool_versions(plan.cohort.recipes),
    )


def _shareable(settings: Any) -> Any:
    """Files go by their names alone, as a folder can give away a person or a site.

    IDs go by their count. So do the values of `where`, which may be record numbers.
    """
    if isinstance(settings, dict):
        return {key: _counted(key, value) for key, value in settings.items()}
    if isinstance(settings, list | tuple):
        return [_shareable(item) for item in settings]
    if isinstance(settings, Path | GivenFrame):
        return settings.name
    if isinstance(settings, str) and settings.endswith(IMAGE_SUFFIXES):
        return Path(settings).name
    return settings if isinstance(settings, str | int | float | None) else str(settings)


def _counted(key: str, value: Any) -> Any:
    if key in ("exclude_subjects", "accept_subjects") and isinstance(value, list):
        return len(value)
    if key == "where" and isinstance(value, dict) and all(isinstance(values, list) for values in value.values()):
        return {column: f"{len(values)} values" for column, values in value.items()}
    return _shareable(value)
