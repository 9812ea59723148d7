"""`viewalign predict`: from new subjects' files to their scores."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.prediction.frozen import FrozenModel
from viewalign.prediction.inputs import ModalityInput
from viewalign.prediction.scans import Scanner
from viewalign.readers.identifiers import common_spellings
from viewalign.readers.scans import scans_by_id


def predict(
    frozen: FrozenModel, tables: Mapping[str, Path], images: Mapping[str, Path], subjects_table: Path | None
) -> tuple[pd.DataFrame, list[Note]]:
    """`tables` and `images` (path patterns) are by modality. `subjects_table` has any covariates and ICV."""
    description = frozen.description
    _check_names(description.inputs, tables, images)
    wanted = {
        f"ICV of {name}": ModalityInput([column])
        for name in images
        if (column := description.inputs[name].images["icv"])
    }
    wanted |= {"covariates": description.covariates} if description.covariates else {}
    if wanted and not subjects_table:
        columns = [column for each in wanted.values() for column in each.table.get("columns", each.features)]
        raise InputError(f"This model needs {listing(columns)} for each subject. Give a table of them with --subjects.")

    read = {name: description.inputs[name].read(path, description.id_column) for name, path in tables.items()}
    extras = {name: each.read(subjects_table, description.id_column) for name, each in wanted.items() if subjects_table}
    known = [subject for features in (*extras.values(), *read.values()) for subject in features.subjects.tolist()]
    scans = {name: scans_by_id(name, pattern, known) for name, pattern in images.items()}
    ids = {str(tables[name]): features.subjects.tolist() for name, features in read.items()}
    ids |= {str(images[name]): list(files) for name, files in scans.items()}
    spelling = common_spellings(ids | {str(subjects_table): features.subjects.tolist() for features in extras.values()})
    subjects = np.unique([spelling[text] for found in ids.values() for text in found])
    read, extras = (
        {name: _respelt(features, spelling) for name, features in group.items()} for group in (read, extras)
    )

    notes = []
    with tempfile.TemporaryDirectory() as scratch:
        scanner = Scanner(frozen, Path(scratch))
        files = {name: {spelling[text]: path for text, path in found.items()} for name, found in scans.items()}
        volumes = {name: _volumes(extras.get(f"ICV of {name}"), list(files[name]), subjects_table) for name in files}
        scanner.measure(files)
        for name in files:
            read[name], flags = scanner.features(name, volumes[name])
            notes += flags
    if (covariates := extras.get("covariates")) and (gaps := np.isnan(covariates.rows(subjects)).any(axis=1)).any():
        notes.append(Note("Some subjects lack a covariate, which counts as average.", subjects[gaps].tolist()))
    table = frozen.predict(subjects, read, covariates)
    return table, notes + _cautions(table, description.simulated)


def _check_names(inputs: Mapping[str, ModalityInput], tables: Mapping[str, Path], images: Mapping[str, Path]) -> None:
    if not tables and not images:
        raise InputError(f"Give --table NAME=FILE or --images NAME=PATTERN for at least one of {listing(inputs)}.")
    for name in (*tables, *images):
        if name not in inputs:
            raise InputError(f"The model has no modality {name!r}. {suggestion(name, inputs)}")
        if name in images and (name in tables or not inputs[name].images):
            raise InputError(f"Give {name!r} just once, and with --images only if the model was trained on its images.")


def _respelt(features: Features, spelling: Mapping[str, str]) -> Features:
    return replace(features, subjects=np.array([spelling[text] for text in features.subjects]))


def _volumes(column: Features | None, subjects: Sequence[str], path: Path | None) -> dict[str, float] | None:
    if column is None:
        return None
    volumes = pd.Series(column.rows(subjects).ravel(), subjects)
    if not (volumes > 0).all():
        raise InputError(f"{path}: no {column.names[0]} for {listing(volumes.index[~(volumes > 0)])}.")
    return volumes.to_dict()


def _cautions(table: pd.DataFrame, simulated: bool) -> list[Note]:
    found = {
        "have no modality that the model can use, and no score": table.score.isna(),
        "lie far outside the training data, so check their units": table.out_of_range == 1,
    }
    notes = [
        Note(f"{mask.sum()} subjects {text}.", table.subject_id[mask].tolist())
        for text, mask in found.items()
        if mask.any()
    ]
    return notes + [Note("This model was trained on simulated data, and says nothing about real subjects.")] * simulated
