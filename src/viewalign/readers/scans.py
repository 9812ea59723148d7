"""Finding each subject's image: by a path pattern, in a manifest, or in a BIDS folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from viewalign.config.images import ImageModality
from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError, listing
from viewalign.core.notes import Note, strangers_note
from viewalign.readers.bids import bids_images
from viewalign.readers.identifiers import match_ids
from viewalign.readers.patterns import by_pattern
from viewalign.readers.reading import read_table
from viewalign.readers.subjects import Subjects

Found = Iterator[tuple[str, Path]]  # an ID as the source spells it, and an image


def find_scans(name: str, source: ImageModality, subjects: Subjects) -> tuple[dict[str, Path], list[Note]]:
    """The image of each subject who has one, in the order of their IDs; and a note on IDs from outside the cohort.

    `name` is the modality's, for messages, and `source` is its section of the config.
    """
    if source.images:
        return find_by_pattern(name, source.images, subjects)
    if source.manifest:
        found = _in_manifest(source.manifest, source.path_column, subjects)
        return _one_each(name, found, source.manifest, subjects.ids.tolist(), "Keep one row a subject.")
    assert source.bids
    ids, admitted = subjects.ids.tolist(), bids_images(source.bids, source)
    in_bids = ((text, path) for text, paths in admitted.items() for path in paths)
    files, notes = _one_each(name, in_bids, source.bids, ids, "Choose with `session:`, `tracer:` or `entities:`.")
    passed_over = sorted(set(match_ids(list(admitted), ids, source.bids).values()) - set(files))
    if passed_over:
        text = "have only scans of another session, tracer, run or sort, and so lack this modality."
        notes.append(Note(f"{name}: {len(passed_over)} subjects {text}", passed_over))
    return files, notes


def find_by_pattern(name: str, pattern: Path, subjects: Subjects) -> tuple[dict[str, Path], list[Note]]:
    """As `find_scans`, for a path with {subject} where the ID goes, and * for any other text."""
    ids = subjects.ids.tolist()
    return _one_each(name, by_pattern(pattern, ids), pattern, ids, "Narrow the pattern.")


def scans_by_id(name: str, pattern: Path, known: Sequence[str]) -> dict[str, Path]:
    """The files of subjects in no cohort, by each ID as the paths spell it.

    `name` and `pattern` are as in `find_by_pattern`. `known` IDs help to tell where an ID ends.
    """
    if "{subject}" not in str(pattern):
        raise InputError(f"The path {str(pattern)!r} needs {{subject}} where the ID goes.")
    found = sorted(by_pattern(pattern, known))
    ids = sorted({text for text, _ in found})
    files, _ = _one_each(name, iter(found), pattern, ids, "Narrow the pattern.")
    return files


def _one_each(
    name: str, found: Found, place: Path, ids: Sequence[str], advice: str
) -> tuple[dict[str, Path], list[Note]]:
    """Match what was `found` at `place` to the cohort's `ids`. `advice` is for a subject with several files."""
    candidates = defaultdict(list)
    for text, path in sorted(found):
        candidates[text].append(path)
    if not candidates:
        raise InputError(f"{place}: no file of {name!r} was found.")
    subject_of = match_ids(list(candidates), ids, place)
    for text, subject in subject_of.items():
        if len(candidates[text]) > 1:
            raise InputError(
                f"Subject {subject!r} has more than one file of {name!r}: {listing(candidates[text])}. {advice}"
            )
    files = dict(sorted((subject, candidates[text][0]) for text, subject in subject_of.items()))
    return files, strangers_note(name, [text for text in candidates if text not in subject_of])


def _in_manifest(manifest: Path, column: str, subjects: Subjects) -> Found:
    table = read_table(TableSource(table=manifest), subjects.table.ids.name, one_row_each=False)
    for text, path in zip(table.ids, table.cells[table.column(column)], strict=True):
        if path.casefold() not in table.missing_keys:
            yield text, manifest.parent / Path(path).expanduser()
