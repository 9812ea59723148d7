"""The names of the regions in a label image."""

import re
from pathlib import Path

import numpy as np

from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError
from viewalign.readers.numbers import read_numbers
from viewalign.readers.reading import read_table

# A line of a FreeSurfer colour table: an index, a name, and red, green, blue and transparency.
COLOUR_TABLE_ROW = re.compile(r"^ *(\d+)[ \t]+(\S+)(?:[ \t]+\d+){4}\s*$", re.MULTILINE)


def read_label_table(path: Path) -> tuple[tuple[int, str], ...]:
    """Each region's index and name, in the order of the indices, less the background's 0.

    The file is a table with the columns index and name, or a colour table like FreeSurferColorLUT.txt.
    """
    rows = _colour_table(path) if path.suffix.lower() in (".txt", ".ctab") and path.is_file() else []
    rows = rows or _table(path)
    if len({index for index, _ in rows}) < len(rows):
        raise InputError(f"{path}: each region needs a whole number of its own as its index.")
    return tuple(sorted((index, name) for index, name in rows if index != 0))


def _colour_table(path: Path) -> list[tuple[int, str]]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return [(int(index), name) for index, name in COLOUR_TABLE_ROW.findall(text)]


def _table(path: Path) -> list[tuple[int, str]]:
    try:
        table = read_table(TableSource(table=path, id="name"))
    except InputError as error:  # the reader speaks of subjects
        raise InputError(f"each region needs a row with an `index` and a `name` of its own. {error}") from None
    (indices,) = read_numbers(table, [table.column("index")])[0].to_numpy().T
    if np.any(indices % 1 != 0):
        raise table.error("each region needs a whole number of its own in the column 'index'.")
    return [(int(index), name) for index, name in zip(indices, table.ids, strict=True)]
