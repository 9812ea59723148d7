"""What may stand for a table's path: a data frame in memory, or several parts."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd


class GivenFrame:
    """A user's data frame, standing where a table's path would. `name` is what messages call it."""

    def __init__(self, name: str, data: pd.DataFrame) -> None:
        self.name = f"the data frame {name!r}"
        self.data = data

    def __str__(self) -> str:
        return self.name


class Parts(tuple[Path | GivenFrame, ...]):
    """Several tables that make up one."""

    @property
    def name(self) -> str:
        """For messages."""
        return " + ".join(part.name for part in self)

    def __str__(self) -> str:
        return " + ".join(map(str, self))


Given: TypeAlias = Path | GivenFrame | Parts
UsersTable: TypeAlias = pd.DataFrame | str | Path | Sequence[pd.DataFrame | str | Path]


def as_table(name: str, given: UsersTable) -> Given:
    """A data frame, which messages will call `name`, a file's path, or a list of those, as the readers take it."""
    if isinstance(given, list | tuple) and len(given) == 1:
        return _one_table(name, given[0])
    if isinstance(given, list | tuple):
        return Parts(_one_table(f"{name}, part {number}", part) for number, part in enumerate(given, 1))
    return _one_table(name, given)


def _one_table(name: str, given: pd.DataFrame | str | Path) -> GivenFrame | Path:
    return GivenFrame(name, given) if isinstance(given, pd.DataFrame) else Path(given).expanduser()
