"""From the config's `evaluation` to each repeat's folds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from viewalign.config.schema import Config
from viewalign.core.errors import InputError, listing
from viewalign.core.folds import Split, draw_folds
from viewalign.core.notes import Note
from viewalign.core.target import Numeric, Target
from viewalign.plan.cohort import CohortPlan
from viewalign.readers.splits import Splits

USUAL_REPEATS, MOST_PEOPLE_FOR_REPEATS = 5, 5000  # with more, how the folds fall no longer matters
FEWEST_GROUPS = 3  # one held out, one to train on, and one to choose settings by
FEWEST_VALUES_A_FOLD = 3  # of a measurement, for a spread


class Protocol:
    """How the `cohort` is divided, by the `config`'s settings. `notes` gathers what the user should know of that."""

    def __init__(self, config: Config, cohort: CohortPlan) -> None:
        subjects = cohort.subjects
        self.notes: list[Note] = []
        self._settings = config.evaluation
        self._seed = config.seed
        self._people = cohort.people
        self._given = Splits(self._settings.splits, subjects) if self._settings.splits else None
        self._groups = None
        if self._settings.group:
            stated = subjects.table.categories(self._settings.group).set_axis(subjects.ids)
            self._groups = stated.replace("", None).groupby(cohort.people.who).transform("first").fillna("")
            moved = stated.index[(stated != self._groups) & (stated != "")].tolist()
            if moved:
                text = f"{len(moved)} rows count as having the {self._settings.group} of their person's first row."
                self.notes.append(Note(text, moved))

    def people(self, subjects: np.ndarray) -> np.ndarray | None:
        """Who these rows are; None if each is someone else."""
        who = self._people.of(subjects)
        return who if len(set(who)) < len(who) else None

    def groups(self, subjects: np.ndarray) -> np.ndarray | None:
        """These rows' values of `evaluation.group`, with "" for none."""
        return None if self._groups is None else self._groups[subjects].to_numpy(str)

    def splits(self, name: str, subjects: np.ndarray, target: Target) -> dict[int, Split]:
        """By repeat, for the `subjects` of the task called `name`, whose outcome is `target`."""
        groups, people = self.groups(subjects), self.people(subjects)
        if groups is not None:
            self._check_groups(name, subjects, groups)
        if self._given:
            repeats = self._given.folds(name, subjects)
            if groups is not None:
                self._refuse_divided(repeats, groups, str(self._settings.group))
            if people is not None:
                repeats = self._with_whole_people(name, repeats, people)
        else:
            repeats = self._draw(name, target, groups, people)
        together = people if groups is None else groups
        return {
            repeat: Split(folds, self._settings.inner_folds, [self._seed, repeat], together)
            for repeat, folds in repeats.items()
        }

    def _check_groups(self, name: str, subjects: np.ndarray, groups: np.ndarray) -> None:
        column = self._settings.group
        if (groups == "").any():
            raise InputError(f"{listing(subjects[groups == ''])} of {name!r} have no {column}.")
        if len(set(groups)) < FEWEST_GROUPS:
            raise InputError(
                f"{name!r} has {len(set(groups))} values of {column}; outer and inner folds need {FEWEST_GROUPS}."
            )

    def _refuse_divided(self, repeats: Mapping[int, np.ndarray], units: np.ndarray, what: str) -> None:
        for repeat, folds in repeats.items():
            spread = pd.Series(folds).groupby(units).nunique()
            if spread.max() > 1:
                raise InputError(
                    f"{self._settings.splits}: repeat {repeat} divides {what} {listing(spread.index[spread > 1])} "
                    "between folds."
                )

    def _with_whole_people(
        self, name: str, repeats: dict[int, np.ndarray], people: np.ndarray
    ) -> dict[int, np.ndarray]:
        """The user's folds may not divide the people whom they name. Those whom we found are put together."""
        if self._people.stated:
            self._refuse_divided(repeats, people, "the person of")
        whole = {
            repeat: pd.Series(folds).groupby(people).transform("first").to_numpy() for repeat, folds in repeats.items()
        }
        moved = np.any([whole[repeat] != folds for repeat, folds in repeats.items()], axis=0).sum()
        if moved:
            self.notes.append(Note(f"{name}: {moved} rows of the given splits are moved to their person's first fold."))
        return whole

    def _draw(
        self, name: str, target: Target, groups: np.ndarray | None, people: np.ndarray | None
    ) -> dict[int, np.ndarray]:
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
        count, which = target.scarcest(people)
        if count < n_folds * (FEWEST_VALUES_A_FOLD if isinstance(target, Numeric) else 1):
            raise InputError(
                f"task {name!r} has {count} subjects {which}, too few for {n_folds} folds. Lower evaluation.folds."
            )
        together = people if groups is None else groups
        is_large = len(target if people is None else set(people)) > MOST_PEOPLE_FOR_REPEATS
        repeats = self._settings.repeats or (1 if is_large else USUAL_REPEATS)
        return {
            repeat: draw_folds(target.strata, n_folds, [self._seed, repeat], together)
            for repeat in range(1, repeats + 1)
        }


def check_training_sets(name: str, target: Target, splits: Mapping[int, Split], who: str = "subjects") -> None:
    """Refuse `splits` that leave too few of a class to train on. `who` is what the message calls the subjects."""
    for repeat, split in splits.items():
        if len(split.numbers) < 2:
            raise InputError(f"task {name!r} has {len(target)} {who}, in fewer than two folds.")
        for fold in split.numbers:
            training = target.rows(split.folds != fold)
            count, which = training.scarcest()
            if count < split.inner_folds:
                raise InputError(
                    f"task {name!r} has {count} training {who} {which} in repeat {repeat}, fold {fold}: too few for "
                    f"{split.inner_folds} inner folds. Lower evaluation.inner_folds."
                )
            if not training.varies:
                raise InputError(f"task {name!r}: the training {who} of repeat {repeat}, fold {fold} have one outcome.")
