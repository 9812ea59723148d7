"""Finding ADNI's tables in a folder, and their baseline rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError, listing
from viewalign.readers.identifiers import loose_id
from viewalign.readers.numbers import read_numbers
from viewalign.readers.reading import read_table
from viewalign.readers.table import Table

# The codes that ADNI's phases give to these two visits, in order of preference.
BASELINE = ("bl", "v03", "4_bl")
SCREENING = ("sc", "scmri", "v01", "v02", "4_sc")
MISSING = ("-4", "-1")


@dataclass(frozen=True)
class Download:
    """A folder of tables, as CSV or R files, under the names that ADNI gave them."""

    folder: Path

    def files(self, name: str) -> list[Path]:
        """The files that hold a table.

        `name` is a regular expression for the table's name. A file's name may have a prefix and a date around it.
        The remote cohort's tables, whose prefix is RMT, are others.
        """
        named = re.compile(rf"(?:^|_)(?<!RMT_)(?:{name})(?:_(?!DICT|ADNI1_3T|FINAL).*)?\.(csv|rda)$", re.IGNORECASE)
        return sorted(
            path for path in self.folder.iterdir() if named.search(path.name) and not path.name.startswith(".")
        )

    def read(self, name: str, missing: Sequence[str] = MISSING) -> "Visits | None":
        """The one table that `files(name)` finds, or None. More than one is an InputError.

        `missing` are its codes for that, in the columns that will be read.
        """
        files = self.files(name)
        if len(files) > 1:
            raise InputError(
                f"{self.folder} has more than one such table: {listing(path.name for path in files)}. Keep one."
            )
        if not files:
            return None
        source = TableSource(table=files[0], id="RID", missing=list(missing))
        return Visits(read_table(source, one_row_each=False))


@dataclass(frozen=True)
class Visits:
    """One of ADNI's tables. Its series are indexed by row, in the file's order."""

    table: Table

    @cached_property
    def rid(self) -> pd.Series:
        """Each row's RID, ADNI's number for the subject, without leading zeros."""
        return self.table.ids.map(loose_id).sort_index()

    def text(self, *names: str) -> pd.Series:
        """In each row, the first of these columns that has a value; "" if none has."""
        values = pd.Series("", self.rid.index, dtype=object)
        for name in names:
            if name in self.table.cells:
                values = values.mask(values == "", self.table.categories(name))
        return values

    def numbers(self, names: Sequence[str]) -> pd.DataFrame:
        """These columns as floats. The table must have them all."""
        values, _ = read_numbers(self.table, [self.table.column(name) for name in names])
        return values.set_axis(names, axis=1).sort_index()

    def number(self, name: str) -> pd.Series:
        """One column as floats; all NaN if the table lacks it."""
        if name not in self.table.cells:
            return pd.Series(np.nan, self.rid.index)
        return self.numbers([name])[name]

    @cached_property
    def visit(self) -> pd.Series:
        """Each row's visit code in lower case: its VISCODE2, or else its VISCODE."""
        return self.text("VISCODE2", "VISCODE").str.lower()

    def dates(self, *names: str) -> pd.Series:
        """In each row, the date in the first of these columns that has a value. A spreadsheet may have respelt it."""
        text = self.text(*names)
        american = pd.to_datetime(text, format="%m/%d/%Y", errors="coerce")
        return pd.to_datetime(text, format="ISO8601", errors="coerce").fillna(american)

    @property
    def name(self) -> str:
        """That of its file."""
        return self.table.source.table.name

    def first_visits(self, values: pd.DataFrame, order: Sequence[str] = BASELINE + SCREENING) -> pd.DataFrame:
        """By RID, the row of `values` from the first visit in `order` that has any; of two, the earlier row."""
        rank = self.visit.map({code: position for position, code in enumerate(order)}).loc[values.index]
        rows = rank[values.notna().any(axis=1)].dropna().sort_values(kind="stable").index
        chosen = self.rid.loc[rows].drop_duplicates()
        return values.loc[chosen.index].set_axis(chosen.to_numpy())
