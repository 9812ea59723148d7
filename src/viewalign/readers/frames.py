"""A data frame's cells, as text, so that it meets the same rules and checks as a file."""

import csv
import io
from collections.abc import Sequence

import pandas as pd

from viewalign.core.errors import InputError, suggestion
from viewalign.core.frames import GivenFrame
from viewalign.core.limits import check_cells
from viewalign.readers.cells import Cells, name_key
from viewalign.readers.formats.sheet import filled_rows


def frame_cells(frame: GivenFrame, id_column: str | None, usual_ids: Sequence[str]) -> Cells:
    """The IDs are the index, unless `id_column` names a column, or the index has no name and a column a usual one."""
    data = frame.data
    if isinstance(data.index, pd.MultiIndex) or isinstance(data.columns, pd.MultiIndex):
        raise InputError(f"{frame}: has several levels of rows or columns. Give it one row a subject, indexed by ID.")
    check_cells(frame, data.size)
    header = [str(name).strip() for name in data.columns]
    keys = [name_key(name) for name in header]
    index_name = None if data.index.name is None else str(data.index.name)
    id_column = (id_column or "").strip()
    named = id_column or index_name
    for name in [named] if named else usual_ids:
        if name_key(name) in keys:
            return _cells(data, header, keys.index(name_key(name)))

    if id_column and name_key(id_column) != name_key(index_name or ""):
        raise InputError(f"{frame}: no column {id_column!r} of subject IDs. {suggestion(id_column, header)}")
    if index_name is None and data.index.equals(pd.RangeIndex(len(data))):
        raise InputError(
            f"{frame}: its index is just the row numbers, by which different people could be joined. Index it by "
            "subject ID with `set_index`; or, if those numbers are the IDs, add `.rename_axis('subject_id')`."
        )
    with_ids = data.copy().set_axis(range(len(header)), axis=1).reset_index(names="id")
    return _cells(with_ids, [index_name or "subject_id", *header], 0)


def _cells(data: pd.DataFrame, header: list[str], id_position: int) -> Cells:
    lines = csv.reader(io.StringIO(data.to_csv(header=False, index=False), newline=""))
    return Cells(header, id_position, list(filled_rows(enumerate(lines, start=1))), None)
