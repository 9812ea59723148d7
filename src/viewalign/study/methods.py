"""From the config's method names and grids to estimators."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from viewalign.config.loading import explain
from viewalign.config.schema import Config
from viewalign.errors import InputError, suggestion
from viewalign.models.base import Method
from viewalign.models.registry import METHODS, SETTING_TYPES


@dataclass(frozen=True)
class MethodPlan:
    estimator: Method
    grid: dict[str, list[Any]]


def plan_methods(config: Config, path: Path) -> dict[str, MethodPlan]:
    """The methods to run, the primary one first."""
    names = list(METHODS) if config.methods == ["all"] else config.methods
    for key, listed in (("methods", names), ("grids", config.grids)):
        for name in listed:
            if name not in METHODS:
                raise InputError(f"{path}: {key}: unknown method {name!r}. {suggestion(name, METHODS)}")
    grids = {name: _grid(name, config, path) for name in METHODS}
    shared = {"random_state": config.seed, **config.hypergraph.model_dump()}
    return {name: MethodPlan(METHODS[name].estimator.configured(**shared), grids[name]) for name in names}


def _grid(method: str, config: Config, path: Path) -> dict[str, list[Any]]:
    grid = {setting: list(values) for setting, values in METHODS[method].grid.items()}
    for setting, values in config.grids.get(method, {}).items():
        if setting not in grid:
            hint = suggestion(setting, grid) if grid else "This method has none."
            raise InputError(f"{path}: grids.{method}: unknown setting {setting!r}. {hint}")
        try:
            grid[setting] = [TypeAdapter(SETTING_TYPES[setting]).validate_python(value) for value in values]
        except ValidationError as error:
            raise InputError(f"{path}: grids.{method}.{setting}: {explain(error)}") from None
    return grid
