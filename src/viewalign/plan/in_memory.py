"""The plan of a study whose tables are data frames."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from viewalign.config.images import ImageModality
from viewalign.config.loading import validate_config
from viewalign.core.errors import InputError, within
from viewalign.core.frames import GivenFrame, as_table
from viewalign.plan.origin import Origin
from viewalign.plan.study import Plan, plan_study


def plan_in_memory(settings: Mapping[str, Any]) -> Plan:
    """`settings` are a config's keys, with a data frame wherever a table or its whole section may stand."""
    origin, given = Origin("run_study", Path.cwd()), _with_frames(settings)
    if isinstance(given.get("external"), Mapping):
        given["external"] = _with_frames(given["external"], "external ")
    evaluation = given.get("evaluation")
    if isinstance(evaluation, Mapping) and isinstance(evaluation.get("splits"), pd.DataFrame):
        given["evaluation"] = {**evaluation, "splits": GivenFrame("splits", evaluation["splits"])}
    report = given.get("report")
    if isinstance(report, Mapping) and isinstance(report.get("display_names"), pd.DataFrame):
        names = report["display_names"].rename_axis("feature")  # a column of that name comes before the index
        given["report"] = {**report, "display_names": GivenFrame("display_names", names)}
    with within(origin.name):
        config = validate_config(given, origin.folder)
        if not config.tasks:
            raise InputError("tasks: give at least one.")
        external = config.external.modalities.items() if config.external else ()
        for name, source in (*config.modalities.items(), *external):
            if isinstance(source, ImageModality):
                raise InputError(
                    f"modalities.{name}: images are measured by `viewalign run`. Run it once with `tasks: {{}}`, and "
                    "give its table of features here."
                )
    return plan_study(config, origin)


def _with_frames(cohort: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    given = dict(cohort)
    if "subjects" in given:
        given["subjects"] = _section(f"{prefix}subjects", given["subjects"])
    if isinstance(given.get("modalities"), pd.DataFrame):
        raise InputError("Name each modality: give {'MRI': table} in place of the table itself.")
    if isinstance(given.get("modalities"), Mapping):
        given["modalities"] = {name: _section(f"{prefix}{name}", each) for name, each in given["modalities"].items()}
    return given


def _section(name: str, given: Any) -> Any:
    """A table's settings, from those settings or from the table alone."""
    section: Any = {"table": given} if isinstance(given, pd.DataFrame | str | Path | list) else given
    if isinstance(section, Mapping) and isinstance(section.get("table"), list):
        return {**section, "table": as_table(name, section["table"])}
    if not isinstance(section, Mapping) or not isinstance(section.get("table"), pd.DataFrame):
        return section
    data = section["table"]
    # As text, a category that is coded by numbers would be taken for a measurement.
    coded = [
        str(column)
        for column, dtype in data.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype)
        and is_numeric_dtype(dtype.categories)
        and column in section.get("columns", data.columns)
    ]
    return ({"categorical": coded} if coded else {}) | {**section, "table": GivenFrame(name, data)}
