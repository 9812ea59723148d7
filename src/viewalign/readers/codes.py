"""Numbers that stand for "not measured": codes such as -9999, and the 0 of a region that was not found."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from viewalign.core.errors import listing
from viewalign.core.notes import Note

NINES_AND_EIGHTS = [int(digit * count) for digit in "89" for count in range(2, 7)]
USUAL_CODES = (*NINES_AND_EIGHTS, *(-code for code in NINES_AND_EIGHTS), 99.9, 999.9, -99.9, -999.9, -9, -8, -7, -4, -1)
OF_A_REGION = re.compile(r"thick|volume|area|suvr|^st\d+(ta|cv|sv|sa)$", re.IGNORECASE)
FEWEST_TO_JUDGE = 8
MOST_ZEROS = 0.1  # as a share, in a column that is not known to measure a region


def likely_codes(values: pd.DataFrame, true_values: Sequence[float] = ()) -> np.ndarray:
    """Like `values`: the USUAL_CODES that lie far from their column's others, or below an amount's 0."""
    X = values.to_numpy(float)
    found = np.isin(X, USUAL_CODES) & ~np.isin(X, true_values)
    doubted = found.any(axis=0)
    found[:, doubted] = _are_out_of_place(X[:, doubted], found[:, doubted])
    return found


def _are_out_of_place(X: np.ndarray, usual: np.ndarray) -> np.ndarray:
    others = np.where(usual, np.nan, X)
    low, high = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=-np.inf)
    varies = high > low
    low, high = np.where(varies, low, np.nan), np.where(varies, high, np.nan)
    is_far = (low - 2 * (high - low) > X) | (high + 2 * (high - low) < X)
    # A score that comes near 0 may well reach -1.
    stays_positive = low > np.where(X == -1, np.clip((high - low) / 10, 1, 10), 1)
    return usual & (is_far | ((X < 0) & stays_positive) | ((X < -9) & (low >= 0)))


def likely_zeros(values: pd.DataFrame, are_regions: bool) -> np.ndarray:
    """Like `values`: the zeros of a fine measurement whose other values keep well away from 0.

    A score of 0 is a true value, so a column of small whole numbers has none, unless its columns `are_regions`.
    """
    X, found = values.to_numpy(float), np.zeros(values.shape, dtype=bool)
    for number in np.flatnonzero(np.any(X == 0, axis=0)):
        is_zero, others = X[:, number] == 0, X[np.abs(X[:, number]) > 0, number]
        if len(others) < FEWEST_TO_JUDGE or len(np.unique(others)) < FEWEST_TO_JUDGE / 2:
            continue
        middle, is_whole = np.median(others), np.all(others % 1 == 0)
        if is_whole and middle < 100:
            continue
        if are_regions or OF_A_REGION.search(values.columns[number]):
            is_code = np.quantile(others, 0.05) > middle / 4 and is_zero.sum() < len(others)
        else:
            is_code = others.min() > middle / 4 > others.std() and is_zero.sum() <= MOST_ZEROS * len(others)
        found[:, number] = is_zero & is_code & (others.min() > 0)
    return found


def without_codes(
    values: pd.DataFrame, true_values: Sequence[float], are_regions: bool = False
) -> tuple[pd.DataFrame, list[Note]]:
    """With gaps for the likely codes and zeros that are not `true_values`; and a note, if there were any."""
    is_code = likely_codes(values, true_values)
    if 0 not in true_values:
        is_code |= likely_zeros(values.mask(is_code), are_regions)
    if not is_code.any():
        return values, []
    codes = ", ".join(f"{code:g}" for code in np.unique(values.to_numpy()[is_code]))
    text = (
        f"{is_code.sum()} values of {listing(values.columns[is_code.any(axis=0)], 5)} are {codes}, far from the "
        "others, and count as missing. If they are true, list them under `not_missing:`."
    )
    return values.mask(is_code), [Note(text)]
