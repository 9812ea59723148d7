"""Seeded, stratified folds that can keep groups together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from viewalign.core.target import Target


def draw_folds(strata: np.ndarray, n_folds: int, seed: Sequence[int], groups: np.ndarray | None = None) -> np.ndarray:
    """Each subject's fold, from 1.

    Parameters
    ----------
    strata : a whole number for each subject, of which every fold gets an equal share.
    n_folds : how many folds to draw. With no more groups than that, each group is a fold.
    seed : the study's seed and the place in it, such as the repeat.
    groups : a name for each subject. Those of one name stay together.
    """
    state = int(np.random.SeedSequence(list(seed)).generate_state(1)[0])
    if groups is None:
        return _dealt_folds(strata, n_folds, np.random.RandomState(state))
    if len(np.unique(groups)) <= n_folds:
        return np.unique(groups, return_inverse=True)[1] + 1
    from sklearn.model_selection import StratifiedGroupKFold  # importing takes longer than all the rest of a plan

    parts = StratifiedGroupKFold(n_folds, shuffle=True, random_state=state).split(strata, strata, groups)
    folds = np.zeros(len(strata), dtype=int)
    for number, (_, held_out) in enumerate(parts, 1):
        folds[held_out] = number
    return folds


def _dealt_folds(strata: np.ndarray, n_folds: int, random: np.random.RandomState) -> np.ndarray:
    """Places are dealt to one stratum after another, and shuffled within each. scikit-learn draws the same folds."""
    folds, dealt = np.zeros(len(strata), dtype=int), 0
    for stratum in dict.fromkeys(strata.tolist()):
        members = np.flatnonzero(strata == stratum)
        folds[members] = 1 + random.permutation(np.sort(np.arange(dealt, dealt + len(members)) % n_folds))
        dealt += len(members)
    return folds


@dataclass(frozen=True)
class Split:
    """One repeat of cross-validation.

    Attributes
    ----------
    folds : each subject's outer fold.
    inner_folds : how many parts each training set is divided into in turn.
    seed : seeds those parts, and any permutations.
    groups : each subject's group, which stays together in every division.
    """

    folds: np.ndarray
    inner_folds: int
    seed: Sequence[int]
    groups: np.ndarray | None = None

    @property
    def numbers(self) -> list[int]:
        """The outer folds that occur."""
        return np.unique(self.folds).tolist()

    def groups_of(self, rows: np.ndarray) -> np.ndarray | None:
        """The groups of the subjects that `rows` picks."""
        return None if self.groups is None else self.groups[rows]

    def inner(self, fold: int, training: Target) -> np.ndarray:
        """The inner fold of each subject outside `fold`, given the outcome of just those subjects."""
        return draw_folds(training.strata, self.inner_folds, [*self.seed, fold], self.groups_of(self.folds != fold))

    def among(self, kept: np.ndarray) -> "Split":
        """The same folds, for the subjects that `kept` picks."""
        return Split(self.folds[kept], self.inner_folds, self.seed, self.groups_of(kept))
