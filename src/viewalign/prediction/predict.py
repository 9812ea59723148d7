"""From new subjects' tables and images to their scores."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.features import Features
from viewalign.core.frames import Given
from viewalign.core.notes import Note
from viewalign.prediction.answers import Prevalence, at_prevalence
from viewalign.prediction.assessment import Assessment, assess
from viewalign.prediction.frozen import Description, FrozenModel
from viewalign.prediction.inputs import ImageRecipe, TableRecipe
from viewalign.prediction.scans import Scanner
from viewalign.readers.identifiers import LEAST_MATCHED, common_spellings
from viewalign.readers.scans import scans_by_id

MOST_APART = 10  # subjects of a table that shares none with the others, and is not taken for a failed join


def predict(
    frozen: FrozenModel,
    tables: Mapping[str, Given],
    images: Mapping[str, Path],
    subjects_table: Given | None,
    prevalence: Prevalence | None = None,
) -> tuple[Assessment, list[Note]]:
    """Each subject's result, and what the user should know.

    `tables` and `images` (path patterns) are by modality. `subjects_table` has any confounders and head sizes.
    """
    description = frozen.description
    if prevalence is not None:  # a mistake in it must not wait for the scans
        at_prevalence(frozen.pipeline.estimator, description, prevalence)
    recipes = _image_recipes(description, tables, images)
    adjusters, head_sizes = _subject_columns(description, recipes, subjects_table)
    read = {name: description.inputs[name].read(given, description.id_column) for name, given in tables.items()}
    features = {name: table for name, (table, _) in read.items()}
    listed = [*adjusters.values(), *head_sizes.values()]
    known = [subject for table in (*listed, *features.values()) for subject in table.subjects.tolist()]
    scans = {name: scans_by_id(name, pattern, known) for name, pattern in images.items()}

    ids = {str(tables[name]): table.subjects.tolist() for name, table in features.items()}
    ids |= {str(images[name]): list(files) for name, files in scans.items()}
    spelling = common_spellings(ids | {str(subjects_table): table.subjects.tolist() for table in listed})
    on_rows = [note for _, notes in read.values() for note in notes] + _check_joins(ids, spelling)
    for table in listed[:1]:
        if not {spelling[text] for text in table.subjects} & {spelling[text] for each in ids.values() for text in each}:
            raise _no_id_in_common(str(subjects_table), table.subjects.tolist(), next(iter(ids.values())), "")
    subjects = np.unique([spelling[text] for found in ids.values() for text in found])
    features = {name: _respelt(table, spelling) for name, table in features.items()}
    scans = {name: {spelling[text]: path for text, path in files.items()} for name, files in scans.items()}
    volumes = {
        name: _volumes(_respelt(column, spelling), list(scans[name]), subjects_table)
        for name, column in head_sizes.items()
    }

    with tempfile.TemporaryDirectory() as scratch:
        measured, notes = Scanner(recipes, frozen.images, Path(scratch)).features(scans, volumes)
    features |= measured
    adjusters = {role: _respelt(columns, spelling) for role, columns in adjusters.items()}
    found = assess(frozen, subjects, features, adjusters, prevalence)
    return found, on_rows + notes + _cautions(found, description.simulated)


def _check_joins(ids: Mapping[str, Sequence[str]], spelling: Mapping[str, str]) -> list[Note]:
    """A failed join would score each subject twice, from a part of their values. `ids` are by their source."""
    notes = []
    for source, own in ids.items() if len(ids) > 1 else ():
        others = [text for other, texts in ids.items() if other != source for text in texts]
        shared = {spelling[text] for text in own} & {spelling[text] for text in others}
        forms = [{re.sub(r"\d+", "0", text.casefold()) for text in each} for each in (own, others)]
        if not shared and (min(len(own), len(others)) > MOST_APART or not forms[0] & forms[1]):
            raise _no_id_in_common(source, own, others, " If they are other people, score them in a run of their own.")
        if len(shared) < LEAST_MATCHED * min(len(own), len(others)):
            notes.append(Note(f"Only {len(shared)} of the {len(own)} IDs of {source} are in another modality too."))
    return notes


def _no_id_in_common(source: str, own: Sequence[str], others: Sequence[str], advice: str) -> InputError:
    return InputError(
        f"None of the IDs of {source} is in the other inputs. It has {listing(own, 3)}, and they have "
        f"{listing(others, 3)}. Spell them alike.{advice}"
    )


def _image_recipes(
    description: Description, tables: Mapping[str, Given], images: Mapping[str, Path]
) -> dict[str, ImageRecipe]:
    """Those of the modalities that are given as images. Refuses names that the model does not have."""
    inputs, recipes = description.inputs, {}
    if not tables and not images:
        raise InputError(f"Give a table or images (--table, --images) for at least one of {listing(inputs)}.")
    for name in (*tables, *images):
        if name not in inputs:
            raise InputError(f"The model has no modality {name!r}. {suggestion(name, inputs)}")
    for name in images:
        recipe = inputs[name]
        if name in tables or not isinstance(recipe, ImageRecipe):
            raise InputError(f"Give {name!r} just once, and with --images only if the model was trained on its images.")
        recipes[name] = recipe
    return recipes


def _subject_columns(
    description: Description, recipes: Mapping[str, ImageRecipe], given: Given | None
) -> tuple[dict[str, Features], dict[str, Features]]:
    """What preprocessing needs, and the intracranial volumes of each modality that needs them."""
    head_sizes = {name: TableRecipe([recipe.icv], [recipe.icv]) for name, recipe in recipes.items() if recipe.icv}
    if given is None:
        needed = [column for each in (*head_sizes.values(), *description.adjusters.values()) for column in each.columns]
        if needed:
            raise InputError(
                f"This model needs {listing(dict.fromkeys(needed))} for each subject. Give a table of them with "
                "--subjects, or as `subjects` in Python."
            )
        return {}, {}
    adjusters = {role: recipe.read(given, description.id_column)[0] for role, recipe in description.adjusters.items()}
    return adjusters, {name: recipe.read(given, description.id_column)[0] for name, recipe in head_sizes.items()}


def _respelt(features: Features, spelling: Mapping[str, str]) -> Features:
    return replace(features, subjects=np.array([spelling[text] for text in features.subjects]))


def _volumes(column: Features, subjects: Sequence[str], source: Given | None) -> dict[str, float]:
    volumes = pd.Series(column.rows(subjects).ravel(), subjects)
    if not (volumes > 0).all():
        raise InputError(f"{source}: no {column.names[0]} for {listing(volumes.index[~(volumes > 0)])}.")
    return volumes.to_dict()


def _cautions(found: Assessment, simulated: bool) -> list[Note]:
    notes = [
        Note(f"{mask.sum()} of {len(mask)} subjects {kind}. See `problem`.", found.table.subject_id[mask].tolist())
        for kind, mask in found.problems.masks.items()
    ]
    if simulated:
        notes.append(Note("This model was trained on simulated data, and says nothing about real subjects."))
    return notes
