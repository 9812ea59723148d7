"""What the Snakefile does before it has any rule."""

import os
import sys
from pathlib import Path
from typing import Any

from viewalign.config.loading import load_config
from viewalign.core.errors import InputError
from viewalign.imaging.installed import require_image_tools
from viewalign.orchestration.config_file import make_plan
from viewalign.orchestration.forking import fork_local_jobs
from viewalign.orchestration.jobs import Jobs
from viewalign.orchestration.lock import claim
from viewalign.orchestration.messages import answer_in, opening
from viewalign.orchestration.outdated import mark_refused, set_aside, tidy
from viewalign.orchestration.paths import RECORDS_MARK, RUN_LOG, WORKFLOW
from viewalign.orchestration.watcher import Watcher, say, when_up_to_date
from viewalign.plan.study import Plan


def open_study(workflow: Any) -> Jobs:
    """Plan the study that `--configfile` names, or else the demo, and move into its results folder.

    The config is read here, not by Snakemake, whose merging would give a user's config the demo's tasks.
    """
    acts = workflow.is_main_process and not workflow.output_settings.dryrun
    try:
        plan = _plan(workflow, acts)
        mark = plan.config.results / RECORDS_MARK
        if not mark.exists():
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
        if acts:
            claim(mark.parent)
        jobs = Jobs(plan)
        moved = set_aside(plan.config.results, jobs.manifest) if acts else []
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    if workflow.is_main_process and "snakemake_executor_plugin_slurm" in sys.modules:  # Snakemake loads every plugin
        from viewalign.orchestration.slurm import use_our_executor

        use_our_executor()
    if workflow.is_main_process:
        say(opening(plan, moved + plan.notes))
    if acts:
        fork_local_jobs()
        when_up_to_date(finished)
    if acts and Watcher.current:
        Watcher.current.follow(plan.config.results / RUN_LOG, opening(plan, plan.notes))
    # With Snakemake's records among the results, studies run side by side and can be moved.
    workflow.workdir(plan.config.results)
    os.chdir(plan.config.results)  # the line above gives way to --directory
    return jobs


def _plan(workflow: Any, acts: bool) -> Plan:
    given = workflow.config_settings.configfiles
    if len(given) > 1:
        raise InputError("Give one config file: a study's config stands alone.")
    if not given:
        from viewalign.orchestration.demo import ensure_demo  # slow to import

        ensure_demo(WORKFLOW / "demo")
    path, overrides = given[0] if given else WORKFLOW / "config.yaml", workflow.config_settings.config
    results = load_config(path, overrides).results
    try:
        plan = make_plan(path, overrides)
        _require_image_tools(plan, workflow)
    except InputError:
        if acts:
            mark_refused(results)
        raise
    return plan


def _require_image_tools(plan: Plan, workflow: Any) -> None:
    if not workflow.deployment_settings.deployment_method:
        for cohort in plan.cohorts.values():
            require_image_tools(cohort.recipes, ". Or run with `--sdm conda`")


def finished() -> None:
    """Clear away what the run has replaced, and give the answer, if the study has one."""
    tidy(Path.cwd())
    say(answer_in(Path.cwd()))
