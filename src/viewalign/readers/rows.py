"""Which of a table's rows are subjects, and wanted."""

import re
from dataclasses import replace

import pandas as pd

from viewalign.core.errors import listing
from viewalign.core.notes import Note
from viewalign.readers.table import MISSING, Table, value_key

SUMMARY = re.compile(
    r"((grand|sub|overall|group|column) ?)?"
    r"(totals?|sum|mean|average|median|std\.? ?dev(iation)?|stdev|standard (deviation|error)|variance|minimum|maximum"
    r"|count|summe|gesamt|mittelwert|moyenne|promedio)\b\D*"
)
# These could be somebody's name or initials.
PERHAPS_SUMMARY = re.compile(r"(all|overall|avg|sd|std|sem?|var|min|max|n|iqr|range|cv|q[13]|\d\d%)\W*")
FEWEST_TO_JUDGE = 5


def selected(table: Table) -> Table:
    """The rows that `where` keeps, by those of its columns that the table has. A code or its value label will do."""
    for name, wanted in table.source.where.items():
        if table.has(name):
            codes, keys = table.cells[table.column(name)], list(map(value_key, wanted))
            labels = codes.replace(table.value_labels.get(codes.name, {}))
            kept = codes.map(value_key).isin(keys) | labels.map(value_key).isin(keys)
            if not kept.any():
                raise table.error(f"no row has {listing(wanted)}. Found: {listing(sorted(set(labels)))}.", column=name)
            table = replace(table.rows(kept), unselected=table.unselected + int((~kept).sum()))
    return table


def without_non_subjects(table: Table) -> Table:
    """Without the rows that sum up the others, or whose ID is a placeholder. Any other row must have an ID."""
    if table.ids.empty:
        raise table.error("no rows below the header.")
    keys, notes = table.ids.map(value_key), list(table.notes)
    reasons = {"sum up the other rows": _summaries(keys), "have a placeholder for an ID": _placeholders(keys, table)}
    for reason, rows in reasons.items():
        if rows.any():
            text = f"{table.source.table.name}: {rows.sum()} rows {reason}, and are left out."
            notes.append(Note(text, table.ids[rows].unique().tolist()))
    table = table.rows(~pd.concat(reasons, axis=1).any(axis=1))
    if table.ids.empty:
        raise table.error("no row is a subject's.")
    if (table.ids == "").any():
        raise table.error("this row has values but no subject ID.", table.ids.index[table.ids == ""][0])
    return replace(table, notes=notes)


def _summaries(keys: pd.Series) -> pd.Series:
    surely = keys.map(lambda key: bool(SUMMARY.fullmatch(key))).astype(bool)
    perhaps = keys.map(lambda key: bool(PERHAPS_SUMMARY.fullmatch(key))).astype(bool)
    others = keys[~surely & ~perhaps]
    are_numbered = len(others) >= FEWEST_TO_JUDGE and others.str.contains(r"\d").all()
    # Among IDs such as Q1 to Q24, Q1 is a subject.
    fits_in = keys.str.replace(r"\d+", "0", regex=True).isin(others.str.replace(r"\d+", "0", regex=True))
    return surely | (perhaps & ~fits_in & (surely.any() or are_numbered))


def _placeholders(keys: pd.Series, table: Table) -> pd.Series:
    """NA, or a code such as 99, is one only if several rows have it: one subject could be called so."""
    is_word = ~keys.isin(MISSING) & ~keys.str.fullmatch(r"[\d.]*")
    return keys.isin(table.missing_keys - {""}) & (is_word | keys.duplicated(keep=False))
