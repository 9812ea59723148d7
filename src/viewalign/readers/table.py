"""A table of text cells, with a subject's ID on each row."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np
import pandas as pd

from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.frames import GivenFrame
from viewalign.core.notes import Note
from viewalign.readers.cells import name_key
from viewalign.readers.formats.sheet import ValueLabels

MISSING = ("", "na", "n/a", "nan", ".", "#n/a", "null", "<na>")
WITH_ZERO_DECIMALS = re.compile(r"(-?\d+)[.,]0+")


@dataclass(frozen=True)
class Table:
    """Text cells, sorted by subject ID and indexed by their row numbers in the file.

    Attributes
    ----------
    ids : is named as its column is.
    delimiter, value_labels : as in `Sheet`.
    notes : on what was left out in reading it.
    is_rearranged : whether it was made from other rows, so that its row numbers mean nothing to the user.
    unselected : how many rows `where` left out.
    """

    source: TableSource
    ids: pd.Series
    cells: pd.DataFrame
    delimiter: str | None
    value_labels: ValueLabels = field(default_factory=dict)
    notes: Sequence[Note] = ()
    is_rearranged: bool = False
    unselected: int = 0

    @cached_property
    def _columns_by_key(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self.cells:
            found[name_key(name)].append(name)
        return dict(found)

    def rows(self, kept: pd.Series | np.ndarray) -> "Table":
        """Those that the mask `kept` picks."""
        return self if kept.all() else replace(self, ids=self.ids[kept], cells=self.cells[kept])

    def sorted_by(self, ids: pd.Series) -> "Table":
        """The rows that these `ids` are indexed by, under them and in their order."""
        ids = ids.sort_values(kind="stable")
        return replace(self, ids=ids, cells=self.cells.reindex(ids.index))

    def has(self, name: str) -> bool:
        """Whether a column has this name, however it is spelt."""
        return name_key(name) in self._columns_by_key

    def is_id(self, name: str) -> bool:
        """Whether this is the name of the ID column."""
        return name_key(name) == name_key(self.ids.name)

    def column(self, name: str) -> str:
        """The file's own spelling of a column's name."""
        found = [name] if name in self.cells else self._columns_by_key.get(name_key(name), [])
        if len(found) > 1:
            raise self.error(f"{name!r} could be any of the columns {listing(found)}.")
        if not found:
            raise self.error(f"no column {name!r}. {suggestion(name, self.cells.columns)}")
        return found[0]

    def columns(self, patterns: Iterable[str]) -> list[str]:
        """The columns that names or patterns with * and ? pick, each once."""
        picked: list[str] = []
        for pattern in patterns:
            if pattern in self.cells or not re.search(r"[*?]", pattern):
                picked.append(self.column(pattern))
                continue
            wildcards = name_key(pattern).replace("[", "[[]")  # a bracket is just a bracket
            matches = [name for name in self.cells if fnmatchcase(name_key(name), wildcards)]
            if not matches:
                raise self.error(f"no column matches {pattern!r}. It has {listing(self.cells.columns)}.")
            picked += matches
        return list(dict.fromkeys(picked))

    def categories(self, name: str) -> pd.Series:
        """A column with one spelling for each value, and "" for what is missing. A code gives its value label."""
        column = self.column(name)
        labels = self.value_labels.get(column, {})
        counts, missing = Counter(self.cells[column].tolist()), self.missing_keys
        shown = {code: "" if value_key(code) in missing else labels.get(code, code) for code in counts}
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for code, text in shown.items():
            spellings[value_key(text)][text] += counts[code]
        usual = {key: max(sorted(each), key=each.__getitem__) for key, each in spellings.items() if key not in missing}
        return self.cells[column].map({code: usual.get(value_key(text), "") for code, text in shown.items()})

    def is_labelled(self, column: str) -> bool:
        """Whether every value of the column is a code that has a value label."""
        if column not in self.value_labels:
            return False
        codes = self.cells[column]
        return bool((codes.isin(self.value_labels[column]) | codes.map(value_key).isin(self.missing_keys)).all())

    @property
    def missing_keys(self) -> set[str]:
        """The `value_key` of every text that stands for a missing value."""
        return {value_key(code) for code in (*MISSING, *self.source.missing)}

    def error(self, cause: str, row: int | None = None, column: str | None = None) -> InputError:
        """An error to raise, which names the table and any row or column before the `cause`."""
        place = str(self.source.table)
        if row and (self.is_rearranged or isinstance(self.source.table, GivenFrame)) and self.ids.get(row):
            place += f", subject {self.ids[row]!r}"
        elif row:
            place += f", row {row}"
        if column:
            place += f", column {column!r}"
        return InputError(f"{place}: {cause}")


def value_key(text: str) -> str:
    """The same for `AD`, `ad ` and `Ad`, and for `1` and `1.0`."""
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    whole = WITH_ZERO_DECIMALS.fullmatch(key)
    return whole[1] if whole else key
