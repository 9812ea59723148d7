"""Tables that are not one row a subject in one file. Each layout is a function that makes them so."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError
from viewalign.core.limits import check_cells
from viewalign.core.notes import Note
from viewalign.readers.cells import name_key
from viewalign.readers.identifiers import common_spellings, first_spellings
from viewalign.readers.table import Table, value_key


def widened(table: Table) -> Table:
    """A `long` table, with one column a feature. Any other table is left as it is."""
    long = table.source.long
    if long is None or not all(map(table.has, long.names)):
        return table
    parts = pd.concat([table.categories(name) for name in long.names], axis=1)
    values = table.cells[table.column(long.values)]
    nameless = (parts == "").all(axis=1)
    if (nameless & (values != "")).any():
        raise table.error("this value has no name.", values.index[nameless & (values != "")][0], long.names[0])
    names = parts.iloc[:, 0].str.cat(parts.iloc[:, 1:], sep=" ") if len(long.names) > 1 else parts.iloc[:, 0]
    rows = pd.DataFrame({"id": table.ids, "name": names.str.strip(), "value": values})[~nameless].drop_duplicates()
    twice = rows[rows.duplicated(["id", "name"])]
    if len(twice):
        raise table.error(
            f"subject {twice.id.iloc[0]!r} has a second value of {twice.name.iloc[0]!r}. Select a visit with `where:`, "
            "or add the column that tells the two apart to `long.names`.",
            twice.index[0],
        )
    check_cells(table.source.table, rows.id.nunique() * rows.name.nunique())
    wide = rows.pivot(index="id", columns="name", values="value").reindex(columns=rows.name.unique())
    return _rearranged(replace(table, value_labels={}), wide)


def joined(parts: Sequence[Table], source: TableSource) -> Table:
    """Files with other columns, other subjects, or both. Where two have the same cell, they must agree."""
    # Files of the same measurements hold other subjects or visits, so there P1_m12 is not P1.
    spell = first_spellings if any(_measure_the_same(*pair) for pair in combinations(parts, 2)) else common_spellings
    spelling = spell({str(part.source.table): part.ids.tolist() for part in parts})
    columns: dict[str, str] = {}
    frames = []
    for part in parts:
        earlier = dict(columns)
        columns = {name_key(name): name for name in part.cells} | columns
        frame = part.cells.set_axis(part.ids.map(spelling).to_numpy())
        frames.append(frame.rename(columns=lambda name, earlier=earlier: earlier.get(name_key(name), name)))
    check_cells(source.table, len(set(spelling.values())) * len(columns))
    whole, missing = frames[0], parts[0].missing_keys
    for part, frame in zip(parts[1:], frames[1:], strict=True):
        _refuse_disagreement(whole, frame, part, missing)
        if whole.index.intersection(frame.index).empty and whole.columns.intersection(frame.columns).empty:
            raise InputError(
                f"{part.source.table} has no subject and no column in common with {parts[0].source.table}. It has "
                f"{frame.index[0]!r}, and that has {whole.index[0]!r}: spell the IDs alike."
            )
        order = whole.columns.union(frame.columns, sort=False)
        whole = whole.mask(whole.isin([text for text in pd.unique(whole.to_numpy().ravel()) if _is_gap(text, missing)]))
        whole = whole.combine_first(frame)[order]
    notes = [note for part in parts for note in part.notes]
    widths = sum(pd.Series(len(frame.columns), frame.index).reindex(whole.index, fill_value=0) for frame in frames)
    partial = whole.index[widths < len(columns)]
    if len(partial):
        notes.append(
            Note(
                f"{source.table.name}: {len(partial)} subjects lack the columns of a file that they are not in.",
                partial.tolist(),
            )
        )
    labels = {
        columns[name_key(name)]: each for part in parts for name, each in part.value_labels.items() if part.has(name)
    }
    delimiter = ";" if any(part.delimiter == ";" for part in parts) else parts[0].delimiter
    unselected = sum(part.unselected for part in parts)
    table = Table(source, parts[0].ids, parts[0].cells, delimiter, labels, notes, unselected=unselected)
    return _rearranged(table, whole)


def _measure_the_same(first: Table, second: Table) -> bool:
    ours, theirs = (set(map(name_key, table.cells)) for table in (first, second))
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


def _is_gap(text: object, missing: set[str]) -> bool:
    return not isinstance(text, str) or value_key(text) in missing


def _refuse_disagreement(whole: pd.DataFrame, frame: pd.DataFrame, part: Table, missing: set[str]) -> None:
    first, second = whole.align(frame, join="inner")
    for row, column in np.argwhere(first.to_numpy() != second.to_numpy()):
        texts = [first.iat[row, column], second.iat[row, column]]
        if any(_is_gap(text, missing) for text in texts) or value_key(texts[0]) == value_key(texts[1]):
            continue
        earlier, later = pd.to_numeric(texts, errors="coerce")
        if not np.isclose(earlier, later, rtol=1e-6, atol=0):
            raise InputError(
                f"{part.source.table}, column {first.columns[column]!r}: subject {first.index[row]!r} has "
                f"{texts[1]!r} here, and {texts[0]!r} in an earlier file. If these are two measurements, give their "
                "columns different names, or make each file a modality."
            )


def _rearranged(table: Table, wide: pd.DataFrame) -> Table:
    """The `table`, with the cells of `wide`, which is indexed by ID."""
    rows, cells = np.arange(1, len(wide) + 1), wide.astype(object).where(wide.notna(), "").to_numpy()
    ids = pd.Series(wide.index.to_numpy(object), rows, object, table.ids.name)
    return replace(table, ids=ids, cells=pd.DataFrame(cells, rows, list(wide.columns), object), is_rearranged=True)
