"""The one path from a table's settings to its cells: a format, then the rows that count, then a layout."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.config.tables import TableSource
from viewalign.core.arrays import part_of
from viewalign.core.errors import InputError
from viewalign.core.frames import GivenFrame, Parts
from viewalign.core.limits import check_cells
from viewalign.readers.cells import NO_NAME, Cells, read_cells
from viewalign.readers.frames import frame_cells
from viewalign.readers.layouts import joined, widened
from viewalign.readers.rows import selected, without_non_subjects
from viewalign.readers.subject_files import subject_file_cells
from viewalign.readers.table import Table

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


def read_table(
    source: TableSource, cohort_id: str | None = None, *, one_row_each: bool = True, lenient: bool = False
) -> Table:
    """The rows of `source` that its `where` keeps, with one column a feature.

    `cohort_id` is the subjects table's ID column, which is tried first if `source` names none. With `one_row_each`,
    an ID that appears twice is an error. `lenient` passes over a `where` or a `long` whose columns are not there.
    """
    usual_ids = [cohort_id, *ID_COLUMNS] if cohort_id else list(ID_COLUMNS)
    files = source.table if isinstance(source.table, Parts) else [source.table]
    parts = [_part(source.model_copy(update={"table": each}), usual_ids) for each in files]
    for name in [] if lenient else [*source.where, *(source.long.names if source.long else ())]:
        if not any(part.has(name) for part in parts):
            parts[0].column(name)  # says what it has instead
    parts = [widened(without_non_subjects(selected(part))) for part in parts]
    for part in parts if one_row_each or len(parts) > 1 else ():
        _refuse_repeated_ids(part)
    table = joined(parts, source) if len(parts) > 1 else parts[0]
    return table.sorted_by(table.ids)


def _part(source: TableSource, usual_ids: Sequence[str]) -> Table:
    given, is_rearranged = source.table, False
    if isinstance(given, GivenFrame):
        cells = frame_cells(given, source.id, usual_ids)
    elif "{subject}" in str(given):
        cells, layout = subject_file_cells(source, usual_ids[0])
        source, is_rearranged = source.model_copy(update={"long": layout}), True
    else:
        assert isinstance(given, Path)
        cells = read_cells(given, source.id, usual_ids, source.sheet, source.encoding)
    ids, frame = _ids_and_frame(cells, source)
    return Table(source, ids, frame, cells.delimiter, cells.value_labels, is_rearranged=is_rearranged)


def _ids_and_frame(cells: Cells, source: TableSource) -> tuple[pd.Series, pd.DataFrame]:
    """Without the row numbers that R and pandas write. In a table sorted by diagnosis they give it away."""
    is_text = cells.delimiter is not None
    used = max(position for position, name in enumerate(cells.header) if name) + 1
    width = len(cells.header) if is_text else max(used, *(len(row) for _, row in cells.rows[:50]), 0)
    check_cells(source.table, width * len(cells.rows))
    header, rows = (cells.header + [""] * width)[:width], {}
    for number, row in cells.rows:
        is_short = len(row) < used and (len(row) > 1 or "\n" in row[-1])
        if any(row[width:]) or (is_text and (is_short or row[-1] == "\n")):
            advice = "a lost cell, an unclosed quote, or a delimiter inside an unquoted value"
            raise InputError(
                f"{source.table}, row {number}: {len(row)} cells, but the header has {width}. Look for "
                f"{advice if is_text else 'a stray cell beside the table'}."
            )
        if row != cells.header:
            rows[number] = row if len(row) == width else (row + [""] * width)[:width]
    text = np.array(list(rows.values()), dtype=object).reshape(len(rows), width)
    # A blank heading means row names only on the left.
    kept = [
        position
        for position, name in enumerate(header)
        if position == cells.id_position
        or (not (NO_NAME.fullmatch(name) and (name or position == 0)) and (name or text[:, position].any()))
    ]
    names = pd.Index([header[position] or f"Unnamed: {position}" for position in kept], dtype=object)
    if names.has_duplicates:
        raise InputError(f"{source.table}: more than one column is named {names[names.duplicated()][0]!r}.")
    is_id = np.array(kept) == cells.id_position
    ids = pd.Series(text[:, cells.id_position].copy(), list(rows), dtype=object, name=names[is_id][0])
    values = part_of(text, columns=np.array(kept)[~is_id])
    return ids, pd.DataFrame(values, ids.index, names[~is_id], dtype=object, copy=False)


def _refuse_repeated_ids(table: Table) -> None:
    ids = table.ids
    if ids.duplicated().any():
        twice = ids[ids.duplicated()].iloc[0]
        rows = ", ".join(map(str, ids.index[ids == twice][:8]))
        raise table.error(
            f"subject {twice!r} is in {'several rows' if table.is_rearranged else f'rows {rows}'}. Keep one row a "
            "subject. To select a visit, add for example `where: {VISCODE: bl}` to this table's settings. If each row "
            "is one measurement, add for example `long: {names: Assay, values: NPX}`. If that ID is nobody's, list it "
            "under `missing:`."
        )
