"""The `viewalign` command. Each subcommand imports what it needs, so that `--help` is instant."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from viewalign.errors import InputError

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


class PlainErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=PlainErrors)
@click.version_option(package_name="viewalign")
def main() -> None:
    """Diagnosis from incomplete multi-modal cohorts. A research tool, not a medical device."""


@main.command()
@click.argument("folder", type=FOLDER)
def init(folder: Path) -> None:
    """Write a commented config, and simulated tables that it runs on."""
    from viewalign.simulate.starter import write_starter

    click.echo(f"Wrote {write_starter(folder)} and its simulated tables.")


@main.command()
@click.argument("config", type=FILE)
def check(config: Path) -> None:
    """Validate every input, and count the subjects per class, pattern and view."""
    from viewalign.study.overview import describe
    from viewalign.study.plan import make_plan

    click.echo(describe(make_plan(config)))


@main.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("config", type=FILE)
@click.argument("snakemake_options", nargs=-1, type=click.UNPROCESSED)
def run(config: Path, snakemake_options: tuple[str, ...]) -> None:
    """Run the study, redoing only what has changed. Options after CONFIG go to Snakemake."""
    from viewalign.config.loading import load_config
    from viewalign.study.paths import WORKFLOW

    load_config(config)  # Snakemake would parse the YAML first, and say less about a fault in it
    study = ["--snakefile", str(WORKFLOW / "Snakefile"), "--configfile", str(config.absolute())]
    defaults = ["--cores", "all", "--rerun-incomplete"]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *study, *defaults, *snakemake_options])
