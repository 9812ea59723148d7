"""A table that is given in memory."""

from pathlib import Path

import pandas as pd


class GivenFrame:
    """A user's data frame, standing where a table's path would. `name` is what messages call it."""

    def __init__(self, name: str, data: pd.DataFrame) -> None:
        self.name = f"the data frame {name!r}"
        self.data = data

    def __str__(self) -> str:
        return self.name


def as_table(name: str, given: pd.DataFrame | str | Path) -> GivenFrame | Path:
    """A data frame, which messages will call `name`, or a file's path, in the form that the readers take."""
    return GivenFrame(name, given) if isinstance(given, pd.DataFrame) else Path(given).expanduser()
