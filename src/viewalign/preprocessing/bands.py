"""A feature's distribution, told by bands of five or more people, so that nobody's own value is kept."""

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN


def one_row_each(X: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Each person's middle value of each feature. `people` says who each row is."""
    if len(np.unique(people)) == len(X):
        return X
    return pd.DataFrame(X).groupby(people).quantile(0.5, interpolation="lower").to_numpy()


def bands(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of each band of a feature's values, ascending, and the share of all values that lie below its middle.

    A value that enough people share is a band by itself. The people between two such values are divided evenly, or
    left out if they are too few. The lowest and the highest value count as their neighbours, as they could dominate.
    """
    values = np.sort(column[~np.isnan(column)])
    if len(values) < FEWEST_SHOWN:
        return np.empty(0), np.empty(0)
    counts = np.diff(np.flatnonzero(np.r_[True, values[1:] > values[:-1], True]))
    is_shared = np.repeat(counts >= FEWEST_SHOWN, counts)
    run_starts = np.flatnonzero(np.r_[True, (values[1:] > values[:-1]) & (is_shared[1:] | is_shared[:-1])])
    lengths = np.diff(np.append(run_starts, len(values)))
    parts = np.where(is_shared[run_starts], 1, np.maximum(lengths // FEWEST_SHOWN, 1))
    run = np.repeat(np.arange(len(parts)), parts)
    place = np.arange(len(run)) - (np.cumsum(parts) - parts)[run]
    starts = run_starts[run] + place * lengths[run] // parts[run]
    sizes = np.diff(np.append(starts, len(values)))
    means = np.add.reduceat(np.clip(values, values[1], values[-2]), starts) / sizes
    kept = sizes >= FEWEST_SHOWN
    return np.where(is_shared[starts], values[starts], means)[kept], (starts + sizes / 2)[kept] / len(values)
