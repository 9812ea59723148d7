"""An assessment, subject by subject and feature by feature."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError
from viewalign.prediction.assessment import Assessment
from viewalign.prediction.frozen import FrozenModel
from viewalign.prediction.inputs import ImageRecipe, categories_of
from viewalign.prediction.results import SubjectSheet
from viewalign.prediction.scans import Scanner

BASELINE = "(baseline)"


def contribution_table(frozen: FrozenModel, found: Assessment) -> pd.DataFrame:
    """One row for each value that reaches a score, and one for its baseline, so a subject's rows add up to it."""
    if frozen.holds_subjects:
        raise InputError("A model of format 1 gives no contributions. Rerun its study to get one that does.")
    rows, columns = np.nonzero(found.kept)
    parts = frozen.features.iloc[columns].set_axis(rows)
    parts = parts.assign(value=found.given[rows, columns], contribution=found.contributions[rows, columns])
    starts = pd.DataFrame({"modality": "", "feature": BASELINE, "contribution": found.table.baseline}).dropna()
    table = pd.concat([starts, parts]).sort_index(kind="stable").join(found.table.subject_id)
    return table[["subject_id", "modality", "feature", "value", "contribution"]].reset_index(drop=True)


def subject_sheets(frozen: FrozenModel, found: Assessment) -> Iterator[SubjectSheet]:
    """A sheet's atlases can be drawn only until the last sheet has been taken."""
    inputs = frozen.description.inputs
    controls = np.hstack([frozen.norms[name].controls for name in inputs])
    features = frozen.features.assign(low=controls[0], middle=controls[1], high=controls[2], column="")
    for name, recipe in inputs.items():
        start = features.index[features.modality == name][0]
        for column, own in categories_of(recipe, sorted(recipe.features)).items():
            features.loc[start + own, "column"] = column
    of_images = {name: recipe for name, recipe in inputs.items() if isinstance(recipe, ImageRecipe)}
    with tempfile.TemporaryDirectory() as scratch:
        recipes = Scanner(of_images, frozen.images, Path(scratch)).recipes
        atlases = {name: recipe.drawable for name, recipe in recipes.items() if recipe.drawable}
        for number, row in enumerate(found.table.to_dict("records")):
            values = features.assign(
                value=found.given[number], contribution=found.contributions[number], kept=found.kept[number]
            )
            values = _with_categories_joined(values[values.value.notna()])
            yield SubjectSheet(row, found.problems.sentences[number], values, atlases)


def _with_categories_joined(values: pd.DataFrame) -> pd.DataFrame:
    """Of a column's indicators, only the subject's own is left. It has the contribution of them all, and no value."""
    indicators = values[values.column != ""]
    together = indicators.groupby(["modality", "column"]).contribution.transform("sum", min_count=1)
    own = indicators.assign(contribution=together, value=np.nan, low=np.nan, middle=np.nan, high=np.nan)
    return pd.concat([values[values.column == ""], own[indicators.value == 1]]).drop(columns="column")
