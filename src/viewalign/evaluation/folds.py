"""Seeded, stratified folds."""

from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import StratifiedKFold


def draw_folds(y: np.ndarray, n_folds: int, seed: Sequence[int]) -> np.ndarray:
    """Each subject's fold, from 1. `seed` is the study's seed and the place in it, such as the repeat."""
    state = int(np.random.SeedSequence(list(seed)).generate_state(1)[0])
    folds = np.zeros(len(y), dtype=int)
    for number, (_, held_out) in enumerate(StratifiedKFold(n_folds, shuffle=True, random_state=state).split(y, y), 1):
        folds[held_out] = number
    return folds
