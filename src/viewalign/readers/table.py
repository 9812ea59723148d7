"""The one table reader."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.frames import GivenFrame
from viewalign.readers.cells import Cells, name_key, read_cells
from viewalign.readers.frames import frame_cells

# Tried in turn when the config names no ID column: this project's, BIDS's and FreeSurfer's.
ID_COLUMNS = (
    "subject_id",
    "participant_id",
    "Measure:volume",
    "Measure:mean",
    *(
        f"{side}.{atlas}.{measure}"
        for side in ("lh", "rh")
        for atlas in ("aparc", "aparc.a2009s", "aparc.DKTatlas")
        for measure in ("thickness", "area", "volume", "meancurv")
    ),
)
MISSING = ("", "na", "n/a", "nan", ".", "#n/a", "null", "<na>")


@dataclass(frozen=True)
class Table:
    """Text cells, sorted by subject ID and indexed by their row numbers in the file.

    `ids` is named as its column is, and `delimiter` is None unless the `source` is a text file.
    """

    source: TableSource
    ids: pd.Series
    cells: pd.DataFrame
    delimiter: str | None

    def has(self, name: str) -> bool:
        """Whether a column has this name, however it is spelt."""
        return name_key(name) in map(name_key, self.cells)

    def is_id(self, name: str) -> bool:
        """Whether this is the name of the ID column."""
        return name_key(name) == name_key(self.ids.name)

    def column(self, name: str) -> str:
        """The file's own spelling of a column's name."""
        found = [name] if name in self.cells else [other for other in self.cells if name_key(other) == name_key(name)]
        if len(found) > 1:
            raise self.error(f"{name!r} could be any of the columns {listing(found)}.")
        if not found:
            raise self.error(f"no column {name!r}. {suggestion(name, self.cells.columns)}")
        return found[0]

    def columns(self, patterns: Iterable[str]) -> list[str]:
        """The columns that names or patterns with * and ? pick, each once."""
        picked: list[str] = []
        for pattern in patterns:
            if pattern in self.cells or not re.search(r"[*?]", pattern):
                picked.append(self.column(pattern))
                continue
            matches = [name for name in self.cells if fnmatchcase(name_key(name), name_key(pattern))]
            if not matches:
                raise self.error(f"no column matches {pattern!r}. It has {listing(self.cells.columns)}.")
            picked += matches
        return list(dict.fromkeys(picked))

    def categories(self, name: str) -> pd.Series:
        """A column with one spelling for each value, and "" for what is missing."""
        cells = self.cells[self.column(name)]
        keys = cells.map(value_key)
        spelling = cells.groupby(keys).agg(lambda spellings: spellings.mode().iloc[0])
        return keys.map(spelling).mask(keys.isin(self.missing_keys), "")

    @property
    def missing_keys(self) -> set[str]:
        """The `value_key` of every text that stands for a missing value."""
        return {value_key(code) for code in (*MISSING, *self.source.missing)}

    def error(self, cause: str, row: int | None = None, column: str | None = None) -> InputError:
        """An error to raise, which names the table and any row or column before the `cause`."""
        place = str(self.source.table)
        if row and isinstance(self.source.table, GivenFrame) and self.ids.get(row):
            place += f", subject {self.ids[row]!r}"
        elif row:
            place += f", row {row}"
        if column:
            place += f", column {column!r}"
        return InputError(f"{place}: {cause}")


def value_key(text: str) -> str:
    """The same for `AD`, `ad ` and `Ad`, and for `1` and `1.0`."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", " ".join(unicodedata.normalize("NFKC", text).casefold().split()))


def read_table(source: TableSource, cohort_id: str | None = None, *, one_row_each: bool = True) -> Table:
    """The rows of `source` that its `where` keeps.

    `cohort_id` is the subjects table's ID column, which is tried first if `source` names none. With `one_row_each`,
    an ID that appears twice is an error.
    """
    usual_ids = [cohort_id, *ID_COLUMNS] if cohort_id else list(ID_COLUMNS)
    if isinstance(source.table, GivenFrame):
        cells = frame_cells(source.table, source.id, usual_ids)
    else:
        cells = read_cells(source.table, [source.id] if source.id else usual_ids, source.sheet, source.encoding)
    frame = _frame(cells, source)
    ids = frame.pop(cells.header[cells.id_position])
    table = Table(source, ids, frame.drop(columns=_row_numbers(frame)), cells.delimiter)
    for name, wanted in source.where.items():
        column = table.cells[table.column(name)].loc[ids.index]
        ids = ids[column.map(value_key).isin([value_key(value) for value in wanted])]
        if ids.empty:
            raise table.error(f"no row has {listing(wanted)}. Found: {listing(sorted(set(column)))}.", column=name)
    if ids.empty:
        raise table.error("no rows below the header.")
    if (ids == "").any():
        raise table.error("this row has values but no subject ID.", ids.index[ids == ""][0])
    if one_row_each and ids.duplicated().any():
        twice = ids[ids.duplicated()].iloc[0]
        raise table.error(
            f"subject {twice!r} is in rows {', '.join(map(str, ids.index[ids == twice]))}. Keep one row a subject; "
            "to select a visit, add for example `where: {VISCODE: bl}` to this table's settings."
        )
    ids = ids.sort_values(kind="stable")
    return Table(source, ids, table.cells.loc[ids.index], cells.delimiter)


def _frame(cells: Cells, source: TableSource) -> pd.DataFrame:
    width = len(cells.header)
    used = max(position for position, name in enumerate(cells.header) if name) + 1
    rows = {}
    for number, row in cells.rows:
        if any(row[width:]) or 1 < len(row) < used or any("\n" in cell for cell in row[-1:] if len(row) < used):
            raise InputError(
                f"{source.table}, row {number}: {len(row)} cells, but the header has {width}. Look for a lost "
                "cell, an unclosed quote, or a delimiter inside an unquoted value."
            )
        if row != cells.header:
            rows[number] = (row + [""] * width)[:width]
    names = [name or f"Unnamed: {position}" for position, name in enumerate(cells.header)]
    repeated = pd.Index(names)[pd.Index(names).duplicated()]
    if len(repeated):
        raise InputError(f"{source.table}: more than one column is named {repeated[0]!r}.")
    text = np.array(list(rows.values()), dtype=object).reshape(len(rows), width)
    frame = pd.DataFrame(text, index=list(rows), columns=names, dtype=object)
    return frame.drop(columns=[name for name in names if name.startswith("Unnamed: ") and not frame[name].any()])


def _row_numbers(frame: pd.DataFrame) -> list[str]:
    """The unnamed columns that R and pandas write. In a table sorted by diagnosis they give it away."""
    return [name for name in frame if re.fullmatch(r"Unnamed: 0(\.\d+)?|\.\.\.1|row\.?names", name)]
