"""Knowing that a finished study has nothing left to do, without reading its tables or starting Snakemake.

This is only ever a short cut to "nothing to be done". On any change or doubt, the whole workflow decides.
"""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viewalign.config.schema import Config
from viewalign.config.tables import TableModality
from viewalign.core.digests import digest
from viewalign.core.files import file_digest
from viewalign.core.records import load_one, save_record
from viewalign.orchestration import paths
from viewalign.orchestration.manifest import stored_manifest

CORES_ONLY = re.compile(r"((--cores[ =]|-c ?)\w+)?")
WATCHED = ("work", paths.UNFINISHED, paths.RECORDS_MARK, ".snakemake/metadata", ".snakemake/incomplete")


@dataclass(frozen=True)
class LastRun:
    """Digests of its `inputs` and of its `results` as it left them, and its `opening` lines."""

    inputs: str
    results: str
    opening: list[str]


def inputs_digest(path: Path, config: Config, options: Sequence[str]) -> str | None:
    """Of the config at `path`, its files, the code and the installed packages. None if more than these could matter."""
    sources = [*config.modalities.values(), *(config.external.modalities.values() if config.external else ())]
    only_tables = all(isinstance(source, TableModality) for source in sources) and not config.spectral
    only_our_code = all(isinstance(method, str) for method in config.methods)
    as_usual = CORES_ONLY.fullmatch(" ".join(options)) and not os.environ.get("SNAKEMAKE_PROFILE")
    files = [path, *config.input_paths]
    if not (only_tables and only_our_code and as_usual and all(file.is_file() for file in files)):
        return None
    code = [paths.PACKAGE, *(paths.WORKFLOW / name for name in ("Snakefile", "workflow", "scripts", "profiles"))]
    installed = sorted({str(each) for folder in sys.path if folder for each in Path(folder).glob("*.dist-info")})
    return digest([(str(file.absolute()), file_digest(file)) for file in files], _stamps(code), installed, sys.version)


def unchanged_run(results: Path, inputs: str) -> LastRun | None:
    """The last run in the folder `results`, if it had these `inputs`, and nothing there has been touched since."""
    last = load_one(LastRun, [path for path in [results / paths.LAST_RUN] if path.is_file()])
    return last if last and last.inputs == inputs and last.results == _results_digest(results) else None


def record_run(results: Path, inputs: str, opening: list[str]) -> None:
    """For a run of these `inputs` that has ended, unless it left any result unmade."""
    if not (results / paths.UNFINISHED).exists():
        save_record(LastRun(inputs, _results_digest(results), opening), results / paths.LAST_RUN)


def _results_digest(results: Path) -> str:
    """Each result is named, as a search of the folder would not follow a link."""
    manifest = stored_manifest(results)
    named = [*manifest.jobs, *manifest.results] if manifest else []
    return _stamps([results / name for name in (*named, *WATCHED)])


def _stamps(places: Sequence[Path]) -> str:
    """Of every file in or at these places. A modification time can be set back, but not a change time."""
    files = [place for place in places if place.is_file()]
    for place in places:
        files += [file for file in place.rglob("*") if file.is_file() and file.parent.name != "__pycache__"]
    found = {str(file): file.stat() for file in sorted(files)}
    return digest([(name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in found.items()])
