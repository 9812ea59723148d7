"""A study that is described in a file, and whose results go to a folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from viewalign.config.loading import load_config
from viewalign.config.schema import Config
from viewalign.core.errors import InputError, listing
from viewalign.orchestration.paths import FEATURES, RECORDS_MARK, TOP_LEVEL
from viewalign.plan.origin import Origin
from viewalign.plan.study import Plan, plan_study


def make_plan(path: str | Path, overrides: Mapping[str, Any] | None = None) -> Plan:
    """The plan of the config at `path`, with any of its keys replaced by `overrides`. Writes nothing."""
    path = Path(path).absolute()
    config = load_config(path, overrides)
    _check_results_folder(config, path)
    return plan_study(config, Origin(str(path), path.parent))


def _check_results_folder(config: Config, path: Path) -> None:
    """A run overwrites files in its results folder, so nothing that it reads may lie there."""
    results = config.results.resolve()
    if results.exists() and not results.is_dir():
        raise InputError(f"{path}: results: {results} is a file, not a folder.")
    is_ours = (results / RECORDS_MARK).exists() or (results / FEATURES).parent.exists()
    taken = sorted(name for name in TOP_LEVEL if (results / name).exists())
    if taken and not is_ours:
        raise InputError(
            f"{path}: {results} already has {listing(taken)}, which no run wrote. Set `results:` to another folder."
        )
    for source in (path, *config.input_paths):
        if source.resolve().is_relative_to(results):
            raise InputError(
                f"{path}: {source} is inside the results folder, where a run could overwrite it. "
                "Move it, or give `results:` a folder of its own."
            )
