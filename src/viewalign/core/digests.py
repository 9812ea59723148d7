"""Short digests of settings and data, which are equal exactly when the contents are."""

import hashlib
import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel


def digest(*parts: Any, classes: set[type] | None = None) -> str:
    """A digest of plain values, arrays, dataclasses, config sections and estimators.

    If a set is given as `classes`, the class of every dataclass and estimator within `parts` is added to it.
    """

    def plain(value: Any) -> Any:
        if classes is not None and (is_dataclass(value) or hasattr(value, "get_params")):
            classes.add(type(value))
        return _plain(value)

    return hashlib.sha256(json.dumps(parts, default=plain).encode()).hexdigest()[:24]


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "OU":
            return value.tolist()
        return [value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, pd.DataFrame):
        return value.to_dict("split")
    if isinstance(value, Path):
        return value.name  # contents are digested apart, so a study can move without a rerun
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, type):
        return [value.__module__, value.__qualname__]
    if is_dataclass(value):
        return [type(value), {field.name: getattr(value, field.name) for field in fields(value)}]
    if hasattr(value, "get_params"):
        return [type(value), value.get_params(deep=False)]
    raise TypeError(f"No digest for {type(value).__name__}.")
