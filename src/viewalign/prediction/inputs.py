"""How a model's features are made, so that a new subject's are made the same way."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from viewalign.config.tables import TableModality
from viewalign.core.errors import InputError, listing
from viewalign.core.features import Features
from viewalign.readers.cells import name_key
from viewalign.readers.table import read_table
from viewalign.readers.tabular import feature_values


@dataclass(frozen=True)
class ModalityInput:
    features: list[str]
    table: dict[str, Any] = field(default_factory=dict)  # the config's settings for a table, with its columns resolved
    images: dict[str, Any] = field(default_factory=dict)  # those for images

    def read(self, path: Path, id_column: str) -> Features:
        """From a table like the study's own, or, for an image modality, like its table of features."""
        settings = dict(self.table or {"columns": self.features})
        own_id, where = settings.pop("id", None), settings.pop("where", {})
        source = TableModality(table=path, **{key: value for key, value in settings.items() if value})
        every_row = read_table(source, own_id or id_column, one_row_each=False)
        present = {name_key(column) for column in every_row.cells}
        source = source.model_copy(
            update={"where": {key: value for key, value in where.items() if name_key(key) in present}}
        )
        table = read_table(source, own_id or id_column)
        values, _ = feature_values(table, source, [table.column(name) for name in settings["columns"]])
        features = Features(table.ids.to_numpy(str), values.columns.to_numpy(str), values.to_numpy(float))
        return conformed(features, self.features, path)


def conformed(features: Features, names: list[str], source: object) -> Features:
    """Exactly these columns, matched by name. A category that nobody here is in is all zeros."""
    frame = pd.DataFrame(features.values, columns=features.names)
    spelling = {name_key(name): name for name in features.names} | {name: name for name in features.names}
    columns, absent = [], []
    for name in names:
        found = spelling.get(name) or spelling.get(name_key(name))
        siblings = [
            other for other in frame if "=" in name and name_key(other).startswith(name_key(name).split("=")[0] + "=")
        ]
        if found or siblings:
            columns.append(frame[found] if found else 0 * frame[siblings[0]])
        else:
            absent.append(name)
    if absent:
        raise InputError(f"{source} lacks the features {listing(absent)}.")
    return Features(features.subjects, np.array(names), np.column_stack(columns))
