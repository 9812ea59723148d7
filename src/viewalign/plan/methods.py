"""From the config's methods and grids to estimators."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from viewalign.config.loading import explain
from viewalign.config.methods import OwnMethod
from viewalign.config.schema import Config
from viewalign.core.errors import InputError, suggestion, within
from viewalign.core.notes import Note
from viewalign.core.target import Target
from viewalign.models.registry import CONTROLS, METHODS, SETTING_TYPES, Entry
from viewalign.plan.confounders import check_overlap
from viewalign.plan.protocol import check_training_sets
from viewalign.plan.tasks import TaskPlan

if TYPE_CHECKING:
    from viewalign.models.base import Method
    from viewalign.models.own import OwnEstimator

LINEAR_RIVALS = ("logistic", "ridge", "cox")
COLUMN_EXAMPLES = {"covariates": "covariates: [age, sex]", "site": "subjects: {site: centre}"}


@dataclass(frozen=True)
class MethodPlan:
    """A method of this study.

    Attributes
    ----------
    source, settings : a built-in method and the config's settings for it, or the user's own estimator and none.
    grid, description : as in `Entry`.
    tasks : those that it applies to.
    """

    source: Entry | OwnEstimator
    settings: dict[str, Any]
    grid: dict[str, list[Any]]
    description: str
    tasks: list[str] = field(default_factory=list)

    @property
    def estimator(self) -> Method:
        """Ready to be fitted."""
        return self.source.estimator.configured(**self.settings) if isinstance(self.source, Entry) else self.source

    @property
    def complete_cases_only(self) -> bool:
        """Whether it trains on and scores only those who have every modality."""
        return self.source.complete_cases_only


def plan_methods(
    config: Config, tasks: Mapping[str, TaskPlan], controls: Mapping[str, Collection[str]], features: int, folder: Path
) -> tuple[dict[str, MethodPlan], list[Note]]:
    """The methods to run, the primary one first and the controls last; and notes on those that a task leaves out.

    `controls` are those whose columns the study has, each with its tasks. `features` is the cohort's number of them.
    A user's module may lie in `folder`.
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
    quiet = [name for name in LINEAR_RIVALS if name not in named]  # where one cannot serve, another stands in
    primary, notes = next(iter(plans)), []
    for task_name, task in tasks.items():
        target = task.sample.target
        unfit = [name for name, plan in plans.items() if not plan.source.can_serve(target)]
        if primary in unfit:
            raise InputError(
                f"methods: the primary method, {primary}, cannot predict {target.phrase}, as task {task_name!r} needs. "
                f"Put one of these first: {_able(target, features)}."
            )
        if told := [name for name in unfit if name not in quiet]:
            verbs = "is left out, as it" if len(told) == 1 else "are left out, as they"
            notes.append(Note(f"{task_name}: {', '.join(told)} {verbs} cannot predict {target.phrase}."))
        for name, plan in plans.items():
            if name in unfit or task_name not in controls.get(name, tasks):
                continue
            try:
                _check_size(plan, task_name, target, features)
                _check_complete_cases(plan, task_name, task)
                plan.tasks.append(task_name)
            except InputError as error:
                if name in named or name not in METHODS or name == primary:
                    advice = f" These would serve: {_able(target, features)}." if isinstance(error, _TooLarge) else ""
                    raise InputError(f"methods: {name}: {error}{advice}") from None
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
    return MethodPlan(METHODS[name], shared, _grid(name, config), METHODS[name].description)


def _own(entry: OwnMethod, folder: Path, seed: int) -> MethodPlan:
    from viewalign.plan.own_methods import own_estimator  # scikit-learn is slow to import

    method = own_estimator(entry, folder, seed)
    return MethodPlan(method, {}, entry.grid, method.description)


class _TooLarge(InputError):
    """A task is over a method's size limit."""


def _able(target: Target, features: int) -> str:
    fitting = [name for name, entry in METHODS.items() if not entry.exceeded_limit(len(target), features)]
    return ", ".join(name for name in fitting if METHODS[name].can_serve(target) and name not in CONTROLS)


def _check_size(plan: MethodPlan, name: str, target: Target, features: int) -> None:
    if isinstance(plan.source, Entry) and (limit := plan.source.exceeded_limit(len(target), features)):
        raise _TooLarge(
            f"task {name!r} has {len(target):,} subjects and {features:,} features, and its limit is {limit}."
        )


def _check_complete_cases(plan: MethodPlan, name: str, task: TaskPlan) -> None:
    target, covered = task.sample.target, np.all(list(task.sample.has.values()), axis=0)
    if plan.complete_cases_only and not covered.all():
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
