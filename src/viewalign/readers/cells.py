"""A file's cells, as text, from the header row down."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.progress import progress
from viewalign.readers.formats import sheets_of
from viewalign.readers.formats.sheet import Row, Sheet, ValueLabels

MOST_TITLE_ROWS = 50
NO_NAME = re.compile(r"|Unnamed: 0(\.\d+)?|\.\.\.1|row\.?names")  # as R and pandas head their row names
UNNAMED_IDS = "subject_id"
SPARSEST_ROW_NUMBERS = 20  # whole numbers up to this many times the rows could be what is left of row numbers


@dataclass(frozen=True)
class Cells:
    """A table's `header`, the `id_position` of the IDs in it, and the `rows` below it. The rest is as in `Sheet`."""

    header: list[str]
    id_position: int
    rows: list[Row]
    delimiter: str | None
    value_labels: ValueLabels = field(default_factory=dict)


def name_key(name: str) -> str:
    """A column name without what people vary in it: case, and space against underscore."""
    return re.sub(r"[\s_]+", "_", name.strip()).casefold()


def read_cells(path: Path, id_column: str | None, usual_ids: Sequence[str], sheet: str | None, encoding: str) -> Cells:
    """The header is the first row that has the `id_column`, which also tells the delimiter or sheet.

    With None, that is one of the `usual_ids`, or else a first column with no name. `sheet` and `encoding` are the
    settings of those names.
    """
    sheets = _wanted(path, sheets_of(path, encoding), sheet)
    tops = [(each, _top(each)) for each in sheets]
    is_unnamed = id_column is not None and not name_key(id_column)
    names = [] if is_unnamed else [id_column] if id_column else usual_ids
    for name in names:
        found = [(each, top[row][1], row, column) for each, top in tops for row, column in _places(top, name)[:1]]
        if found:
            chosen, _, row, column = found[_likeliest(path, [(each, header) for each, header, *_ in found])]
            return _cells(chosen, row, column)
    if not id_column or is_unnamed:
        # Names with a space in them would look like row names, in a file that something else divides.
        is_divided = any(_fit(each, cells)[0] for each, top in tops for _, cells in top[:1])
        tops = [(each, top) for each, top in tops if not (is_divided and each.delimiter == " ")]
        unnamed = [(each, top[row][1], row) for each, top in tops for row in _unnamed_headers(top)[:1]]
        if unnamed:
            chosen, _, row = unnamed[_likeliest(path, [(each, header) for each, header, _ in unnamed])]
            if cells := _by_row_names(_cells(chosen, row, 0), is_unnamed):
                return cells
    candidates = [(each, cells) for each, top in tops for _, cells in top[:5]]
    if not candidates:
        raise InputError(f"{path}: the file is empty.")
    widest = [name for name in max(candidates, key=lambda each: _fit(*each))[1] if name]
    if is_unnamed:
        raise InputError(f"{path}: its first column has a name. Give one of {listing(widest, 25)} as `id:`.")
    raise InputError(
        f"{path}: no column {names[0]!r} of subject IDs. {suggestion(names[0], widest)} Name it with `id:`, or give "
        "`id: ''` if it is a first column with no name."
    )


def read_own_cells(path: Path, sheet: str | None, encoding: str) -> tuple[list[Row], Sheet]:
    """The rows of a file that has no IDs, being one subject's; and its sheet. Lines that start with # are remarks."""
    sheets = [(each, top) for each in _wanted(path, sheets_of(path, encoding), sheet) if (top := _data(_top(each)))]
    if not sheets:
        raise InputError(f"{path}: the file is empty.")
    chosen, _ = sheets[_likeliest(path, [(each, top[0][1]) for each, top in sheets])]
    return _data(_with_room_for_row_names(list(chosen.rows()), chosen)), chosen


def _wanted(path: Path, sheets: list[Sheet], name: str | None) -> list[Sheet]:
    names = [each.name for each in sheets]
    if name is None or not any(names):
        return sheets
    if name not in names:
        raise InputError(f"{path}: no sheet {name!r}. {suggestion(name, names)}")
    return [sheets[names.index(name)]]


def _top(sheet: Sheet) -> list[Row]:
    return _with_room_for_row_names(list(islice(sheet.rows(), MOST_TITLE_ROWS)), sheet)


def _data(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row[1][0].startswith("#")]


def _with_room_for_row_names(rows: list[Row], sheet: Sheet) -> list[Row]:
    """R's write.table gives the header one cell fewer than the rows. With commas, that could be a decimal comma."""
    if sheet.delimiter not in (" ", "\t") or len(rows) < 2:
        return rows
    (number, header), *body = rows
    top = [cells for _, cells in body[: MOST_TITLE_ROWS - 1]]
    is_short = all(len(cells) == len(header) + 1 for cells in top) and any(cells[-1] for cells in top)
    return [(number, ["", *header]), *body] if is_short and len({cells[0] for cells in top}) == len(top) else rows


def _places(top: list[Row], name: str) -> list[tuple[int, int]]:
    keys, wanted = ([name_key(cell) for cell in cells] for _, cells in top), name_key(name)
    return [(row, each.index(wanted)) for row, each in enumerate(keys) if wanted in each]


def _unnamed_headers(top: list[Row]) -> list[int]:
    return [row for row, (_, cells) in enumerate(top[:-1]) if NO_NAME.fullmatch(cells[0]) and top[row + 1][1][0]]


def _fit(sheet: Sheet, header: list[str]) -> tuple[bool, int]:
    """Names may have spaces in them, so those divide the columns only if nothing else does."""
    return len(header) > 1 and sheet.delimiter != " ", len(header)


def _likeliest(path: Path, headers: list[tuple[Sheet, list[str]]]) -> int:
    if len(headers) > 1 and headers[0][0].delimiter is None:
        names = [sheet.name for sheet, _ in headers]
        raise InputError(f"{path}: the sheets {listing(names)} all hold a table. Name one with `sheet:`.")
    return max(range(len(headers)), key=lambda number: _fit(*headers[number]))


def _cells(sheet: Sheet, header_row: int, id_position: int) -> Cells:
    rows = _with_room_for_row_names(list(progress(sheet.rows(), "rows")), sheet)
    return Cells(rows[header_row][1], id_position, rows[header_row + 1 :], sheet.delimiter, sheet.value_labels)


def _by_row_names(cells: Cells, is_stated: bool) -> Cells | None:
    """With the first nameless column that is not row numbers as the IDs. If that `is_stated`, row numbers serve too."""
    nameless = [position for position, name in enumerate(cells.header[:3]) if NO_NAME.fullmatch(name)]
    most = SPARSEST_ROW_NUMBERS * len(cells.rows)

    def could_be_row_numbers(position: int) -> bool:
        texts = [row[position] for _, row in cells.rows if position < len(row)]
        return all(re.fullmatch(r"|0|[1-9]\d{0,8}", text) and int(text or 0) <= most for text in texts)

    position = next((each for each in nameless if not could_be_row_numbers(each)), 0 if is_stated else None)
    if position is None:
        return None
    header = [UNNAMED_IDS if number == position else name for number, name in enumerate(cells.header)]
    return Cells(header, position, cells.rows, cells.delimiter, cells.value_labels)
