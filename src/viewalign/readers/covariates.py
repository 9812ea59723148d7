"""Columns of the subjects table: as numbers for a model, as groups for folds, and as subgroups for the report."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from viewalign.core.features import Features
from viewalign.readers.numbers import LIMIT, NUMBER, read_numbers
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import indicators

MOST_LEVELS_OF_A_NUMBER = 10


def read_column(subjects: Subjects, name: str) -> pd.Series:
    """Floats or text, by subject ID, with NaN for what is missing.

    A column that is mostly numbers must be all numbers: a typo in an age must not turn ages into categories.
    """
    table = subjects.table
    column = table.column(name)
    if column == subjects.label_column:
        raise table.error("the diagnosis cannot also be a covariate, group or subgroup.", column=column)
    texts = table.categories(column)
    given = texts[texts != ""]
    if given.empty:
        raise table.error("nobody has a value.", column=column)
    numeric = given.map(lambda text: any(pattern.fullmatch(LIMIT.sub("", text)) for pattern in NUMBER.values()))
    if numeric.mean() > 0.5 and column not in subjects.categorical:
        return read_numbers(table, [column])[0][column].set_axis(subjects.ids)
    return texts.mask(texts == "").astype(object).set_axis(subjects.ids).rename(column)


def covariate_features(subjects: Subjects, names: Sequence[str]) -> Features:
    """Numbers as they are, and one indicator a category."""
    parts = []
    for name in names:
        values = read_column(subjects, name)
        parts.append(
            values if values.dtype == float else indicators(subjects.table, values.name).set_axis(subjects.ids)
        )
    frame = pd.concat(parts, axis=1)
    return Features(subjects.ids, frame.columns.to_numpy(str), frame.to_numpy(float))


def subgroups(values: pd.Series) -> np.ndarray:
    """Each subject's level. A number with many values is cut into thirds."""
    if values.dtype != float:
        return values.fillna("(unknown)").to_numpy(str)
    if values.nunique() <= MOST_LEVELS_OF_A_NUMBER:
        return np.where(values.isna(), "(unknown)", values.map("{:g}".format))
    low, high = (float(f"{cut:.3g}") for cut in values.quantile([1 / 3, 2 / 3]))
    return np.select(
        [values <= low, values <= high, values > high],
        [f"up to {low:g}", f"{low:g} to {high:g}", f"over {high:g}"],
        "(unknown)",
    )
