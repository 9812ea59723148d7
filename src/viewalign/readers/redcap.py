"""What REDCap writes of its own accord: each form's status, and a 0 for every checkbox that was never shown."""

from collections.abc import Sequence

import pandas as pd

from viewalign.readers.cells import name_key
from viewalign.readers.table import Table, value_key

STATUSES = {"", "0", "1", "2", "incomplete", "unverified", "complete"}
FILLED_IN = ("1", "2", "unverified", "complete")


def status_columns(table: Table) -> list[str]:
    """Those that end each form, if the table is an export."""
    names = [name_key(name) for name in (table.ids.name, *table.cells)]
    if not (any(name == "record_id" or name.startswith("redcap_") for name in names) or _checkboxes(table.cells)):
        return []
    ends = [name for name in table.cells if name.casefold().endswith("_complete")]
    return [name for name in ends if set(table.cells[name].map(value_key)) <= STATUSES]


def without_empty_forms(numbers: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Some of the table's `numbers`, with gaps for the checkboxes of a form that has nothing else in it."""
    boxes = set(_checkboxes(numbers))
    if not boxes:
        return numbers
    numbers, statuses = numbers.copy(), status_columns(table)
    form_of = pd.Series(table.cells.columns, table.cells.columns).where(table.cells.columns.isin(statuses)).bfill()
    for status, columns in numbers.columns.groupby(form_of[numbers.columns].fillna("").to_numpy()).items():
        own = [name for name in columns if name in boxes]
        fields = [name for name in columns if name not in boxes and name != status]
        if own and (fields or status):
            is_empty = numbers[fields].isna().all(axis=1) & (numbers[own].fillna(0) == 0).all(axis=1)
            if status and not fields:  # then unticked boxes can be the whole answer
                is_empty &= ~table.cells[status].map(value_key).isin(FILLED_IN)
            numbers.loc[is_empty, own] = float("nan")
    return numbers


def _checkboxes(columns: Sequence[str] | pd.DataFrame) -> list[str]:
    return [name for name in columns if "___" in name]
