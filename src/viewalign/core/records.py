"""Typed results on disk. A record is a dataclass; its annotations say how to write it as JSON and read it back."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np
import pandas as pd
from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from viewalign.core.files import write_text

Record = TypeVar("Record")


def _array_as_data(array: np.ndarray) -> dict[str, Any]:
    return {"dtype": array.dtype.str, "values": array.tolist()}


def _array_from_data(data: dict[str, Any]) -> np.ndarray:
    return np.array(data["values"], data["dtype"])


def _frame_as_data(frame: pd.DataFrame) -> list[tuple[str, str, list[Any]]]:
    return [
        (str(name), str(column.dtype), [None if cell is pd.NA else cell for cell in column.tolist()])
        for name, column in frame.items()
    ]


def _frame_from_data(data: list[tuple[str, str, list[Any]]]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(cells, dtype=dtype) for name, dtype, cells in data})


Array = Annotated[np.ndarray, PlainValidator(_array_from_data), PlainSerializer(_array_as_data)]
# The index is not stored, so all that matters must be in columns.
Frame = Annotated[pd.DataFrame, PlainValidator(_frame_from_data), PlainSerializer(_frame_as_data)]


def save_record(record: object, path: str | Path) -> None:
    """Write a record, with every float exact."""
    write_text(json.dumps(TypeAdapter(type(record)).dump_python(record)), path)


def load_all(kind: type[Record], paths: Iterable[str | Path]) -> list[Record]:
    """Read one record of the class `kind` from each file."""
    adapter = TypeAdapter(kind)
    return [adapter.validate_python(json.loads(Path(path).read_bytes())) for path in paths]


def load_one(kind: type[Record], paths: Iterable[str | Path]) -> Record | None:
    """The record of a stage that has one job at most; None if `paths` is empty."""
    return next(iter(load_all(kind, paths)), None)
