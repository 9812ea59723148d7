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


def _by_modality(_: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Path]:
    named = {name: Path(path).expanduser() for name, _, path in (pair.partition("=") for pair in pairs) if path}
    if len(named) < len(pairs):
        raise click.BadParameter("expected NAME=PATH, once for each modality.", param=option)
    return named


@main.command()
@click.argument("model", type=FILE)
@click.option(
    "--table", "tables", multiple=True, metavar="NAME=FILE", callback=_by_modality, help="A modality's table."
)
@click.option(
    "--images", multiple=True, metavar="NAME=PATTERN", callback=_by_modality, help="Its images, with {subject}."
)
@click.option("--subjects", type=FILE, help="A table of any covariates or intracranial volumes that the model needs.")
@click.option("--out", type=FILE, required=True, help="The TSV to write.")
def predict(model: Path, tables: dict[str, Path], images: dict[str, Path], subjects: Path | None, out: Path) -> None:
    """Score new subjects, with whichever modalities each one has."""
    from viewalign.files import write_tsv
    from viewalign.prediction.model_file import load_model
    from viewalign.prediction.predict import predict
    from viewalign.progress import show_progress

    if out.resolve() in {path.resolve() for path in (model, subjects, *tables.values()) if path}:
        raise InputError(f"--out {out} would overwrite an input.")
    show_progress()
    table, notes = predict(load_model(model), tables, images, subjects)
    write_tsv(table, out)
    for note in notes:
        click.echo(f"Note: {note}", err=True)
    click.echo(f"Wrote {len(table)} subjects to {out}.")
