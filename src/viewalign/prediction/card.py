"""What a model file says of itself, and the blank tables that it takes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError, listing
from viewalign.core.figures import figure
from viewalign.core.files import file_name, write_tsv
from viewalign.core.target import CATEGORICAL, TimeToEvent
from viewalign.prediction.answers import thresholds
from viewalign.prediction.frozen import Description, FrozenModel
from viewalign.prediction.inputs import ImageRecipe, TableRecipe, categories_of, is_unnamed
from viewalign.prediction.norms import Norms
from viewalign.prediction.results import Card

COLUMNS = ["input", "usual", "controls"]


def model_card(frozen: FrozenModel) -> Card:
    """From the file alone."""
    description, inputs = frozen.description, frozen.description.inputs
    covariates = [
        row
        for role, recipe in description.adjusters.items()
        for row in _ranges(recipe, recipe.features, frozen.adjuster_norms[role])
    ]
    return Card(
        task=description.task,
        kind=description.kind,
        classes=description.classes,
        horizons=description.horizons,
        outcome=description.outcome,
        simulated=description.simulated,
        provenance=frozen.provenance,
        controls=_controls(description),
        inputs={
            name: pd.DataFrame(_ranges(recipe, sorted(recipe.features), frozen.norms[name]), columns=COLUMNS)
            for name, recipe in inputs.items()
        },
        covariates=pd.DataFrame(covariates, columns=COLUMNS).drop_duplicates("input"),
        remarks={name: list(_remarks(recipe, frozen.norms[name])) for name, recipe in inputs.items()},
        thresholds=thresholds(frozen.pipeline.estimator),
    )


def write_templates(description: Description, folder: Path) -> list[Path]:
    """One CSV a modality with just its header, and one for any covariates. No file that has more is replaced."""
    tables = {}
    for name, recipe in description.inputs.items():
        table = recipe.as_table if isinstance(recipe, ImageRecipe) else recipe
        tables[file_name(name)] = [(table.id or "").strip() or description.id_column, *table.needed_columns]
    columns = [column for recipe in description.adjusters.values() for column in recipe.columns]
    columns += [each.icv for each in description.inputs.values() if isinstance(each, ImageRecipe) and each.icv]
    if columns:
        is_taken = "subjects" in map(str.casefold, tables)
        tables["subjects+covariates" if is_taken else "subjects"] = [description.id_column, *dict.fromkeys(columns)]
    paths = [folder / f"{name}.csv" for name in tables]
    if filled := [path for path in paths if path.exists() and len(path.read_bytes().splitlines()) > 1]:
        raise InputError(f"{listing(filled)} would be overwritten. Choose another folder for the templates.")
    for path, header in zip(paths, tables.values(), strict=True):
        write_tsv(pd.DataFrame(columns=header), path, ",")
    return paths


def _controls(description: Description) -> str:
    if description.kind in CATEGORICAL:
        return f"training {description.classes[0]}"
    return "training subjects with no event" if description.kind == TimeToEvent.kind else "training subjects"


def _ranges(recipe: TableRecipe | ImageRecipe, names: Sequence[str], norms: Norms) -> Iterator[tuple[str, str, str]]:
    """In the recipe's order. `names` is that of the `norms`."""
    categories, position = categories_of(recipe, names), {name: number for number, name in enumerate(names)}
    indicators = {names[each] for own in categories.values() for each in own}
    for name in recipe.features:
        if name not in indicators:
            yield name, _range(norms.usual[:, position[name]]), _range(norms.controls[:, position[name]])
    for column, own in categories.items():
        known = [names[each][len(column) + 1 :] for each in own if not is_unnamed(names[each])]
        yield column, f"one of {listing(known, len(known))}" if known else "n/a", ""


def _range(quantiles: np.ndarray) -> str:
    return "n/a" if np.isnan(quantiles[0]) else f"{figure(quantiles[0])} to {figure(quantiles[2])}"


def _remarks(recipe: TableRecipe | ImageRecipe, norms: Norms) -> Iterator[str]:
    if isinstance(recipe, ImageRecipe):
        tracers = f" of the tracer {' or '.join(recipe.tracers)}" if recipe.tracers else ""
        yield f"Give {recipe.kind} images in {recipe.space} space{tracers}, or a table of the features below."
        if recipe.anatomy:
            yield f"Each image needs the subject's {recipe.anatomy} image too."
        if recipe.icv:
            yield f"Images need {recipe.icv} in the subjects table."
    else:
        if recipe.divide_by:
            yield f"Each column is divided by {recipe.divide_by}, and the ranges below are of the result."
        if recipe.ratios:
            yield f"Give the columns, and the model forms {listing(map('/'.join, recipe.ratios))}."
        if recipe.missing:
            yield f"Besides an empty cell, {listing(recipe.missing)} means that a value is missing."
        for column, values in recipe.where.items():
            yield f"If a table has the column {column}, only rows with {listing(values)} are read."
    if norms.fewest > 1:
        yield f"A subject needs at least {norms.fewest} of its {len(recipe.features)} values."
