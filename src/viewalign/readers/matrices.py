"""One connectivity matrix a file, as tools save them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import io, sparse

from viewalign.core.errors import InputError, listing, suggestion
from viewalign.core.limits import check_cells
from viewalign.readers.cells import read_own_cells
from viewalign.readers.formats.sheet import reading_as
from viewalign.readers.table import MISSING

Labelled = tuple[np.ndarray, list[str] | None]  # with its regions' names, if it has any


def read_matrices(paths: Sequence[Path], variable: str | None) -> list[np.ndarray]:
    """Those that name their regions are put in the order of the first such one. `variable` is for MATLAB files."""
    matrices, first = [], None
    for path in paths:
        matrix, regions = _read(path, variable)
        if regions:
            first = first or (path, regions)
            matrix = _in_order(matrix, regions, path, *first)
        matrices.append(matrix)
    return matrices


def _read(path: Path, variable: str | None) -> Labelled:
    if path.suffix.lower() == ".mat":
        return _of_matlab(path, variable), None
    if path.suffix == ".npy":
        with reading_as(path, "a NumPy array"):
            return np.load(path), None
    return _of_text(path)


def _of_matlab(path: Path, variable: str | None) -> np.ndarray:
    with reading_as(path, "a MATLAB file"):
        if io.matlab.matfile_version(path)[0] > 1:
            raise InputError(f"{path}: MATLAB's format 7.3 is not read. Save it with save(..., '-v7').")
        shapes = {name: shape for name, shape, kind in io.whosmat(path) if kind not in ("cell", "struct", "char")}
        square = [name for name, shape in shapes.items() if len(shape) == 2 and shape[0] == shape[1] > 1]
        if not square:
            raise InputError(f"{path}: none of its variables is a square matrix.")
        if variable is None and len(square) > 1:
            raise InputError(f"{path}: it has the matrices {listing(square)}. Name one with `variable:`.")
        if (name := variable or square[0]) not in square:
            raise InputError(f"{path}: no square matrix {name!r}. {suggestion(name, square)}")
        check_cells(path, shapes[name][0] ** 2)
        matrix = io.loadmat(path, variable_names=[name])[name]
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _of_text(path: Path) -> Labelled:
    """Names may head the columns, the rows, or both. Numbers serve as names only under a corner that is no number."""
    found, sheet = read_own_cells(path, None, "utf-8")
    rows = [cells for _, cells in found]
    if not any(cells[-1] for cells in rows) and len(rows[0]) > len(rows):  # a delimiter ends each line
        rows = [cells[:-1] for cells in rows]
    if len({len(cells) for cells in rows}) > 1:
        raise InputError(f"{path}: not a matrix, as its rows differ in length.")
    cells = pd.DataFrame(rows)
    texts = cells.replace(",", ".", regex=True) if sheet.delimiter == ";" else cells
    numbers = pd.to_numeric(texts.to_numpy().ravel(), errors="coerce").reshape(cells.shape).astype(float)
    is_word = np.isnan(numbers)
    is_word[is_word] = [text.casefold() not in (*MISSING, "-nan") for text in cells.to_numpy()[is_word]]
    # A blank corner may also be the first cell of a blank diagonal.
    is_headed = is_word[0].any() or (np.all(np.diff(numbers[0, 1:]) > 0) and np.all(numbers[0, 1:] % 1 == 0))
    both = is_word[0, 0] or (rows[0][0] == "" and is_headed)
    top = int(len(rows) > len(rows[0]) or (both and len(rows) == len(rows[0])))
    left = int(len(rows) < len(rows[0]) or (both and len(rows) == len(rows[0])))
    if is_word[top:, left:].any():
        row, column = np.argwhere(is_word[top:, left:])[0] + [top, left]
        raise InputError(f"{path}, row {found[row][0]}: {rows[row][column]!r} is not a number.")
    names = rows[0][left:] if top else [cells[0] for cells in rows] if left else None
    if top != left and not (is_word[0] if top else is_word[:, 0]).any() and not _are_counted(numbers, top):
        raise InputError(f"{path} is not a square matrix of numbers: its shape is {numbers.shape}.")
    return numbers[top:, left:], names


def _are_counted(numbers: np.ndarray, top: int) -> bool:
    """Whether the first row, if `top`, or else the first column, just numbers the regions."""
    return bool(np.all(np.diff(numbers[0] if top else numbers[:, 0]) == 1))


def _in_order(matrix: np.ndarray, regions: list[str], path: Path, first: Path, wanted: list[str]) -> np.ndarray:
    if regions == wanted:
        return matrix
    if sorted(regions) != sorted(set(wanted)):
        raise InputError(f"{path} has other regions than {first}: {listing(sorted({*regions} ^ {*wanted}), 5)}.")
    order = pd.Index(regions).get_indexer(wanted)
    return matrix[np.ix_(order, order)]
