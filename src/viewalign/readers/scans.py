"""Finding each subject's image: by a path pattern, in a manifest, or in a BIDS folder."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from viewalign.config.images import ImageModality
from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError, listing
from viewalign.core.notes import Note, strangers_note
from viewalign.readers.identifiers import loose_id, match_ids
from viewalign.readers.subjects import Subjects
from viewalign.readers.table import read_table

BIDS_FILES = {"t1": "anat/*_T1w.nii*", "pet": "pet/*_pet.nii*"}

Found = Iterator[tuple[str, Path]]  # an ID as the source spells it, and an image


def find_scans(name: str, source: ImageModality, subjects: Subjects) -> tuple[dict[str, Path], list[Note]]:
    """The image of each subject who has one, in the order of their IDs."""
    if source.images:
        return find_by_pattern(name, source.images, subjects)
    if source.manifest:
        found = _in_manifest(source.manifest, source.path_column, subjects)
        return _one_each(name, found, source.manifest, subjects.ids.tolist(), "Keep one row a subject.")
    assert source.bids
    advice = "Choose with `session:`, `tracer:` or `entities:`."
    return _one_each(name, _in_bids(source.bids, source), source.bids, subjects.ids.tolist(), advice)


def find_by_pattern(name: str, pattern: Path, subjects: Subjects) -> tuple[dict[str, Path], list[Note]]:
    return _one_each(
        name, _by_pattern(pattern, subjects.ids.tolist()), pattern, subjects.ids.tolist(), "Narrow the pattern."
    )


def scans_by_id(name: str, pattern: Path, known: Sequence[str]) -> dict[str, Path]:
    """For subjects in no cohort: each ID as the paths spell it. `known` IDs help to tell where one ends."""
    if "{subject}" not in str(pattern):
        raise InputError(f"The path {str(pattern)!r} needs {{subject}} where the ID goes.")
    found = sorted(_by_pattern(pattern, known))
    return _one_each(name, iter(found), pattern, sorted({text for text, _ in found}), "Narrow the pattern.")[0]


def _one_each(
    name: str, found: Found, place: Path, ids: Sequence[str], advice: str
) -> tuple[dict[str, Path], list[Note]]:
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


def _by_pattern(pattern: Path, ids: Sequence[str]) -> Found:
    pieces = [piece.split("*") for piece in str(pattern).split("{subject}")]
    wildcard = re.sub(r"\*+", "*", "*".join("*".join(map(glob.escape, piece)) for piece in pieces))
    first, *rest = ("[^/]*?".join(map(re.escape, piece)) for piece in pieces)
    # Beside a *, it is unclear where an ID ends, so the cohort's own IDs are tried first, longest first.
    known = "|".join(map(re.escape, sorted(ids, key=len, reverse=True))) or "(?!)"
    readings = [
        re.compile(f"{first}(?P<id>{id}){'(?P=id)'.join(rest)}") for id in (rf"(?<!\d)(?:{known})(?!\d)", "[^/]+?")
    ]
    for path in glob.glob(wildcard):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        if match := readings[0].fullmatch(path) or readings[1].fullmatch(path):
            yield match["id"], Path(path)


def _in_manifest(manifest: Path, column: str, subjects: Subjects) -> Found:
    table = read_table(TableSource(table=manifest), subjects.table.ids.name, one_row_each=False)
    for text, path in zip(table.ids, table.cells[table.column(column)], strict=True):
        if path.casefold() not in table.missing_keys:
            yield text, manifest.parent / Path(path).expanduser()


def _in_bids(folder: Path, source: ImageModality) -> Found:
    given = {"ses": source.session, "trc": source.tracer, **source.entities}
    wanted = {key: loose_id(value.removeprefix(f"{key}-")) for key, value in given.items() if value}
    for level in ("sub-*", "sub-*/ses-*"):
        for path in folder.glob(f"{level}/{BIDS_FILES[source.kind]}"):
            entities = dict(re.findall(r"(?:^|_)([a-z]+)-([^_]+)", path.name))
            is_image = path.name.startswith("sub-") and path.name.endswith((".nii", ".nii.gz"))
            if is_image and all(loose_id(entities.get(key, "")) == value for key, value in wanted.items()):
                yield path.relative_to(folder).parts[0], path
