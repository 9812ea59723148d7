"""What every format gives."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError
from viewalign.core.files import unguard

Row = tuple[int, list[str]]  # with its number in the file
ValueLabels = Mapping[str, Mapping[str, str]]  # for a column, the label of each code


@dataclass(frozen=True)
class Sheet:
    """One way in which a file may hold a table.

    Attributes
    ----------
    name : of a worksheet or data frame; "" if the file has just one.
    rows : gives those that have any text, from the top each time that it is called.
    delimiter : None unless the file is text.
    value_labels : those of a statistics package.
    """

    name: str
    rows: Callable[[], Iterator[Row]]
    delimiter: str | None = None
    value_labels: ValueLabels = field(default_factory=dict)


def filled_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    """The rows that have any text, with each cell stripped."""
    for number, cells in rows:
        stripped = list(map(str.strip, cells))
        if text := "".join(stripped):
            yield number, list(map(unguard, stripped)) if "'" in text else stripped


def cell_text(value: object) -> str:
    """A typed cell as a CSV file would have it, so that the ID 506.0 is 506. What is missing is blank."""
    if pd.isna(value):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


@contextmanager
def reading_as(path: Path, kind: str) -> Iterator[None]:
    """Blames the file for whatever its library raises: on a damaged one, each raises errors of many classes."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path}: cannot be read as {kind}: {error}") from None
