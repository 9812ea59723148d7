"""Handing a study over to Snakemake."""

import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path

from viewalign.config.loading import load_config
from viewalign.core.errors import InputError
from viewalign.orchestration.messages import answer_in
from viewalign.orchestration.paths import WORKFLOW
from viewalign.orchestration.slurm_requests import Requests
from viewalign.orchestration.unchanged import inputs_digest, record_run, unchanged_run
from viewalign.orchestration.watcher import UP_TO_DATE, Watcher, calm_terminal, say

CACHE = ".cache"  # in the results folder, for a home that cannot be written to
VERBOSE = "--verbose"


def run_here(path: Path, options: Sequence[str]) -> None:
    """Run Snakemake, which gets the `options` last, and exit as it does. `--verbose` among them shows its output."""
    config = load_config(path)  # Snakemake would parse the YAML first, and say less about a fault in it
    inputs = inputs_digest(path, config, options)
    if inputs and (last := unchanged_run(config.results, inputs)):
        say([*last.opening, UP_TO_DATE, *answer_in(config.results)])
        return
    path = path.absolute()  # the run moves into its results folder
    memory_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2**20
    machine = ["--resources", f"mem_mb={memory_mb}", "--cores", "all"]  # so that large jobs take turns
    try:
        _snakemake(path, config.results, [*machine, *options], _can_write_in(Path("~/.cache").expanduser()))
    except SystemExit as ending:
        if inputs and Watcher.current and not ending.code and inputs == inputs_digest(path, config, options):
            record_run(config.results, inputs, Watcher.current.opening)
        raise


def run_on_slurm(config: Path, requests: Requests, options: Sequence[str]) -> None:
    """As `run_here`. A site's profile comes after ours, and so replaces just the keys that it has."""
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("Submitting needs viewalign's `slurm` extra.")
    requests.export()
    profiles = ["--profile", str(WORKFLOW / "workflow/profiles/slurm")]
    site = os.environ.get("SNAKEMAKE_PROFILE", "none")
    if site not in ("", "none") and not any(option.partition("=")[0] == "--profile" for option in options):
        profiles += ["--profile", site]
    results = load_config(config).results
    _snakemake(config, results, [*profiles, *options], home_is_usable=False)  # a compute node's may be read-only


def _snakemake(config: Path, results: Path, options: Sequence[str], home_is_usable: bool) -> None:
    if not home_is_usable:
        os.environ.setdefault("XDG_CACHE_HOME", str(results / CACHE))
        os.environ.setdefault("MPLCONFIGDIR", str(results / CACHE / "matplotlib"))
    study = ["--configfile", str(config.absolute()), "--snakefile", str(WORKFLOW / "Snakefile")]
    study += ["--workflow-profile", str(WORKFLOW / "profiles/default")]  # not one in the user's folder
    sys.argv = ["snakemake", *study, *(option for option in options if option != VERBOSE)]
    with nullcontext() if VERBOSE in options else calm_terminal():
        from snakemake.cli import main  # only now, as it reads the environment

        main()


def _can_write_in(folder: Path) -> bool:
    nearest = next(each for each in (folder, *folder.parents) if os.path.exists(each))  # noqa: PTH110 (never raises)
    return nearest.is_dir() and os.access(nearest, os.W_OK)
