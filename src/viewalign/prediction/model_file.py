"""The model file: an npz of numbers and one JSON text that names the model's parts; never a pickle.

In that text, `{"part": name, "fields": {...}}` is one of `parts.PARTS`, `{"array": key}` is one of the file's arrays,
`{"named": {...}}` is a mapping, and `{"table": {...}}` has a table's columns. Released files must open in every later
version.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError
from viewalign.core.files import write_arrays
from viewalign.core.limits import check_archive
from viewalign.prediction.format1.migration import upgraded
from viewalign.prediction.frozen import FrozenModel
from viewalign.prediction.parts import PARTS

FORMAT_VERSION = 2


def write_model(frozen: FrozenModel, path: str | Path) -> None:
    """Write a model in the current format."""
    if frozen.holds_subjects:
        raise InputError(
            "This model is of format 1, and holds its training subjects' rows, so it is not written again. Rerun its "
            "study to get one that holds none."
        )
    arrays: dict[str, np.ndarray] = {}
    description = json.dumps(_described(frozen, arrays))
    write_arrays(path, format_version=FORMAT_VERSION, description=description, **arrays)


def read_model(path: str | Path) -> FrozenModel:
    """Read a model of any released format."""
    try:
        check_archive(Path(path))
        with np.load(path) as stored:
            version, arrays = int(stored["format_version"]), dict(stored)
        if version > FORMAT_VERSION:
            raise InputError(
                f"has model format {version}, and this viewalign reads up to {FORMAT_VERSION}. Upgrade it."
            )
        description = json.loads(str(arrays["description"]))
        return _built(upgraded(description, arrays) if version == 1 else description, arrays)
    except InputError as error:
        raise InputError(f"{path} {str(error).removeprefix(f'{path}: ')}") from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: not a viewalign model, or a damaged one.") from None


def _described(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """`value` as JSON data. Its arrays are added to `arrays`."""
    if isinstance(value, np.ndarray):
        key = f"array{len(arrays)}"
        arrays[key] = value
        return {"array": key}
    if isinstance(value, pd.DataFrame):
        return {"table": value.astype(object).where(value.notna(), None).to_dict("list")}
    if isinstance(value, Mapping):
        return {"named": {name: _described(item, arrays) for name, item in value.items()}}
    if isinstance(value, list | tuple):
        return [_described(item, arrays) for item in value]
    for name, part in PARTS.items():
        if type(value) is part.dataclass:
            fields = {stored: getattr(value, attribute) for stored, attribute in part.attributes.items()}
            return {"part": name, "fields": {stored: _described(item, arrays) for stored, item in fields.items()}}
    return value


def _built(node: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    """The reverse of `_described`."""
    if isinstance(node, list):
        return [_built(item, arrays) for item in node]
    if not isinstance(node, dict):
        return node
    if "array" in node:
        return arrays[node["array"]]
    if "table" in node:
        return pd.DataFrame(node["table"])
    if "named" in node:
        return {name: _built(item, arrays) for name, item in node["named"].items()}
    part = PARTS.get(node["part"])
    if part is None or not node["fields"].keys() <= part.attributes.keys():
        raise InputError(f"has a part {node['part']!r} that this viewalign does not know. Upgrade it.")
    fields = {attribute: _built(node["fields"][stored], arrays) for stored, attribute in part.attributes.items()}
    return part.dataclass(**fields)
