"""The `viewalign` command. Each subcommand imports what it needs, so that `--help` is instant."""

import atexit
import gc
import os
import shlex
from itertools import chain
from pathlib import Path
from typing import Any

import click

from viewalign.core.errors import InputError
from viewalign.readers.adni import ASSAYS, FREESURFER_TABLES, PHASES, TAU_TRACERS

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
BY_DEFAULT = "By default, the one that most subjects have."
SHOWS_SNAKEMAKE = click.option("--verbose", is_flag=True, help="Show Snakemake's own output, in place of logging it.")
OBJECTS_BETWEEN_COLLECTIONS = 200_000
PASSES_OPTIONS_ON = {"ignore_unknown_options": True}


class PlainErrors(click.Group):
    """Shows a fault in the input as one message, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        """Run the subcommand."""
        try:
            return super().invoke(ctx)
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=PlainErrors)
@click.version_option(package_name="viewalign")
def main() -> None:
    """Diagnosis from incomplete multi-modal cohorts. A research tool, not a medical device."""
    # The libraries are millions of objects that live to the end, and the collector would search them again and again.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # jobs use one anyway, and idle ones spin


@main.command()
@click.argument("folder", type=FOLDER)
def init(folder: Path) -> None:
    """Write a commented config, and simulated tables that it runs on."""
    from viewalign.simulate.starter import write_starter

    click.echo(f"Wrote {write_starter(folder)} and its simulated tables.")


@main.command()
@click.argument("config", type=FILE)
def check(config: Path) -> None:
    """Validate every input, count the subjects per class, pattern and view, and estimate the cost."""
    from viewalign.core.progress import show_progress
    from viewalign.orchestration.config_file import make_plan
    from viewalign.orchestration.estimate import estimate_text
    from viewalign.plan.overview import describe

    show_progress()
    plan = make_plan(config)
    if plan.file_faults:
        from viewalign.imaging.gather import failed_scans
        from viewalign.plan.images import MEND_OR_EXCLUDE

        raise failed_scans(plan.file_faults, MEND_OR_EXCLUDE)
    click.echo(f"{describe(plan)}\n\n{estimate_text(plan)}")


@main.command(context_settings=PASSES_OPTIONS_ON | {"allow_interspersed_args": False})
@click.argument("config", type=FILE)
@SHOWS_SNAKEMAKE
@click.argument("snakemake_options", nargs=-1, type=click.UNPROCESSED)
def run(config: Path, verbose: bool, snakemake_options: tuple[str, ...]) -> None:
    """Run the study, redoing only what has changed. Options after CONFIG go to Snakemake."""
    from viewalign.orchestration.launch import run_here

    run_here(config, ("--verbose",) * verbose + snakemake_options)


@main.command(context_settings=PASSES_OPTIONS_ON)
@click.argument("config", type=FILE)
@click.option("--account", help="The Slurm account to charge. By default, the profile's or Slurm's own.")
@click.option("--partition", help="By default, the profile's or the cluster's own.")
@click.option("--time-limit", help="The most that any job may ask for, such as 12h. By default, the partition's limit.")
@SHOWS_SNAKEMAKE
@click.argument("snakemake_options", nargs=-1, type=click.UNPROCESSED)
def submit(
    config: Path,
    account: str | None,
    partition: str | None,
    time_limit: str | None,
    verbose: bool,
    snakemake_options: tuple[str, ...],
) -> None:
    """Run the study on Slurm, and wait for it. Other options go to Snakemake."""
    from viewalign.orchestration.launch import run_on_slurm
    from viewalign.orchestration.slurm_requests import Requests

    run_on_slurm(config, Requests(account, partition, time_limit), ("--verbose",) * verbose + snakemake_options)


def _by_modality(_: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Path]:
    named = {name: Path(path).expanduser() for name, _, path in (pair.partition("=") for pair in pairs) if path}
    if len(named) < len(pairs):
        raise click.BadParameter("expected NAME=PATH, once for each modality.", param=option)
    return named


def _tables(_: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[Path]]:
    named: dict[str, list[Path]] = {}
    for name, _equals, path in (pair.partition("=") for pair in pairs):
        if not path:
            raise click.BadParameter("expected NAME=PATH.", param=option)
        named.setdefault(name, []).append(Path(path).expanduser())
    return named


def _prevalence(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> float | dict[str, float] | None:
    try:
        shares = {name: float(share) for name, _, share in (text.rpartition("=") for text in texts)}
    except ValueError:
        shares = {}
    if len(shares) < len(texts):
        raise click.BadParameter("expected one share such as 0.15, or CLASS=SHARE once for each class.", param=option)
    return shares[""] if list(shares) == [""] else shares or None


@main.command()
@click.argument("model", type=FILE)
@click.option(
    "--table",
    "tables",
    multiple=True,
    metavar="NAME=FILE",
    callback=_tables,
    help="A modality's table. Repeat it for one that is in several files.",
)
@click.option(
    "--images", multiple=True, metavar="NAME=PATTERN", callback=_by_modality, help="Its images, with {subject}."
)
@click.option(
    "--subjects", type=FILE, help="A table of any covariates, sites or intracranial volumes that the model needs."
)
@click.option(
    "--prevalence",
    multiple=True,
    metavar="SHARE",
    callback=_prevalence,
    help="The share of cases, such as 0.15, to give probabilities for. With several classes, CLASS=SHARE for each.",
)
@click.option("--out", type=FILE, help="The TSV to write, with one row a subject.")
@click.option("--contributions", type=FILE, help="A TSV to write, with each value's part in each score.")
@click.option("--pages", type=FOLDER, help="A folder in which to write one printable page a subject.")
@click.option("--force", is_flag=True, help="Overwrite files even if they are not earlier outputs of this command.")
def predict(
    model: Path,
    tables: dict[str, list[Path]],
    images: dict[str, Path],
    subjects: Path | None,
    prevalence: float | dict[str, float] | None,
    out: Path | None,
    contributions: Path | None,
    pages: Path | None,
    force: bool,
) -> None:
    """Score new subjects, with whichever modalities each one has."""
    from viewalign.core.files import write_tsv
    from viewalign.core.frames import as_table
    from viewalign.core.progress import show_progress
    from viewalign.prediction.card import model_card
    from viewalign.prediction.model_file import read_model
    from viewalign.prediction.output import check_outputs
    from viewalign.prediction.predict import predict
    from viewalign.prediction.sheets import contribution_table, subject_sheets
    from viewalign.report.wording import counted

    if not (out or contributions or pages):
        raise click.UsageError("Say what to write: give --out, --pages or --contributions.")
    inputs = [path for path in (model, subjects, *chain(*tables.values())) if path]
    check_outputs({"--out": out, "--contributions": contributions}, inputs, force)
    show_progress()
    frozen = read_model(model)
    given = {name: as_table(name, paths) for name, paths in tables.items()}
    found, notes = predict(frozen, given, images, subjects, prevalence)
    for note in notes:
        click.echo(f"Note: {note}", err=True)
    if out:
        write_tsv(found.table, out)
        click.echo(f"Wrote {counted(len(found.table), 'subject')} to {out}.")
    if contributions:
        write_tsv(contribution_table(frozen, found), contributions)
        click.echo(f"Wrote the contributions to {contributions}.")
    if pages:
        from viewalign.report.subject_page import write_pages

        write_pages(model_card(frozen), found.table.subject_id.tolist(), subject_sheets(frozen, found), pages, force)
        click.echo(f"Wrote {counted(len(found.table), 'page')} to {pages}.")


@main.command()
@click.argument("model", type=FILE)
@click.option("--templates", type=FOLDER, help="A folder in which to write a blank table for each modality.")
def describe(model: Path, templates: Path | None) -> None:
    """Print a model's card: its task, cohort, held-out results, limits and inputs."""
    from viewalign.prediction.card import model_card, write_templates
    from viewalign.prediction.model_file import read_model
    from viewalign.report.card import card_text

    frozen = read_model(model)
    written = write_templates(frozen.description, templates) if templates else []
    click.echo(card_text(model_card(frozen)))
    for path in written:
        click.echo(f"Wrote {path}.", err=True)


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=FOLDER, required=True, help="Where to write the tables and the config.")
@click.option(
    "--phase",
    "phases",
    type=click.Choice([*PHASES, "all"], False),
    multiple=True,
    default=["ADNI1"],
    show_default=True,
    help="The phase of enrolment. Repeat it for several.",
)
@click.option("--freesurfer", type=click.Choice(FREESURFER_TABLES, False), help=f"The FreeSurfer table. {BY_DEFAULT}")
@click.option("--assay", type=click.Choice(ASSAYS, False), help=f"The CSF assay. {BY_DEFAULT}")
@click.option("--tau-tracer", type=click.Choice(TAU_TRACERS, False), help=f"That of tau PET. {BY_DEFAULT}")
@click.option(
    "--window", type=click.IntRange(min=1), default=24, show_default=True, help="Months within which pMCI converts."
)
def adni(
    folder: Path,
    out: Path,
    phases: tuple[str, ...],
    freesurfer: str | None,
    assay: str | None,
    tau_tracer: str | None,
    window: int,
) -> None:
    """Turn a FOLDER of tables downloaded from ADNI into a study."""
    from viewalign.readers.adni.study import Choices, write_adni_study

    choices = Choices(PHASES if "all" in phases else phases, freesurfer, assay, tau_tracer, window)
    click.echo("\n".join(write_adni_study(folder, out, choices)))
    click.echo("This importer has not met a real download. Check these counts against what you expect.")
    click.echo(f"Next: viewalign check {shlex.quote(str(out / 'config.yaml'))}")
