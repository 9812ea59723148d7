"""A modality's features from a table."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from viewalign.config.tables import TableModality
from viewalign.core.errors import listing
from viewalign.core.features import Features
from viewalign.core.notes import Note, strangers_note
from viewalign.readers.cells import name_key
from viewalign.readers.identifiers import match_ids
from viewalign.readers.numbers import TRUTH, read_numbers
from viewalign.readers.subjects import SIMULATED_COLUMN, Subjects
from viewalign.readers.table import Table, read_table, value_key

NUMBER_LIKE = re.compile(r"\W*(\d|inf)")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b")
DISTINCT_VALUES_OF_ONE_PERSON = 10  # two people do not share this many by chance
MOST_CATEGORIES = 100
FEWEST_ROWS_TO_JUDGE = 10


@dataclass(frozen=True)
class ModalityTable:
    """The `features` of those who have any, the `columns` of the `source` that they are from, and `notes` on it."""

    source: TableModality
    features: Features
    columns: list[str]
    notes: list[Note]

    @property
    def subjects(self) -> np.ndarray:
        """The IDs of those who have the modality."""
        return self.features.subjects

    @property
    def feature_names(self) -> list[str]:
        """In the table's order."""
        return self.features.names.tolist()


def read_modality(name: str, source: TableModality, subjects: Subjects) -> ModalityTable:
    """The modality `name`, for the cohort's `subjects`."""
    table = read_table(source, subjects.table.ids.name)
    columns, notes = feature_columns(name, table, source, subjects.label_column)
    subject_of = match_ids(table.ids.tolist(), subjects.ids.tolist(), source.table)
    known = table.ids.isin(subject_of)
    notes += strangers_note(name, table.ids[~known].tolist())
    ids = table.ids[known].map(subject_of).sort_values()
    values, limits = feature_values(replace(table, ids=ids, cells=table.cells.loc[ids.index]), source, columns)
    notes += [
        Note(f"{name}: {count} values of {column} are assay limits (< or >), and count as the limit.")
        for column, count in limits.items()
    ]
    empty = values.isna().all()
    if empty.all():
        raise table.error(f"no subject has a value for {name!r}.")
    if empty.any():
        notes.append(Note(f"{name}: nobody has a value for {listing(values.columns[empty])}."))
    twins = values[values.duplicated(keep=False)]
    repeated = ids[twins.index[twins.nunique(axis=1) >= DISTINCT_VALUES_OF_ONE_PERSON]].tolist()
    if repeated:
        notes.append(
            Note(f"{name}: {len(repeated)} subjects have another's very values. Is anyone listed twice?", repeated)
        )
    features = Features.from_frame(values.set_axis(ids).dropna(how="all"))
    return ModalityTable(source, features, columns, notes)


def feature_columns(name: str, table: Table, source: TableModality, label: str) -> tuple[list[str], list[Note]]:
    """The columns that become features: never the `label` column, a row number or a setting's own column."""
    named = {name_key(column) for column in source.columns or ()}
    if name_key(label) in named:
        raise table.error(f"the diagnosis column {label!r} cannot be a feature of {name!r}.")
    columns = table.columns([*(source.columns or ["*"]), *source.categorical])
    serving = table.columns([*source.where, *filter(None, [source.divide_by])])
    unwanted = {*table.columns(source.exclude), *(column for column in serving if name_key(column) not in named)}
    columns = [column for column in columns if column not in unwanted]
    unfit = [
        column
        for column in columns
        if name_key(column) not in named
        and (name_key(column) in (name_key(label), SIMULATED_COLUMN) or _identifies_rows(table, column))
    ]
    asked_for = {*table.columns(source.categorical), *(column for column in columns if name_key(column) in named)}
    words = [
        column for column in columns if column not in asked_for and column not in unfit and _is_words(table, column)
    ]
    columns = [column for column in columns if column not in unfit + words]
    for column in columns:
        if column.startswith("Unnamed: "):
            raise table.error(f"column {int(float(column[9:])) + 1} has values but no name.")
    if not columns and not source.ratios:
        raise table.error(f"no columns are left for {name!r}.")
    reasons = {"a label, ID or row number": unfit, "text or dates; list categories under `categorical:`": words}
    return columns, [
        Note(f"{name}: not used as features ({reason}): {listing(left)}.") for reason, left in reasons.items() if left
    ]


def _is_words(table: Table, column: str) -> bool:
    """Whether a column has values, and none of them could be meant as a number."""
    missing, found = table.missing_keys, False
    for text in table.cells[column]:
        key = value_key(text)
        if key not in missing:
            if key in TRUTH or (NUMBER_LIKE.match(key) and not DATE.match(key)):
                return False
            found = True
    return found


def _identifies_rows(table: Table, column: str) -> bool:
    cells = table.cells[column]
    if len(cells) < FEWEST_ROWS_TO_JUDGE or not cells.iloc[0].isdecimal():
        return False
    numbers = pd.to_numeric(cells, errors="coerce")
    counts_rows = np.array_equal(np.sort(numbers) - numbers.min(), np.arange(len(cells))) and numbers.min() <= 2
    return counts_rows or numbers.equals(pd.to_numeric(table.ids, errors="coerce"))


def feature_values(table: Table, source: TableModality, columns: list[str]) -> tuple[pd.DataFrame, dict[str, int]]:
    """The features from these `columns`: numbers, then ratios, then categories. Also the counts of assay limits."""
    categorical = [column for column in table.columns(source.categorical) if column in columns]
    plain = [column for column in columns if column not in categorical]
    ratios = [(table.column(top), table.column(bottom)) for top, bottom in source.ratios]
    divisor = [table.column(source.divide_by)] if source.divide_by else []
    operands = [column for pair in ratios for column in pair]
    numbers, limits = read_numbers(table, list(dict.fromkeys(plain + operands + divisor)))
    for column in [bottom for _, bottom in ratios] + divisor:
        zeros = numbers.index[numbers[column] == 0]
        if len(zeros):
            raise table.error("cannot divide by 0. If it means 'missing', add `missing: [0]`.", zeros[0], column)
    parts = [numbers[plain].div(numbers[divisor[0]], axis=0) if divisor else numbers[plain]]
    parts += [(numbers[top] / numbers[bottom]).rename(f"{top}/{bottom}") for top, bottom in ratios]
    parts += [indicators(table, column) for column in categorical]
    values = pd.concat(parts, axis=1)
    clashing = values.columns[values.columns.duplicated() | (values.columns == "subject_id")]
    if len(clashing):
        raise table.error(f"two columns would be named {clashing[0]!r}. Leave one out with `exclude:`.")
    return values, limits


def indicators(table: Table, column: str) -> pd.DataFrame:
    """One 0/1 column for each category of `column`, with NaN where it is missing."""
    keys = table.categories(column).map(value_key)
    levels = sorted(set(keys) - {""})
    if len(levels) > MOST_CATEGORIES:
        raise table.error(f"{len(levels)} categories, and the limit is {MOST_CATEGORIES}.", column=column)
    return pd.DataFrame({f"{column}={level}": (keys == level).astype(float).mask(keys == "") for level in levels})
