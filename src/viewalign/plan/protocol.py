"""From the config's `evaluation` to each repeat's folds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from viewalign.config.schema import Config
from viewalign.core.errors import InputError, listing
from viewalign.core.folds import Split, draw_folds
from viewalign.readers.splits import Splits
from viewalign.readers.subjects import Subjects


class Protocol:
    def __init__(self, config: Config, subjects: Subjects) -> None:
        self._settings, self._seed = config.evaluation, config.seed
        self._given = Splits(self._settings.splits, subjects) if self._settings.splits else None
        self._groups = (
            subjects.table.categories(self._settings.group).set_axis(subjects.ids) if self._settings.group else None
        )

    def splits(self, name: str, subjects: np.ndarray, y: np.ndarray) -> dict[int, Split]:
        """By repeat, for whole-number classes or a continuous target."""
        groups = self._groups_of(name, subjects)
        if self._given:
            repeats = self._given.folds(name, subjects)
            if groups is not None:
                self._check_groups_are_whole(repeats, groups)
        else:
            repeats = self._draw(name, y, groups)
        return {
            repeat: Split(folds, self._settings.inner_folds, [self._seed, repeat], groups)
            for repeat, folds in repeats.items()
        }

    def _groups_of(self, name: str, subjects: np.ndarray) -> np.ndarray | None:
        if self._groups is None:
            return None
        groups = self._groups[subjects].to_numpy(str)
        if (groups == "").any():
            raise InputError(f"{listing(subjects[groups == ''])} of {name!r} have no {self._settings.group}.")
        if len(set(groups)) < 3:
            raise InputError(
                f"{name!r} has {len(set(groups))} values of {self._settings.group}; outer and inner folds need 3."
            )
        return groups

    def _check_groups_are_whole(self, repeats: Mapping[int, np.ndarray], groups: np.ndarray) -> None:
        for repeat, folds in repeats.items():
            spread = pd.Series(folds).groupby(groups).nunique()
            if spread.max() > 1:
                raise InputError(
                    f"{self._settings.splits}: repeat {repeat} divides {self._settings.group} "
                    f"{listing(spread.index[spread > 1])} between folds."
                )

    def _draw(self, name: str, y: np.ndarray, groups: np.ndarray | None) -> dict[int, np.ndarray]:
        n_folds = self._settings.folds
        if groups is not None:
            n_groups = len(set(groups))
            if self._settings.leave_one_group_out or n_groups == n_folds:  # every repeat would be the same
                return {1: draw_folds(y, n_groups, [self._seed], groups)}
            if n_groups < n_folds:
                raise InputError(
                    f"{name!r} has {n_groups} values of {self._settings.group}, too few for {n_folds} folds. "
                    "Lower evaluation.folds, or set `leave_one_group_out: true`."
                )
        if y.dtype.kind == "i" and (smallest := np.bincount(y, minlength=2).min()) < n_folds:
            raise InputError(
                f"task {name!r} has {smallest} subjects in its smaller class, too few for {n_folds} folds. Lower "
                "evaluation.folds."
            )
        return {
            repeat: draw_folds(y, n_folds, [self._seed, repeat], groups)
            for repeat in range(1, self._settings.repeats + 1)
        }


def check_training_sets(name: str, y: np.ndarray, splits: Mapping[int, Split], who: str = "subjects") -> None:
    for repeat, split in splits.items():
        if len(split.numbers) < 2:
            raise InputError(f"task {name!r} has {len(y)} {who}, in fewer than two folds.")
        for fold in split.numbers:
            if (smallest := np.bincount(y[split.folds != fold], minlength=2).min()) < split.inner_folds:
                raise InputError(
                    f"task {name!r} has {smallest} training {who} in its smaller class in repeat {repeat}, "
                    f"fold {fold}: too few for {split.inner_folds} inner folds. Lower evaluation.inner_folds."
                )
