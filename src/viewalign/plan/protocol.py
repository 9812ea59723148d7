"""From the config's `evaluation` to each repeat's folds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from viewalign.config.schema import Config
from viewalign.core.errors import InputError, listing
from viewalign.core.folds import Split, draw_folds
from viewalign.core.target import Target
from viewalign.readers.splits import Splits
from viewalign.readers.subjects import Subjects


class Protocol:
    """How the `subjects` are divided, by the `config`'s settings."""

    def __init__(self, config: Config, subjects: Subjects) -> None:
        self._settings = config.evaluation
        self._seed = config.seed
        self._given = Splits(self._settings.splits, subjects) if self._settings.splits else None
        self._groups = None
        if self._settings.group:
            self._groups = subjects.table.categories(self._settings.group).set_axis(subjects.ids)

    def splits(self, name: str, subjects: np.ndarray, target: Target) -> dict[int, Split]:
        """By repeat, for the `subjects` of the task called `name`, whose outcome is `target`."""
        groups = self._groups_of(name, subjects)
        if self._given:
            repeats = self._given.folds(name, subjects)
            if groups is not None:
                self._check_groups_are_whole(repeats, groups)
        else:
            repeats = self._draw(name, target, groups)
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

    def _draw(self, name: str, target: Target, groups: np.ndarray | None) -> dict[int, np.ndarray]:
        n_folds = self._settings.folds
        if groups is not None:
            n_groups = len(set(groups))
            if self._settings.leave_one_group_out or n_groups == n_folds:  # every repeat would be the same
                return {1: draw_folds(target.strata, n_groups, [self._seed], groups)}
            if n_groups < n_folds:
                raise InputError(
                    f"{name!r} has {n_groups} values of {self._settings.group}, too few for {n_folds} folds. "
                    "Lower evaluation.folds, or set `leave_one_group_out: true`."
                )
        if target.smallest_class < n_folds:
            raise InputError(
                f"task {name!r} has {target.smallest_class} subjects in its smaller class, too few for {n_folds} "
                "folds. Lower evaluation.folds."
            )
        return {
            repeat: draw_folds(target.strata, n_folds, [self._seed, repeat], groups)
            for repeat in range(1, self._settings.repeats + 1)
        }


def check_training_sets(name: str, target: Target, splits: Mapping[int, Split], who: str = "subjects") -> None:
    """Refuse `splits` that leave too few of a class to train on. `who` is what the message calls the subjects."""
    for repeat, split in splits.items():
        if len(split.numbers) < 2:
            raise InputError(f"task {name!r} has {len(target)} {who}, in fewer than two folds.")
        for fold in split.numbers:
            smallest = target.rows(split.folds != fold).smallest_class
            if smallest < split.inner_folds:
                raise InputError(
                    f"task {name!r} has {smallest} training {who} in its smaller class in repeat {repeat}, "
                    f"fold {fold}: too few for {split.inner_folds} inner folds. Lower evaluation.inner_folds."
                )
