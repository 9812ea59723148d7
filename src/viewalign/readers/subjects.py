"""The subjects table: who is in the cohort, and their diagnoses."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from viewalign.config.tables import SubjectsTable
from viewalign.core.errors import InputError, listing
from viewalign.core.notes import Note
from viewalign.readers.cells import name_key
from viewalign.readers.reading import read_table
from viewalign.readers.table import Table, value_key

SIMULATED_COLUMN = "simulated"
MOST_OF_A_TYPO = 4


@cache
def label_key(text: str) -> str:
    """The same for `AD` and `A.D.`, and for `non-AD` and `non AD`; but not for `A+` and `A-`, or `1.5` and `15`."""
    visible = "".join(each for each in value_key(text) if unicodedata.category(each) != "Cf")
    if re.search(r"\d|[+-]($|[/ ])", visible):
        return visible.rstrip(".,;") or visible
    return re.sub(r"[\s.,;:_'\"\u2019-]", "", visible) or visible


@dataclass(frozen=True)
class Subjects:
    """The subjects `table`, with its `ids` in order and their `labels`, of which an unknown one is "".

    A table needs no column of labels unless a setting names it, or names a label.
    """

    source: SubjectsTable
    table: Table
    ids: np.ndarray
    labels: np.ndarray
    label_column: str
    categorical: list[str]  # columns whose numbers are codes

    @classmethod
    def read(cls, source: SubjectsTable) -> "Subjects":
        """Read the table that `source` describes."""
        table = read_table(source)
        ids, categorical = table.ids.to_numpy(str), table.columns(source.categorical)
        if "label" not in source.model_fields_set and not table.has(source.label):
            return cls(source, table, ids, np.full(len(ids), ""), source.label, categorical)
        spelt = table.categories(source.label)
        labels = spelt.groupby(spelt.map(label_key)).transform(lambda each: each.mode().iloc[0]).to_numpy(str)
        return cls(source, table, ids, labels, table.column(source.label), categorical)

    @property
    def notes(self) -> list[Note]:
        """On the rows that were left out, and on labels that were taken for others."""
        respelt = pd.Series(dtype=object)
        if np.any(self.labels != ""):
            respelt = self.table.ids[self.table.categories(self.label_column).to_numpy(str) != self.labels]
        text = f"{len(respelt)} subjects' labels differ from a commoner one only in punctuation, and count as that."
        return [*self.table.notes, *([Note(text, respelt.tolist())] if len(respelt) else [])]

    @property
    def simulated(self) -> bool:
        """The simulator marks its tables with a column, so the mark goes wherever they go."""
        marks = [name for name in self.table.cells if name_key(name) == SIMULATED_COLUMN]
        return any(self.table.cells[name].map(value_key).isin(["yes", "true", "1"]).any() for name in marks)

    def stray_labels(self, used: Sequence[str]) -> list[Note]:
        """A rare label that is not among those `used` may be a typo, which would drop its subjects from every task."""
        named = {"", *map(label_key, used)}
        labels, counts = np.unique(self.labels, return_counts=True)
        stray = [
            label
            for label, count in zip(labels, counts, strict=True)
            if count <= MOST_OF_A_TYPO and label_key(label) not in named
        ]
        ids = self.ids[np.isin(self.labels, stray)].tolist()
        if not ids or not used:
            return []
        return [Note(f"{len(ids)} subjects have a rare label that no task names. Is it a typo?", ids)]

    def labelled(self, labels: Sequence[str]) -> np.ndarray:
        """A mask of the subjects who have one of the labels."""
        return np.isin([label_key(label) for label in self.labels], [label_key(label) for label in labels if label])

    def require_labels(self, labels: Sequence[str], owner: str) -> None:
        """Refuse a label that nobody has. `owner` is the setting that names them."""
        if labels:
            self.table.column(self.source.label)  # refuses a table that has none
        for label in labels:
            if not self.labelled([label]).any():
                raise InputError(
                    f"{owner} names the label {label!r}, which nobody has in {self.table.source.table.name}. "
                    f"Found: {listing(sorted(set(self.labels) - {''}), 20)}."
                )
