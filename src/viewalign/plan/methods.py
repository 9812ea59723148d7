"""From the config's method names and grids to estimators."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from viewalign.config.loading import explain
from viewalign.config.schema import Config
from viewalign.core.errors import InputError, suggestion
from viewalign.core.notes import Note
from viewalign.models.base import Method
from viewalign.models.registry import CONTROLS, METHODS, SETTING_TYPES
from viewalign.plan.protocol import check_training_sets
from viewalign.plan.tasks import TaskPlan


@dataclass(frozen=True)
class MethodPlan:
    estimator: Method
    grid: dict[str, list[Any]]
    tasks: list[str]  # those that it applies to
    notes: list[Note]


def plan_methods(config: Config, tasks: Mapping[str, TaskPlan]) -> dict[str, MethodPlan]:
    """The methods to run: the primary one first, and the controls last."""
    everything = config.methods == ["all"]
    names = [name for name in METHODS if name not in CONTROLS] if everything else list(config.methods)
    for key, listed in (("methods", names), ("grids", config.grids)):
        for name in listed:
            if name not in METHODS:
                raise InputError(f"{key}: unknown method {name!r}. {suggestion(name, METHODS)}")
    if "covariates" in names and not config.covariates:
        raise InputError("methods: `covariates` needs columns. Add, for example, `covariates: [age, sex]`.")
    if config.controls:
        names += [name for name in CONTROLS if name not in names and (name != "covariates" or config.covariates)]
    grids = {name: _grid(name, config) for name in METHODS}
    shared = {"random_state": config.seed, "min_view_size": config.min_view_size, **config.hypergraph.model_dump()}
    plans = {name: MethodPlan(METHODS[name].estimator.configured(**shared), grids[name], [], []) for name in names}
    for name, plan in plans.items():
        for task_name, task in tasks.items():
            try:
                _check_applies(plan.estimator, task_name, task)
                plan.tasks.append(task_name)
            except InputError as error:
                if not everything:
                    raise InputError(f"methods: {name}: {error}") from None
                plan.notes.append(Note(f"{task_name}: {name} is left out, as too few subjects have every modality."))
    return plans


def _check_applies(estimator: Method, name: str, task: TaskPlan) -> None:
    covered = estimator.covers(task.has)
    if not covered.all():
        splits = {repeat: split.among(covered) for repeat, split in task.splits.items()}
        check_training_sets(name, task.y[covered], splits, "complete cases")


def _grid(method: str, config: Config) -> dict[str, list[Any]]:
    grid = METHODS[method].default_grid(len(config.modalities))
    settable = [setting for setting in grid if setting in SETTING_TYPES]
    for setting, values in config.grids.get(method, {}).items():
        if setting not in settable:
            hint = suggestion(setting, settable) if settable else "This method has none."
            raise InputError(f"grids.{method}: unknown setting {setting!r}. {hint}")
        try:
            grid[setting] = [TypeAdapter(SETTING_TYPES[setting]).validate_python(value) for value in values]
        except ValidationError as error:
            raise InputError(f"grids.{method}.{setting}: {explain(error)}") from None
    return grid
