"""Fitting vahl_plus."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from viewalign.core.response import class_contrasts, response
from viewalign.core.target import CATEGORICAL, Classes, Numeric, Target
from viewalign.models.calibration import Belief, fit_link
from viewalign.models.gaps import availability
from viewalign.models.layout import Layout
from viewalign.models.plus.branch import Branch, fit_branch
from viewalign.models.plus.completion import Completion
from viewalign.models.plus.effects import gap_effects, telltale_columns
from viewalign.models.plus.model import PlusModel, averaged, completed_inputs
from viewalign.models.plus.ridge import Observations
from viewalign.models.plus.terms import Inputs
from viewalign.preprocessing.confounding import confounder_basis, orthonormal, without_effects
from viewalign.preprocessing.ranks import Ranks
from viewalign.preprocessing.scaling import Scaling

JOINT_SHARE, DOUBT_OF_SHARE = 0.6, 0.2  # a normal prior
DOUBT_OF_SLOPE = 0.5
FEWEST_GROUPS, FEWEST_GROUPS_A_CLASS = 5, 3
LARGEST_FAMILY = 12
FEWEST_TO_LEARN = 4
LEAST_CONTRAST = (
    1.9  # what the effects must leave of the response's sum of squares; a case and a control give 2 or more
)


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
class Choices:
    """The parameters of `VAHLPlus` of the same names."""

    learners: Collection[str]
    robust: bool
    weigh_features: bool


@dataclass(frozen=True)
class _TrainingSet:
    X: np.ndarray
    modality: np.ndarray
    target: Target
    y: np.ndarray  # the response, with a variance of 1
    confounders: np.ndarray
    units: np.ndarray
    parts: np.ndarray

    def observations(self, rows: np.ndarray, columns: np.ndarray) -> Observations | None:
        """Of these rows, with their gaps in these columns as fixed effects. None if that leaves nothing to learn."""
        if len(np.unique(self.units[rows])) < FEWEST_TO_LEARN or not self.target.rows(rows).varies:
            return None
        y = self.y[rows] - self.y[rows].mean(axis=0)
        gaps = gap_effects(self.X[np.ix_(rows, columns)], y, self.modality[columns])
        # Gaps are left free, as real disease may go along with them. Confounders are not: their fit is drawn to 0.
        y = without_effects(y, orthonormal(np.hstack([gaps, self.confounders[rows]])))
        return Observations.of(y, gaps, self.units[rows], self.parts[rows]) if np.sum(y**2) > LEAST_CONTRAST else None


def fit_plus(X: np.ndarray, target: Target, layout: Layout, design: Design, choices: Choices) -> PlusModel:
    """Fit the branches, then blend and calibrate them by their scores for training subjects who are left out.

    `X` is the features as `layout` arranges them.
    """
    modality, y = layout.modality_of_column, response(target)
    has, spread = availability(X, modality), np.sqrt(np.mean(y**2))
    X = np.where(telltale_columns(X, y, modality) & has[:, modality], 0, X)  # constant, and so of no account
    ranks, scaling = Ranks.fit(X, choices.robust), Scaling.fit(X)
    scaled = ranks.apply(X)
    units, parts = _units_and_parts(design, target)
    confounders = np.empty((len(y), 0)) if design.unwanted is None else confounder_basis(design.unwanted)
    # In an order of their own, the rows' given order changes nothing, and a stored model does not reveal it.
    order = np.lexsort([target.codes, *has.T, scaled @ np.cos(np.arange(X.shape[1]))])
    X, has, scaled, target, y = X[order], has[order], scaled[order], target.rows(order), y[order] / spread
    data = _TrainingSet(X, modality, target, y, confounders[order], units[order], parts[order])

    by_modality = [data.observations(rows, modality == number) for number, rows in enumerate(has.T)]
    has = has & np.array([observed is not None for observed in by_modality])
    completion = Completion.fit(scaled, has, modality)
    inputs = completed_inputs(X, has, modality, ranks, scaling, completion)

    branches, total = [], np.zeros_like(y)
    for number, observed in enumerate(by_modality):
        if observed:
            branch, left_out = _branch(inputs, has[:, number], modality == number, modality, observed, choices)
            branches.append(branch)
            total[has[:, number]] += left_out
    scores, joint, share = averaged(total, has), None, 0.0
    rows, columns = has.any(axis=1), has.any(axis=0)[modality]
    if len(branches) > 1 and (observed := data.observations(rows, columns)):
        joint, left_out = _branch(inputs, rows, columns, modality, observed, choices)
        share = _joint_share(scores[rows], left_out, observed)
        scores[rows] += share * (left_out - scores[rows])

    mixing = _mixing(target, spread * (y - scores), spread)
    belief = Belief(1.0, DOUBT_OF_SLOPE, evidence=len(np.unique(units)) / len(units))
    link = fit_link(scores @ mixing, has, target, belief)
    return PlusModel(list(layout.blocks), modality, ranks, scaling, completion, branches, joint, share, mixing, link)


def _branch(
    inputs: Inputs, rows: np.ndarray, columns: np.ndarray, modality: np.ndarray, seen: Observations, choices: Choices
) -> tuple[Branch, np.ndarray]:
    """It is fitted to a response with a variance of 1, as its prior assumes, and then scaled back."""
    spread = max(np.sqrt(np.mean(seen.y**2)), 1e-6)
    branch, left_out = fit_branch(
        inputs.part(rows, columns),
        modality[columns],
        replace(seen, y=seen.y / spread),
        choices.learners,
        choices.weigh_features,
    )
    coefficients = [spread * part for part in branch.coefficients]
    return replace(branch, coefficients=coefficients, intercept=spread * branch.intercept), spread * left_out


def _units_and_parts(design: Design, target: Target) -> tuple[np.ndarray, np.ndarray]:
    """For each row, a number shared by those that are one observation; and one by those that are left out together.

    A family whose members all have one outcome is one observation too, or a kernel would gain by recognising it.
    Leaving out one of a few sites would measure its offset more than any skill.
    """
    people = np.arange(len(target)) if design.people is None else pd.factorize(design.people)[0]
    if design.groups is None:
        return people, people
    groups = pd.factorize(design.groups)[0]
    classes = target.classes.values() if target.kind in CATEGORICAL else [np.ones(len(target), dtype=bool)]
    if groups.max() + 1 < FEWEST_GROUPS or min(len(set(groups[rows])) for rows in classes) < FEWEST_GROUPS_A_CLASS:
        return people, people
    distinct = pd.DataFrame({"people": people, "outcomes": target.codes}).groupby(groups).transform("nunique")
    is_family = (distinct.people <= LARGEST_FAMILY) & (distinct.outcomes == 1)
    return np.where(is_family, -1 - groups, people), groups


def _joint_share(separate: np.ndarray, joint: np.ndarray, observed: Observations) -> float:
    """By least squares on the left-out scores, among subjects who are alike in their gaps."""
    difference = without_effects(observed.means(joint - separate), observed.fixed)
    errors = without_effects(observed.y - observed.means(separate), observed.fixed) - JOINT_SHARE * difference
    shift = np.sum(difference * errors) / (np.sum(difference**2) + np.mean(errors**2) / DOUBT_OF_SHARE**2)
    return float(np.clip(JOINT_SHARE + shift, 0, 1))


def _mixing(target: Target, errors: np.ndarray, spread: float) -> np.ndarray:
    """What turns fits to the response, over its `spread`, into about what the link should give.

    Log odds and log hazards are, to first order, the fit over the covariance of its left-out `errors`.
    """
    if isinstance(target, Numeric):
        return np.array([[spread]])
    covariance = errors.T @ errors / len(errors) + 0.02 * spread**2 * np.eye(errors.shape[1])  # never quite 0
    mixing = spread * np.linalg.inv(covariance)
    return mixing @ class_contrasts(len(target.names)).T if isinstance(target, Classes) else mixing
