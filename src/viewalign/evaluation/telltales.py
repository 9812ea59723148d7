"""Single columns that nearly give the outcome."""

import numpy as np
import pandas as pd

from viewalign.core.target import Target

FEWEST_A_CLASS, FEWEST_IN_ALL = 5, 20
NEARLY_SEPARATES = 0.95  # an AUC


def agreement(levels: pd.Series, target: Target) -> float:
    """The balanced accuracy with which each subject's level gives their class, going by the other subjects alone.

    It is 0 if too few have a level to tell.
    """
    counts = pd.crosstab(levels.to_numpy(), target.strata).to_numpy()
    sizes = counts.sum(axis=0)
    if len(sizes) < 2 or sizes.min() < FEWEST_A_CLASS or sizes.sum() < FEWEST_IN_ALL:
        return 0.0
    recalls = []
    for own, size in enumerate(sizes):
        others = np.delete(counts / sizes, own, axis=1).max(axis=1)
        recalls.append(counts[(counts[:, own] - 1) / (size - 1) > others, own].sum() / size)
    return float(np.mean(recalls))


def separating_columns(X: np.ndarray, target: Target) -> np.ndarray:
    """A mask of the columns that, among those who have them, nearly put one class above or below all the others."""
    ranks, known = pd.DataFrame(X).rank().to_numpy(), ~np.isnan(X)
    found = np.zeros(X.shape[1], dtype=bool)
    for members in target.classes.values():
        inside, outside = known[members].sum(axis=0), known[~members].sum(axis=0)
        wins = np.nansum(ranks[members], axis=0) - inside * (inside + 1) / 2
        area = wins / np.maximum(inside * outside, 1)
        enough = (np.minimum(inside, outside) >= FEWEST_A_CLASS) & (inside + outside >= FEWEST_IN_ALL)
        found |= enough & (np.maximum(area, 1 - area) >= NEARLY_SEPARATES)
    return found
