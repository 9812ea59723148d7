"""A file's cells, as text, from the header row down."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.files import read_text, unguard

DELIMITERS = ",;\t|"
MOST_TITLE_ROWS = 50

Rows = list[tuple[int, list[str]]]  # each with its number in the file


@dataclass(frozen=True)
class Cells:
    """A table's `header`, the `id_position` of the IDs in it, and the `rows` below it."""

    header: list[str]
    id_position: int
    rows: Rows
    delimiter: str | None  # None unless it is a text file


def name_key(name: str) -> str:
    """A column name without what people vary in it: case, and space against underscore."""
    return re.sub(r"[\s_]+", "_", name.strip()).casefold()


def read_cells(path: Path, id_names: Sequence[str], sheet: str | None, encoding: str) -> Cells:
    """The header is the first row that has one of `id_names`, which also tells the delimiter or sheet.

    `sheet` names a workbook's sheet, and `encoding` is a text file's.
    """
    read_sheets = FORMATS.get(path.suffix.lower())
    readings = dict(read_sheets(path, sheet) if read_sheets else _splittings(path, encoding))
    for name in id_names:
        headers = {key: _find_header(rows, name) for key, rows in readings.items()}
        found = {key: place for key, place in headers.items() if place}
        if read_sheets and len(found) > 1:
            raise InputError(f"{path}: the sheets {listing(found)} all hold a table. Name one with `sheet:`.")
        if found:
            key = max(found, key=lambda key: len(readings[key][found[key][0]][1]))
            row, position = found[key]
            return Cells(readings[key][row][1], position, readings[key][row + 1 :], None if read_sheets else key)
    widest = max((cells for rows in readings.values() for _, cells in rows[:5]), key=len, default=None)
    if widest is None:
        raise InputError(f"{path}: the file is empty.")
    raise InputError(
        f"{path}: no column {id_names[0]!r} of subject IDs. {suggestion(id_names[0], widest)} Name it with `id:`."
    )


def _find_header(rows: Rows, id_name: str) -> tuple[int, int] | None:
    for row, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        keys = [name_key(cell) for cell in cells]
        if name_key(id_name) in keys:
            return row, keys.index(name_key(id_name))
    return None


def _splittings(path: Path, encoding: str) -> Iterator[tuple[str, Rows]]:
    text = read_text(path, encoding)
    for delimiter in DELIMITERS:
        if delimiter in text[:100_000] or delimiter == ",":
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            try:
                yield delimiter, filled_rows([(reader.line_num, cells) for cells in reader])
            except csv.Error:  # such as a line that this delimiter leaves as one huge cell
                continue


def _workbook_sheets(path: Path, wanted: str | None) -> Iterator[tuple[str, Rows]]:
    try:
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: cannot be read as a workbook: {error}") from None
    if wanted is not None and wanted not in sheets:
        raise InputError(f"{path}: no sheet {wanted!r}. {suggestion(wanted, sheets)}")
    for name, sheet in sheets.items():
        if wanted in (None, name):
            yield name, filled_rows(list(enumerate(sheet.fillna("").to_numpy().tolist(), start=1)))


# By suffix, what yields each sheet's name and rows, given a path and any wanted sheet. Any other file is text.
FORMATS = {".xlsx": _workbook_sheets, ".xlsm": _workbook_sheets}


def filled_rows(rows: Rows) -> Rows:
    """The rows that have any text, with each cell stripped."""
    stripped = ((number, [unguard(cell.strip()) for cell in cells]) for number, cells in rows)
    return [(number, cells) for number, cells in stripped if any(cells)]
