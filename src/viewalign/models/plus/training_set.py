"""The training rows as vahl_plus sees them: who counts as one observation, and what may be learnt from them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.arrays import part_of
from viewalign.core.disclosure import FEWEST_SHOWN, is_small
from viewalign.core.response import response
from viewalign.core.target import CATEGORICAL, Target
from viewalign.models.gaps import availability
from viewalign.models.plus.effects import gap_effects, telltale_columns
from viewalign.models.plus.observations import Observations
from viewalign.preprocessing.bands import one_row_each
from viewalign.preprocessing.confounding import confounder_basis, orthonormal, without_effects
from viewalign.preprocessing.ranks import Ranks

FEWEST_GROUPS, FEWEST_GROUPS_A_CLASS = 5, 3
LARGEST_FAMILY = 12
# What the effects must leave of the response's sum of squares. A case and a control give 2 or more.
LEAST_CONTRAST = 1.9


@dataclass(frozen=True)
class Design:
    """What is known of the training rows besides their features and outcome. Each is None, or has one row for each.

    Attributes
    ----------
    groups : are left out together for the calibration, if there are enough of them.
    people : a person's rows are one observation.
    unwanted : columns that the score must not come from.
    """

    groups: np.ndarray | None = None
    people: np.ndarray | None = None
    unwanted: np.ndarray | None = None


@dataclass(frozen=True)
class TrainingSet:
    """The rows, in an order of their own, so that their given order changes nothing.

    Attributes
    ----------
    X, modality, ranks, scaled : the features, each column's modality, their ranks' scaling, and what that gives.
    target, y, spread : the outcome, its response with a variance of 1, and what the response was divided by.
    confounders : a basis of what the score must not come from.
    people, units, parts : numbers that are shared by one person's rows, one observation's, and those left out together.
    """

    X: np.ndarray
    modality: np.ndarray
    ranks: Ranks
    scaled: np.ndarray
    target: Target
    y: np.ndarray
    spread: float
    confounders: np.ndarray
    people: np.ndarray
    units: np.ndarray
    parts: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, modality: np.ndarray, target: Target, design: Design, robust: bool) -> "TrainingSet":
        """`robust` is as in `Ranks.fit`."""
        people = np.arange(len(target)) if design.people is None else pd.factorize(design.people)[0]
        y = response(target)
        X = np.where(_shareable(availability(X, modality), target, people)[:, modality], X, np.nan)
        has, spread = availability(X, modality), float(np.sqrt(np.mean(y**2)))
        X = np.where(telltale_columns(X, y, modality) & has[:, modality], 0, X)  # constant, and so of no account
        ranks = Ranks.fit(one_row_each(X, people), robust)
        scaled = ranks.apply(X)
        confounders = np.empty((len(y), 0)) if design.unwanted is None else confounder_basis(design.unwanted)
        order = np.lexsort([target.codes, *has.T, scaled @ np.cos(np.arange(X.shape[1]))])
        by_row = [each[order] for each in (confounders, people, *_units_and_parts(people, design.groups, target))]
        return cls(X[order], modality, ranks, scaled[order], target.rows(order), y[order] / spread, spread, *by_row)

    @property
    def evidence(self) -> float:
        """What each row counts for, as a share of an independent observation."""
        return len(np.unique(self.units)) / len(self.units)

    def observations(self, rows: np.ndarray, columns: np.ndarray) -> Observations | None:
        """Of these rows, with their gaps in these columns as fixed effects. None if that leaves nothing to learn."""
        if len(np.unique(self.units[rows])) < FEWEST_SHOWN or not self.target.rows(rows).varies:
            return None
        y = self.y[rows] - self.y[rows].mean(axis=0)
        gaps = gap_effects(part_of(self.X, rows, columns), y, self.modality[columns])
        # Gaps are left free, as real disease may go along with them. Confounders are not: their fit is drawn to 0.
        y = without_effects(y, orthonormal(np.hstack([gaps, self.confounders[rows]])))
        return Observations.of(y, gaps, self.units[rows], self.parts[rows]) if np.sum(y**2) > LEAST_CONTRAST else None


def _shareable(has: np.ndarray, target: Target, people: np.ndarray) -> np.ndarray:
    """`has`, less any modality that only a few people of a class have: its slopes would be their values.

    A class that is as small as a whole is left alone, since its task gets no model file.
    """
    kept = has.copy()
    for members in target.classes.values():
        for number, rows in enumerate(has.T):
            if is_small(people[members & rows]) and not is_small(people[members]):
                kept[members, number] = False
    return kept


def _units_and_parts(people: np.ndarray, groups: np.ndarray | None, target: Target) -> tuple[np.ndarray, np.ndarray]:
    """For each row, a number shared by those that are one observation; and one by those that are left out together.

    A family whose members all have one outcome is one observation too, or a kernel would gain by recognising it.
    Leaving out one of a few sites would measure its offset more than any skill.
    """
    if groups is None:
        return people, people
    groups = pd.factorize(groups)[0]
    classes = target.classes.values() if target.kind in CATEGORICAL else [np.ones(len(target), dtype=bool)]
    if groups.max() + 1 < FEWEST_GROUPS or min(len(set(groups[rows])) for rows in classes) < FEWEST_GROUPS_A_CLASS:
        return people, people
    distinct = pd.DataFrame({"people": people, "outcomes": target.codes}).groupby(groups).transform("nunique")
    is_family = (distinct.people <= LARGEST_FAMILY) & (distinct.outcomes == 1)
    return np.where(is_family, -1 - groups, people), groups
