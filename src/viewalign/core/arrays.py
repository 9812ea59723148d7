"""Taking parts of a large table without using more memory than that needs."""

import numpy as np

MOST_ROWS_A_BATCH, MOST_CELLS_A_BATCH = 1000, 2_000_000
EVERY = slice(None)

Selection = np.ndarray | slice  # a mask, positions or a slice


def part_of(table: np.ndarray, rows: Selection = EVERY, columns: Selection = EVERY) -> np.ndarray:
    """Those `rows` and `columns`. Where they lie side by side it is no copy, so it must not be written to."""
    rows, columns = _as_slice(rows), _as_slice(columns)
    if isinstance(rows, slice) or isinstance(columns, slice):
        return table[rows, columns]
    return table[np.ix_(rows, columns)]


def _as_slice(selection: Selection) -> Selection:
    if isinstance(selection, slice):
        return selection
    positions = np.flatnonzero(selection) if selection.dtype == bool else selection
    if len(positions) and np.all(np.diff(positions) == 1):
        return slice(positions[0], positions[-1] + 1)
    return positions


def row_batches(rows: int, width: int) -> list[slice]:
    """Consecutive slices, each small enough for a dozen copies. There is always one, even of no rows."""
    size = max(min(MOST_ROWS_A_BATCH, MOST_CELLS_A_BATCH // max(width, 1)), 1)
    return [slice(start, start + size) for start in range(0, max(rows, 1), size)]
