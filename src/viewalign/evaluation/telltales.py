"""Single columns that nearly give the outcome."""

import numpy as np
import pandas as pd

from viewalign.core.target import Numeric, Target

FEWEST_A_CLASS, FEWEST_IN_ALL = 5, 20
NEARLY_SEPARATES = 0.95  # an AUC, or a rank correlation


def agreement(levels: pd.Series, target: Target) -> float:
    """The balanced accuracy with which each subject's level gives their class, going by the other subjects alone.

    It is 0 if too few have a level to tell.
    """
    counts = pd.crosstab(levels.to_numpy(), target.class_numbers).to_numpy()
    sizes = counts.sum(axis=0)
    if len(sizes) < 2 or sizes.min() < FEWEST_A_CLASS or sizes.sum() < FEWEST_IN_ALL:
        return 0.0
    recalls = []
    for own, size in enumerate(sizes):
        others = np.delete(counts / sizes, own, axis=1).max(axis=1)
        recalls.append(counts[(counts[:, own] - 1) / (size - 1) > others, own].sum() / size)
    return float(np.mean(recalls))


def rank_correlations(X: np.ndarray, values: np.ndarray, fewest: int) -> np.ndarray:
    """The size of each column's rank correlation with the `values`; 0 unless `fewest` have it and both vary."""
    paired = np.where(np.isnan(X), np.nan, values[:, None])
    first, second = (ranks - ranks.mean() for ranks in (pd.DataFrame(X).rank(), pd.DataFrame(paired).rank()))
    sizes = (first * second).sum().abs() / np.sqrt((first**2).sum() * (second**2).sum())
    return sizes.where(first.count() >= fewest).fillna(0).to_numpy()


def separating_columns(X: np.ndarray, target: Target) -> np.ndarray:
    """A mask of the columns that, among those who have them, nearly put one class above or below all the others.

    For a measurement, it is those that nearly put the subjects in its order.
    """
    if isinstance(target, Numeric):
        return rank_correlations(X, target.values, FEWEST_IN_ALL) >= NEARLY_SEPARATES
    ranks, known = pd.DataFrame(X).rank().to_numpy(), ~np.isnan(X)
    found = np.zeros(X.shape[1], dtype=bool)
    for members in target.classes.values():
        inside, outside = known[members].sum(axis=0), known[~members].sum(axis=0)
        wins = np.nansum(ranks[members], axis=0) - inside * (inside + 1) / 2
        area = wins / np.maximum(inside * outside, 1)
        enough = (np.minimum(inside, outside) >= FEWEST_A_CLASS) & (inside + outside >= FEWEST_IN_ALL)
        found |= enough & (np.maximum(area, 1 - area) >= NEARLY_SEPARATES)
    return found
