"""Per-subject connectivity matrices."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from viewalign.core.errors import InputError
from viewalign.core.limits import check_archive
from viewalign.core.notes import Note, strangers_note
from viewalign.readers.identifiers import match_ids
from viewalign.readers.matrices import read_matrices
from viewalign.readers.scans import find_by_pattern
from viewalign.readers.subjects import Subjects

NAME = "connectomes"
SYMMETRY_TOLERANCE = 1e-5  # as a share of the largest entry


@dataclass(frozen=True)
class Connectomes:
    """One symmetric matrix for each subject who has a connectome."""

    subjects: np.ndarray  # their IDs, sorted
    matrices: np.ndarray  # subjects x regions x regions


def read_connectomes(path: Path, subjects: Subjects, variable: str | None = None) -> tuple[Connectomes, list[Note]]:
    """The cohort's connectomes, and a note on any IDs from outside it.

    `path` is either a pattern with {subject}, for one file each, or one npz file that holds `subject_id` and
    `matrices`. `variable` is the matrix in a MATLAB file. A triangular matrix is mirrored, and the diagonal becomes 0.
    """
    if "{subject}" in str(path):
        files, notes = find_by_pattern(NAME, path, subjects)
        matrices = read_matrices(list(files.values()), variable)
        found = {subject: (str(file), each) for (subject, file), each in zip(files.items(), matrices, strict=True)}
    else:
        found, notes = _read_all(path, subjects)
    matrices = [_symmetric(matrix, place) for place, matrix in found.values()]
    places = [place for place, _ in found.values()]
    for place, matrix in zip(places, matrices, strict=True):
        if matrix.shape != matrices[0].shape:
            raise InputError(f"{place} has {len(matrix)} regions, but {places[0]} has {len(matrices[0])}.")
    return Connectomes(np.array(list(found)), np.array(matrices)), notes


def _read_all(path: Path, subjects: Subjects) -> tuple[dict[str, tuple[str, np.ndarray]], list[Note]]:
    """By subject, from one npz file: how a message names the matrix, and the matrix."""
    if path.suffix != ".npz":
        raise InputError(f"{path}: one file for everyone must be an npz file. For a file each, put {{subject}} in it.")
    try:
        check_archive(path)
        with np.load(path) as stored:
            ids = stored["subject_id"].astype(str).ravel().tolist()
            matrices = stored["matrices"]
    except InputError:
        raise
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: expected an npz file with `subject_id` as text and `matrices` of one size; ragged matrices and "
            f"other Python objects are not loaded ({error})."
        ) from None
    if matrices.ndim != 3 or len(matrices) != len(ids):
        raise InputError(f"{path}: `matrices` is {matrices.shape}, not {len(ids)} subjects x regions x regions.")
    repeated = [text for position, text in enumerate(ids) if text in ids[:position]]
    if repeated:
        raise InputError(f"{path}: subject {repeated[0]!r} has more than one matrix.")
    subject_of = match_ids(ids, subjects.ids.tolist(), path)
    found = {
        subject_of[text]: (f"{path}, subject {text!r},", matrix)
        for text, matrix in zip(ids, matrices, strict=True)
        if text in subject_of
    }
    return dict(sorted(found.items())), strangers_note(NAME, [text for text in ids if text not in subject_of])


def _symmetric(given: np.ndarray, place: str) -> np.ndarray:
    if given.ndim != 2 or given.shape[0] != given.shape[1] or given.dtype.kind not in "biuf":
        raise InputError(f"{place} is not a square matrix of numbers: its shape is {given.shape}.")
    matrix = given.astype(float)
    np.fill_diagonal(matrix, 0)  # tools leave 0, 1, NaN or the infinity of Fisher's z there
    not_finite = np.argwhere(~np.isfinite(matrix))
    if len(not_finite):
        row, column = not_finite[0]
        raise InputError(f"{place} has {matrix[row, column]} in row {row + 1}, column {column + 1}.")
    if not matrix.any():
        raise InputError(f"{place} is all zeros. If the subject has no connectome, leave it out.")
    if not np.tril(matrix, -1).any() or not np.triu(matrix, 1).any():  # one triangle, as MRtrix writes by default
        return matrix + matrix.T
    asymmetric = np.argwhere(np.abs(matrix - matrix.T) > SYMMETRY_TOLERANCE * np.abs(matrix).max())
    if len(asymmetric):
        row, column = asymmetric[0]
        raise InputError(
            f"{place} is not symmetric: row {row + 1}, column {column + 1} is {matrix[row, column]:g}, "
            f"but its mirror is {matrix[column, row]:g}."
        )
    return (matrix + matrix.T) / 2
