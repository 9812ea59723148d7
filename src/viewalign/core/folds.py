"""Seeded, stratified folds that can keep groups together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold


def draw_folds(y: np.ndarray, n_folds: int, seed: Sequence[int], groups: np.ndarray | None = None) -> np.ndarray:
    """Each subject's fold, from 1. `seed` is the study's seed and the place in it, such as the repeat.

    A continuous `y` is not stratified. With fewer groups than folds, each group is a fold.
    """
    state = int(np.random.SeedSequence(list(seed)).generate_state(1)[0])
    strata = y if y.dtype.kind in "iu" else np.zeros(len(y))
    if groups is None:
        parts = StratifiedKFold(n_folds, shuffle=True, random_state=state).split(y, strata)
    elif len(np.unique(groups)) <= n_folds:
        return np.unique(groups, return_inverse=True)[1] + 1
    else:
        parts = StratifiedGroupKFold(n_folds, shuffle=True, random_state=state).split(y, strata, groups)
    folds = np.zeros(len(y), dtype=int)
    for number, (_, held_out) in enumerate(parts, 1):
        folds[held_out] = number
    return folds


@dataclass(frozen=True)
class Split:
    """One repeat: each subject's outer fold, and how each training set is divided in turn."""

    folds: np.ndarray
    inner_folds: int
    seed: Sequence[int]
    groups: np.ndarray | None = None

    @property
    def numbers(self) -> list[int]:
        return np.unique(self.folds).tolist()

    def inner(self, y: np.ndarray, fold: int) -> np.ndarray:
        """Each training subject's inner fold, and 0 for the held-out ones, whose `y` is not read."""
        training, inner = self.folds != fold, np.zeros(len(y), dtype=int)
        groups = None if self.groups is None else self.groups[training]
        inner[training] = draw_folds(y[training], self.inner_folds, [*self.seed, fold], groups)
        return inner

    def among(self, kept: np.ndarray) -> "Split":
        return Split(self.folds[kept], self.inner_folds, self.seed, None if self.groups is None else self.groups[kept])
