"""A modality's features from a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.config.tables import TableModality
from viewalign.core.errors import listing
from viewalign.core.features import Features
from viewalign.core.notes import Note, strangers_note
from viewalign.readers.cells import name_key
from viewalign.readers.codes import without_codes
from viewalign.readers.identifiers import loose_id, match_ids
from viewalign.readers.numbers import TRUTH, read_numbers
from viewalign.readers.person_columns import person_columns
from viewalign.readers.reading import read_table
from viewalign.readers.redcap import status_columns, without_empty_forms
from viewalign.readers.subjects import SIMULATED_COLUMN, Subjects
from viewalign.readers.table import Table, value_key

NUMBER_LIKE = re.compile(r"\W*(\d|inf)")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b")
MOST_LEVELS_OF_A_CODE = 10
MOST_CATEGORIES = 100
FEWEST_ROWS_TO_JUDGE = 10
ROW_NAMES = re.compile(r"x(\.\d+)?|index|level_\d|v1|row|obs", re.IGNORECASE)  # what a second saving calls them
OF_FREESURFER = re.compile(r"Measure:volume|[lr]h\.aparc.*\.(thickness|area|volume)")


@dataclass(frozen=True)
class ModalityTable:
    """One modality, read from a table.

    Attributes
    ----------
    source, reserved : what it was read with, as in `read_modality`.
    features, columns : those of the subjects who have any, and the table's columns that they are from.
    codes : those columns that have few levels, by subject and as text, with NaN for what is missing.
    people : by subject, any columns that plainly say who they are.
    notes : for the user.
    """

    source: TableModality
    reserved: Sequence[str]
    features: Features
    columns: list[str]
    codes: pd.DataFrame
    people: pd.DataFrame
    notes: list[Note]

    @property
    def subjects(self) -> np.ndarray:
        """The IDs of those who have the modality."""
        return self.features.subjects

    @property
    def feature_names(self) -> list[str]:
        """In the table's order."""
        return self.features.names.tolist()


def read_modality(name: str, source: TableModality, subjects: Subjects, reserved: Sequence[str] = ()) -> ModalityTable:
    """The modality `name`, for the cohort's `subjects`. The `reserved` columns are features only on request."""
    table = read_table(source, subjects.table.ids.name)
    who = person_columns(table)
    columns, notes = feature_columns(name, table, source, [subjects.label_column, *who], reserved)
    subject_of = match_ids(table.ids.tolist(), subjects.ids.tolist(), source.table)
    known = table.ids.isin(subject_of)
    notes += [*table.notes, *strangers_note(name, table.ids[~known].tolist())]
    if any(loose_id(text) != loose_id(subject) for text, subject in subject_of.items()):
        notes.append(
            Note(f"{name}: its IDs are read as file names, each with a subject's ID in it.", [*subject_of][:3])
        )
    table = table.sorted_by(table.ids[known].map(subject_of))
    values, remarks = feature_values(table, source, columns, find_codes=True)
    notes += [Note(f"{name}: {each.text}") for each in remarks]
    empty = values.isna().all()
    if empty.all():
        raise table.error(f"no subject has a value for {name!r}.")
    if empty.any():
        notes.append(Note(f"{name}: nobody has a value for {listing(values.columns[empty])}."))
    features = Features.from_frame(values.set_axis(table.ids).dropna(how="all"))
    by_column = zip(columns, table.cells[columns].to_numpy().T, strict=True)
    few = [column for column, texts in by_column if _has_few_levels(texts)]
    codes = _as_text(table, few).replace("", np.nan)
    codes = codes.loc[:, codes.nunique() <= MOST_LEVELS_OF_A_CODE]
    return ModalityTable(source, reserved, features, columns, codes, _as_text(table, who), notes)


def _has_few_levels(texts: np.ndarray) -> bool:
    """Twice the limit counts, as one level may have several spellings. The first rows settle most columns."""
    return all(len(set(part)) <= 2 * MOST_LEVELS_OF_A_CODE for part in (texts[:100], texts))


def _as_text(table: Table, columns: Sequence[str]) -> pd.DataFrame:
    cells = table.cells[list(columns)].set_axis(table.ids)
    keys = {text: value_key(text) for text in pd.unique(cells.to_numpy().ravel())}
    missing = table.missing_keys
    return cells.map(lambda text: "" if keys[text] in missing else keys[text])


def feature_columns(
    name: str, table: Table, source: TableModality, identifying: Sequence[str], reserved: Sequence[str]
) -> tuple[list[str], list[Note]]:
    """The columns that become features, and notes on those that do not.

    `identifying` are the label's column, which is never one, and then any that name the person.
    """
    label, barred = identifying[0], {SIMULATED_COLUMN, *map(name_key, [*identifying, *status_columns(table)])}
    named = {name_key(column) for column in source.columns or ()}
    if name_key(label) in named:
        raise table.error(f"the diagnosis column {label!r} cannot be a feature of {name!r}.")
    columns = table.columns([*(source.columns or ["*"]), *source.categorical])
    serving = table.columns([*filter(table.has, source.where), *filter(None, [source.divide_by])])
    unwanted = {*table.columns(source.exclude), *(column for column in serving if name_key(column) not in named)}
    columns = [column for column in columns if column not in unwanted]
    unfit = [
        column
        for column in columns
        if name_key(column) not in named and (name_key(column) in barred or _identifies_rows(table, column))
    ]
    asked_for = {*table.columns(source.categorical), *(column for column in columns if name_key(column) in named)}
    unasked = [column for column in columns if column not in asked_for and column not in unfit]
    words = [column for column in unasked if _is_words(table, column)]
    reserved_keys = set(map(name_key, reserved))
    otherwise_used = [column for column in unasked if name_key(column) in reserved_keys and column not in words]
    left_out = {*unfit, *words, *otherwise_used}
    columns = [column for column in columns if column not in left_out]
    for column in columns:
        if column.startswith("Unnamed: "):
            raise table.error(f"column {int(float(column[9:])) + 1} has values but no name.")
    if not columns and not source.ratios:
        hint = f" To use {listing(otherwise_used)} as features too, name them in `columns:`." if otherwise_used else ""
        raise table.error(f"no columns are left for {name!r}.{hint}")
    reasons = {
        "a label, ID, row number or form's status": unfit,
        "text or dates; list categories under `categorical:`": words,
        "a covariate, site or group; name it in `columns:` to use it": otherwise_used,
    }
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
    if not table.is_rearranged:  # rows may have been left out since they were numbered
        in_order = numbers.sort_index()
        follows_rows = (in_order - in_order.index).nunique(dropna=False) == 1 and in_order.notna().all()
        counts_rows |= follows_rows or bool(
            ROW_NAMES.fullmatch(column) and (in_order % 1 == 0).all() and in_order.is_unique
        )
    return counts_rows or numbers.equals(pd.to_numeric(table.ids, errors="coerce"))


def feature_values(
    table: Table, source: TableModality, columns: list[str], find_codes: bool = False
) -> tuple[pd.DataFrame, list[Note]]:
    """The features from these `columns`: numbers, then ratios, then categories. Also notes on how they were read.

    `find_codes` looks for numbers that stand for a gap. That goes by the other rows, which a new subject's must not.
    """
    categorical = [column for column in table.columns(source.categorical) if column in columns]
    plain = [column for column in columns if column not in categorical]
    ratios = [(table.column(top), table.column(bottom)) for top, bottom in source.ratios]
    divisor = [table.column(source.divide_by)] if source.divide_by else []
    operands = [column for pair in ratios for column in pair]
    numbers, limits = read_numbers(table, list(dict.fromkeys(plain + operands + divisor)))
    numbers = without_empty_forms(numbers, table)
    notes = [
        Note(f"{count} values of {column} are assay limits (< or >), and count as the limit.")
        for column, count in limits.items()
    ]
    if find_codes:
        numbers, on_codes = without_codes(numbers, source.not_missing, bool(OF_FREESURFER.fullmatch(table.ids.name)))
        notes += on_codes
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
    return values, notes


def indicators(table: Table, column: str) -> pd.DataFrame:
    """One 0/1 column for each category of `column`, with NaN where it is missing."""
    keys = table.categories(column).map(value_key)
    levels = sorted(set(keys) - {""})
    if len(levels) > MOST_CATEGORIES:
        raise table.error(f"{len(levels)} categories, and the limit is {MOST_CATEGORIES}.", column=column)
    return pd.DataFrame({f"{column}={level}": (keys == level).astype(float).mask(keys == "") for level in levels})
