"""Columns of the subjects table, as numbers for a model or as they are for the report."""

from collections.abc import Sequence

import pandas as pd

from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.readers.codes import without_codes
from viewalign.readers.numbers import LIMIT, NUMBER, read_numbers
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import indicators


def read_column(subjects: Subjects, name: str) -> pd.Series:
    """The column `name` as floats or text, by subject ID, with NaN for what is missing.

    A column that is mostly numbers must be all numbers: a typo in an age must not turn ages into categories.
    """
    return _with_notes(subjects, name)[0]


def code_notes(subjects: Subjects, names: Sequence[str]) -> list[Note]:
    """On the numbers in these columns that `read_column` takes for gaps."""
    columns = dict.fromkeys(subjects.table.column(name) for name in names if subjects.table.has(name))
    return [note for column in columns for note in _with_notes(subjects, column)[1]]


def _with_notes(subjects: Subjects, name: str) -> tuple[pd.Series, list[Note]]:
    table = subjects.table
    column = table.column(name)
    texts = table.categories(column)
    given = table.cells[column][texts != ""]
    if given.empty:
        raise table.error("nobody has a value.", column=column)
    numbers_as_text = [text for text in given.unique() if _is_number(text)]
    if (
        given.isin(numbers_as_text).mean() > 0.5
        and column not in subjects.categorical
        and not table.is_labelled(column)
    ):
        numbers, notes = without_codes(read_numbers(table, [column])[0], table.source.not_missing)
        return numbers[column].set_axis(subjects.ids), notes
    return texts.mask(texts == "").astype(object).set_axis(subjects.ids).rename(column), []


def _is_number(text: str) -> bool:
    return any(pattern.fullmatch(LIMIT.sub("", text)) for pattern in NUMBER.values())


def other_columns(subjects: Subjects, names: Sequence[str], unwanted: Sequence[str]) -> list[str]:
    """Those of the `names` that are not columns among the `unwanted`, however either is spelt."""
    left_out = set(map(subjects.table.column, unwanted))
    return [name for name in names if subjects.table.column(name) not in left_out]


def column_features(subjects: Subjects, names: Sequence[str]) -> Features:
    """These columns of the subjects table: numbers as they are, and one indicator a category."""
    parts = []
    for name in names:
        values = read_column(subjects, name)
        parts.append(
            values if values.dtype == float else indicators(subjects.table, values.name).set_axis(subjects.ids)
        )
    return Features.from_frame(pd.concat(parts, axis=1))
