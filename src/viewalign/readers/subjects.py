"""The subjects table: who is in the cohort, and their diagnoses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from viewalign.config.tables import SubjectsTable
from viewalign.core.errors import InputError, listing
from viewalign.core.notes import Note
from viewalign.readers.cells import name_key
from viewalign.readers.table import Table, read_table, value_key

SIMULATED_COLUMN = "simulated"
MOST_OF_A_TYPO = 4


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
        labels = table.categories(source.label).to_numpy(str)
        return cls(source, table, ids, labels, table.column(source.label), categorical)

    @property
    def simulated(self) -> bool:
        """The simulator marks its tables with a column, so the mark goes wherever they go."""
        marks = [name for name in self.table.cells if name_key(name) == SIMULATED_COLUMN]
        return any(self.table.cells[name].map(value_key).isin(["yes", "true", "1"]).any() for name in marks)

    def stray_labels(self, used: Sequence[str]) -> list[Note]:
        """A rare label that is not among those `used` may be a typo, which would drop its subjects from every task."""
        named = {"", *map(value_key, used)}
        labels, counts = np.unique(self.labels, return_counts=True)
        stray = [
            label
            for label, count in zip(labels, counts, strict=True)
            if count <= MOST_OF_A_TYPO and value_key(label) not in named
        ]
        ids = self.ids[np.isin(self.labels, stray)].tolist()
        if not ids or not used:
            return []
        return [Note(f"{len(ids)} subjects have a rare label that no task names. Is it a typo?", ids)]

    def labelled(self, labels: Sequence[str]) -> np.ndarray:
        """A mask of the subjects who have one of the labels."""
        return np.isin([value_key(label) for label in self.labels], [value_key(label) for label in labels if label])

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
