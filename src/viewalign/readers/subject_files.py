"""A table that is one file a subject."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from viewalign.config.tables import LongLayout, TableSource
from viewalign.core.errors import InputError, listing
from viewalign.core.limits import check_cells
from viewalign.readers.cells import Cells, name_key, read_own_cells
from viewalign.readers.patterns import by_pattern
from viewalign.readers.table import MISSING

NUMBER_LIKE = r"[<>+-]?[\d.,]+([eE][+-]?\d+)?"
ROW_NUMBERS = ("", "index", "id", "label", "label_id", "label_value", "roi_id", "segid")


def subject_file_cells(source: TableSource, id_name: str) -> tuple[Cells, LongLayout | None]:
    """Every file's rows under one header, with their subject in a first column; and the layout that those rows have.

    A file has one row, or else one row a feature. `id_name` is the heading of the IDs, which replace any of its own.
    """
    assert isinstance(source.table, Path)
    files = defaultdict(list)
    for subject, path in sorted(by_pattern(source.table, [])):
        files[subject].append(path)
    if not files:
        raise InputError(f"{source.table}: no such file, for any subject.")
    frames, delimiter, count = [], None, 0
    for subject, paths in files.items():
        if len(paths) > 1:
            raise InputError(f"Subject {subject!r} has more than one file: {listing(paths)}. Narrow the pattern.")
        frame, delimiter = _own_frame(paths[0], source)
        own_ids = [name for name in frame if name_key(name) == name_key(id_name)]
        frames.append(frame.drop(columns=own_ids).set_axis([subject] * len(frame)))
        count += frame.size
        check_cells(source.table, count)
    check_cells(source.table, sum(map(len, frames)) * len({name for frame in frames for name in frame}))
    stacked = pd.concat(frames).fillna("")
    layout = source.long or (_layout(stacked, source.table) if stacked.index.has_duplicates else None)
    rows = list(enumerate(map(list, stacked.itertuples(name=None)), 1))
    return Cells([id_name, *stacked.columns], 0, rows, delimiter), layout


def _own_frame(path: Path, source: TableSource) -> tuple[pd.DataFrame, str | None]:
    ((_, header), *rows), sheet = read_own_cells(path, source.sheet, source.encoding)
    if not rows or pd.Series(header).str.fullmatch(NUMBER_LIKE).any() or len(set(header)) < len(header):
        raise InputError(f"{path}: expected a first row of different names, and rows of values below it.")
    for number, cells in rows:
        if any(cells[len(header) :]) or (sheet.delimiter and len(cells) < len(header)):
            raise InputError(f"{path}, row {number}: {len(cells)} cells, but the header has {len(header)}.")
    padded = [(cells + [""] * len(header))[: len(header)] for _, cells in rows]
    names = [name or "name" for name in header]
    return pd.DataFrame(padded, columns=names, dtype=object), sheet.delimiter


def _layout(stacked: pd.DataFrame, pattern: Path) -> LongLayout:
    """The one column of words names the features, and the one column of numbers that is no index has their values."""
    given = {name: cells[~cells.str.casefold().isin(MISSING)] for name, cells in stacked.items()}
    is_numbers = {name: cells.str.fullmatch(NUMBER_LIKE).mean() > 0.5 for name, cells in given.items() if len(cells)}
    names = [name for name, numeric in is_numbers.items() if not numeric]
    values = [name for name, numeric in is_numbers.items() if numeric and name_key(name) not in (*ROW_NUMBERS, "name")]
    if len(names) != 1 or len(values) != 1:
        raise InputError(
            f"{pattern}: each file has several rows, and the columns {listing(stacked.columns, 25)}. Say which names "
            "the features and which has their values, as in `long: {names: region, values: mean}`."
        )
    return LongLayout(names=names, values=values[0])
