"""What the Snakefile does before it has any rule."""

import os
import sys
from pathlib import Path
from typing import Any

from viewalign.errors import InputError
from viewalign.simulate.demo import ensure_demo
from viewalign.study.jobs import Jobs
from viewalign.study.paths import RECORDS_MARK, WORKFLOW
from viewalign.study.plan import make_plan


def open_study(workflow: Any) -> Jobs:
    """Plan the study that `--configfile` names, or else the demo, and move into its results folder.

    The config is read here, not by Snakemake, whose merging would give a user's config the demo's tasks.
    """
    given = workflow.config_settings.configfiles
    try:
        if len(given) > 1:
            raise InputError("Give one config file: a study's config stands alone.")
        if not given:
            ensure_demo(WORKFLOW / "demo")
        plan = make_plan(given[0] if given else WORKFLOW / "config.yaml", workflow.config_settings.config)
        mark = plan.config.results / RECORDS_MARK
        if not mark.exists():
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    if workflow.is_main_process:
        for note in plan.notes:
            print(f"Note: {note}", file=sys.stderr)
    # With Snakemake's records among the results, studies run side by side and can be moved.
    workflow.workdir(plan.config.results)
    os.chdir(plan.config.results)  # the line above gives way to --directory
    return Jobs(plan)


def finished(report: str) -> None:
    if Path(report).exists():
        print(f"Report: {Path(report).absolute()}", file=sys.stderr)
