"""Delimited text, which may be compressed."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from viewalign.core.errors import InputError, listing
from viewalign.core.files import reading_text
from viewalign.core.limits import check_cells, check_unpacked
from viewalign.readers.formats.sheet import Row, Sheet, filled_rows, reading_as

DELIMITERS = ",;\t|"
CHUNK = 1_000_000  # characters


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        files = [each.filename for each in archive.infolist() if not each.is_dir()]
        names = [name for name in files if not PurePosixPath(name).name.startswith(".")]  # macOS adds its own
        if len(names) != 1:
            raise InputError(f"{path}: it has the files {listing(names)}. Unpack the one that is the table.")
        return archive.open(names[0])


UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}


def splittings(path: Path, encoding: str) -> Iterator[Sheet]:
    """One for each delimiter that the file has, with runs of spaces last. Its size is checked first, piece by piece."""
    counts: Counter[str] = Counter()
    with _opened(path, encoding) as file:
        for chunk in iter(partial(file.read, CHUNK), ""):
            counts.update({mark: chunk.count(mark) for mark in DELIMITERS + "\n\r"})
            counts.update({"size": len(chunk), "words": 0 if counts[","] + counts["\t"] else len(chunk.split())})
            lines, marks = max(counts["\n"], counts["\r"]), max(counts[mark] for mark in DELIMITERS)
            check_unpacked(path, counts["size"])
            check_cells(path, lines + marks if marks >= lines else max(lines, counts["words"]))
    for delimiter in [",", *(mark for mark in DELIMITERS[1:] if counts[mark]), " "]:
        yield Sheet("", partial(_rows, path, encoding, delimiter), delimiter)


@contextmanager
def _opened(path: Path, encoding: str) -> Iterator[IO[str]]:
    unpack = UNPACKERS.get(path.suffix.lower())
    with (
        reading_as(path, f"a {path.suffix} file") if unpack else nullcontext(),
        reading_text(path, encoding),
        unpack(path) if unpack else path.open("rb") as raw,
        io.TextIOWrapper(raw, encoding) as file,
    ):
        yield file


def _rows(path: Path, encoding: str, delimiter: str) -> Iterator[Row]:
    with _opened(path, encoding) as file:
        lines = (line.removeprefix("\ufeff") for line in file)
        if delimiter == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            yield from filled_rows((reader.line_num, cells) for cells in reader)
        except csv.Error:
            # Too long for one cell, so it stands as a row that fits no header.
            yield reader.line_num, ["(unreadable)", "\n"]
