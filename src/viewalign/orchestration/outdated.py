"""Keeping only current results in place.

Before any job starts, every result that is out of date moves to `outdated/`. So however the run ends, nothing stale
stands where a current result would.
"""

from base64 import urlsafe_b64decode
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from viewalign.core.errors import listing
from viewalign.core.files import LEDGER, write_text
from viewalign.core.notes import Note
from viewalign.core.records import save_record
from viewalign.orchestration import paths
from viewalign.orchestration.manifest import MANIFEST, Manifest, stored_manifest

EXPLANATION = """These results are out of date. Their task, method or modality is no longer in the config, or their
inputs have changed and they have not been made again yet. Nothing reads them, so you may delete them.
"""
UNFINISHED = """The last run has not finished: it is still running, or it failed or was interrupted.
Results that it has yet to make again are in outdated/. Those that are in place are current.
"""
REFUSED = """The last run stopped before it could tell which results are current, so any of them may be out of date.
Mend the fault that it named, and run the study again.
"""


def set_aside(results: Path, current: Manifest) -> list[Note]:
    """Move what earlier runs wrote in the folder `results` and the `current` one does not vouch for. Then record it."""
    previous = stored_manifest(results)
    known = previous.results if previous else {}
    replaced = dict(previous.replaced) if previous else {}
    gone = []
    for name in sorted(known if previous else _recorded_by_snakemake(results)):
        if not (results / name).is_file() or (name in current.results and known.get(name) == current.results[name]):
            continue
        for file in _with_its_folder(name, results):
            if file in replaced:  # an older version still waits
                (results / replaced.pop(file)).unlink(missing_ok=True)
            moved = _move(results, file)
            if name in current.results:
                replaced[file] = moved
        if name not in current.results:
            gone.append(name)
    # What waited for a replacement that will now never come stays for good.
    wanted = {
        *current.results,
        *(str(Path(name).parent) for name in current.results if name in paths.STAND_FOR_FOLDERS),
    }
    replaced = {file: moved for file, moved in replaced.items() if wanted & {file, str(Path(file).parent)}}
    save_record(replace(current, replaced=replaced), results / MANIFEST)
    tidy(results)
    if not gone:
        return []
    return [Note(f"{len(gone)} results are no longer part of the study, and were moved to outdated/: {listing(gone)}.")]


def tidy(results: Path) -> None:
    """Say whether any result is still to be made. If none is, drop the old versions of those that were made again."""
    manifest = stored_manifest(results)
    assert manifest
    if all((results / name).exists() for name in manifest.results):
        for moved in manifest.replaced.values():
            (results / moved).unlink(missing_ok=True)
        if manifest.replaced:
            save_record(replace(manifest, replaced={}), results / MANIFEST)
        (results / paths.UNFINISHED).unlink(missing_ok=True)
    else:
        write_text(UNFINISHED, results / paths.UNFINISHED)
    note = results / paths.OUTDATED_NOTE
    if note.exists() and [path for path in note.parent.rglob("*") if not path.is_dir()] == [note]:
        note.unlink()
        for folder in sorted([note.parent, *note.parent.rglob("*")], reverse=True):
            folder.rmdir()


def mark_refused(results: Path) -> None:
    """For a run that could not be planned, if `results` holds those of an earlier one."""
    if (results / paths.RECORDS_MARK).exists():
        write_text(REFUSED, results / paths.UNFINISHED)


def _recorded_by_snakemake(results: Path) -> Iterator[str]:
    """The results in a folder with no manifest. A record's name is its result's path in base64, in parts if long."""
    records = results / ".snakemake/metadata"
    for record in records.rglob("*"):
        if record.is_file():
            encoded = "".join(part.removeprefix("@") for part in record.relative_to(records).parts)
            name = urlsafe_b64decode(encoded).decode()
            if Path(name).parts[0] in paths.TOP_LEVEL:
                yield name


def _with_its_folder(name: str, results: Path) -> list[str]:
    folder = Path(name).parent
    ledger = results / folder / LEDGER
    if name not in paths.STAND_FOR_FOLDERS or not ledger.exists():
        return [name]
    written = {name, *(str(folder / file) for file in [LEDGER, *ledger.read_text(encoding="utf-8").splitlines()])}
    return sorted(file for file in written if (results / file).is_file())


def _move(results: Path, name: str) -> str:
    """Returns where it went. It overwrites nothing there."""
    wanted = Path(paths.OUTDATED_NOTE).parent / name
    numbered = (wanted.with_stem(f"{wanted.stem}.{number}") if number > 1 else wanted for number in count(1))
    place = next(path for path in numbered if not (results / path).exists())
    (results / place).parent.mkdir(parents=True, exist_ok=True)
    if not (results / paths.OUTDATED_NOTE).exists():
        write_text(EXPLANATION, results / paths.OUTDATED_NOTE)
    (results / name).rename(results / place)
    return str(place)
