"""The user's own outer folds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError, listing
from viewalign.core.frames import GivenFrame
from viewalign.readers.identifiers import match_ids
from viewalign.readers.numbers import read_numbers
from viewalign.readers.reading import read_table
from viewalign.readers.subjects import Subjects


class Splits:
    """A table that gives, for each repeat, the fold in which each subject is held out.

    The file at `path` has a column of IDs, `repeat` and `fold`. Rows of people outside `subjects` are ignored.
    """

    def __init__(self, path: Path | GivenFrame, subjects: Subjects) -> None:
        table = read_table(TableSource(table=path), subjects.table.ids.name, one_row_each=False)
        numbers, _ = read_numbers(table, table.columns(["repeat", "fold"]))
        valid = (numbers >= 0) & (numbers < 2**31) & (numbers % 1 == 0)
        invalid = np.argwhere(~valid.to_numpy())
        if len(invalid):
            row, column = invalid[0]
            raise table.error("expected a whole number, 0 or more.", numbers.index[row], numbers.columns[column])
        rows = numbers.set_axis(["repeat", "fold"], axis=1).astype(int)
        rows["subject"] = table.ids.map(match_ids(table.ids.tolist(), subjects.ids.tolist(), path))
        rows = rows.dropna()
        repeated = rows[rows.duplicated(["subject", "repeat"])]
        if not repeated.empty:
            twice = next(repeated.itertuples())
            raise table.error(f"subject {twice.subject!r} is in repeat {twice.repeat} twice.", twice.Index)
        self._path = path
        self._folds: pd.DataFrame = rows.pivot(index="subject", columns="repeat", values="fold")

    def folds(self, task: str, subjects: Sequence[str] | np.ndarray) -> dict[int, np.ndarray]:
        """For each repeat, these subjects' folds. `task` is the task's name, for messages."""
        repeats = self._folds.reindex(subjects)
        for repeat, folds in repeats.items():
            if folds.isna().any():
                absent = listing(folds.index[folds.isna()])
                raise InputError(f"{self._path}: repeat {repeat} has no fold for {absent} of task {task!r}.")
            if folds.nunique() < 2:
                raise InputError(f"{self._path}: repeat {repeat} puts all of task {task!r} in one fold.")
        return {int(repeat): folds.to_numpy(int) for repeat, folds in repeats.items()}
