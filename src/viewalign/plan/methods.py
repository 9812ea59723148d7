"""From the config's methods and grids to estimators."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from viewalign.config.loading import explain
from viewalign.config.methods import OwnMethod
from viewalign.config.schema import Config
from viewalign.core.errors import InputError, suggestion, within
from viewalign.core.notes import Note
from viewalign.models.base import Method
from viewalign.models.registry import CONTROLS, METHODS, SETTING_TYPES
from viewalign.plan.confounders import check_overlap
from viewalign.plan.own_methods import own_estimator
from viewalign.plan.protocol import check_training_sets
from viewalign.plan.tasks import TaskPlan

LINEAR_RIVALS = ("logistic", "ridge", "cox")
COLUMN_EXAMPLES = {"covariates": "covariates: [age, sex]", "site": "subjects: {site: centre}"}


@dataclass(frozen=True)
class MethodPlan:
    """A method's `estimator`, `grid` and `description`; and the `tasks` that it applies to."""

    estimator: Method
    grid: dict[str, list[Any]]
    description: str
    tasks: list[str] = field(default_factory=list)


def plan_methods(
    config: Config, tasks: Mapping[str, TaskPlan], controls: Mapping[str, Collection[str]], folder: Path
) -> tuple[dict[str, MethodPlan], list[Note]]:
    """The methods to run, the primary one first and the controls last; and notes on those that a task leaves out.

    `controls` are those whose columns the study has, each with its tasks. A user's module may lie in `folder`.
    """
    for name in config.grids:
        with within("grids"):
            _require_built_in(name)
        _grid(name, config)
    plans: dict[str, MethodPlan] = {}
    for entry in _entries(config, list(controls)):
        if isinstance(entry, OwnMethod):
            with within(f"methods: {entry.name}"):
                if entry.name.casefold() in {name.casefold() for name in (*METHODS, "all", *plans)}:
                    raise InputError("another method has this name. Choose a new one.")
                plans[entry.name] = _own(entry, folder, config.seed)
        else:
            with within("methods"):
                plans[entry] = _built_in(entry, config, list(controls))
    named = config.methods if "methods" in config.model_fields_set else []
    from_all = [name for name in METHODS if "all" in named and name not in named]
    quiet = [name for name in LINEAR_RIVALS if name not in named]  # where one cannot serve, another stands in
    primary, notes = next(iter(plans)), []
    for task_name, task in tasks.items():
        target = task.sample.target
        unfit = [name for name, plan in plans.items() if not plan.estimator.can_serve(target)]
        if primary in unfit:
            able = [
                name for name, entry in METHODS.items() if entry.estimator.can_serve(target) and name not in CONTROLS
            ]
            raise InputError(
                f"methods: the primary method, {primary}, cannot predict {target.phrase}, as task {task_name!r} needs. "
                f"Put one of these first: {', '.join(able)}."
            )
        if told := [name for name in unfit if name not in quiet]:
            verbs = "is left out, as it" if len(told) == 1 else "are left out, as they"
            notes.append(Note(f"{task_name}: {', '.join(told)} {verbs} cannot predict {target.phrase}."))
        for name, plan in plans.items():
            if name in unfit or task_name not in controls.get(name, tasks):
                continue
            try:
                _check_complete_cases(plan.estimator, task_name, task)
                plan.tasks.append(task_name)
            except InputError as error:
                if name not in from_all or name == primary:
                    raise InputError(f"methods: {name}: {error}") from None
                notes.append(Note(f"{name} is left out: {error}"))
        if task_name not in plans[primary].tasks:
            raise InputError(f"methods: {primary} has no columns but the outcome of task {task_name!r}.")
    return {name: plan for name, plan in plans.items() if plan.tasks or name not in quiet}, notes


def _entries(config: Config, controls: Sequence[str]) -> list[str | OwnMethod]:
    entries: list[str | OwnMethod] = []
    for entry in config.methods:
        if entry == "all":
            entries += [name for name in METHODS if name not in CONTROLS]
        else:
            entries.append(entry)
    if config.controls:
        entries += ["availability", *controls]
    return entries


def _require_built_in(name: str) -> None:
    if name not in METHODS:
        raise InputError(f"unknown method {name!r}. {suggestion(name, METHODS)}")


def _built_in(name: str, config: Config, controls: Sequence[str]) -> MethodPlan:
    _require_built_in(name)
    if name in COLUMN_EXAMPLES and name not in controls:
        raise InputError(f"`{name}` needs columns. Add, for example, `{COLUMN_EXAMPLES[name]}`.")
    shared = {"random_state": config.seed, "min_view_size": config.min_view_size, **config.hypergraph.model_dump()}
    shared |= config.thresholds.model_dump()
    return MethodPlan(METHODS[name].estimator.configured(**shared), _grid(name, config), METHODS[name].description)


def _own(entry: OwnMethod, folder: Path, seed: int) -> MethodPlan:
    method = own_estimator(entry, folder, seed)
    return MethodPlan(method, entry.grid, method.description)


def _check_complete_cases(estimator: Method, name: str, task: TaskPlan) -> None:
    target = task.sample.target
    covered = estimator.covers(task.sample.has)
    if not covered.all():
        splits = {repeat: split.among(covered) for repeat, split in task.splits.items()}
        check_training_sets(name, target.rows(covered), splits, "complete cases")
        check_overlap(name, task.cohort.rows(covered), target.rows(covered), splits)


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
