"""Fitting vahl_plus."""

from itertools import combinations

import numpy as np

from viewalign.core.arrays import part_of
from viewalign.core.disclosure import is_small
from viewalign.core.progress import progress
from viewalign.core.response import class_contrasts
from viewalign.core.target import Classes, Numeric, Target, TwoClasses
from viewalign.models.calibration import Belief, fit_link
from viewalign.models.gaps import availability
from viewalign.models.layout import Layout
from viewalign.models.plus.branch import BranchFit, Choices, fit_branch
from viewalign.models.plus.centres import group_centres
from viewalign.models.plus.completion import Completion
from viewalign.models.plus.evidence import Evidence
from viewalign.models.plus.model import PlusModel, averaged
from viewalign.models.plus.observations import Observations
from viewalign.models.plus.training_set import Design, TrainingSet
from viewalign.models.zones import Zones
from viewalign.preprocessing.confounding import without_effects
from viewalign.preprocessing.scaling import Scaling

JOINT_SHARE, DOUBT_OF_SHARE = 0.6, 0.2  # a normal prior
DOUBT_OF_SLOPE = 0.5


def fit_plus(X: np.ndarray, target: Target, layout: Layout, design: Design, choices: Choices) -> PlusModel:
    """Fit the branches, then blend and calibrate them by their scores for training subjects who are left out.

    `X` is the features as `layout` arranges them.
    """
    modality = layout.modality_of_column
    data = TrainingSet.of(X, modality, target, design, choices.robust)
    has = availability(data.X, modality)
    by_modality = [data.observations(rows, modality == number) for number, rows in enumerate(has.T)]
    has = has & np.array([observed is not None for observed in by_modality])
    completion, centres, centre_has = _completion_and_centres(data, has)
    scaling = Scaling.fit(data.ranks.clipped(data.X))
    inputs = completion.inputs(data.scaled, scaling.filled(data.ranks.clipped(data.X)), has, modality)

    def fit(numbers: np.ndarray, observed: Observations) -> BranchFit:
        rows, columns = has[:, numbers].any(axis=1), np.isin(modality, numbers)
        own_centres = centres[np.ix_(centre_has[:, numbers].any(axis=1), columns)]
        return fit_branch(inputs.part(rows, columns), own_centres, modality[columns], observed, choices)

    each_modality = enumerate(progress(by_modality, "modalities"))
    own = {number: fit(np.array([number]), observed) for number, observed in each_modality if observed}
    left_out = np.zeros((*has.shape, data.y.shape[1]))
    for number, found in own.items():
        left_out[has[:, number], number] = found.left_out
    scores, joint, share = averaged(left_out.sum(axis=1), has), None, 0.0
    rows = has.any(axis=1)
    if len(own) > 1 and (observed := data.observations(rows, has.any(axis=0)[modality])):
        joint = fit(np.array(list(own)), observed)
        share = _joint_share(scores[rows], joint.left_out, observed)
        scores[rows] += share * (joint.left_out - scores[rows])

    mixing = _mixing(data.target, data.spread * (data.y - scores), data.spread)
    link = fit_link(scores @ mixing, has, data.target, Belief(1.0, DOUBT_OF_SLOPE, data.evidence))
    zones = None
    if isinstance(target, TwoClasses):
        ratios = link.prediction(scores @ mixing, has).scores
        zones = Zones.fit(ratios[rows], data.target.values[rows], choices.sensitivity, choices.specificity)
    if joint:
        variance = _when_complete(joint.variance, has[rows].sum(axis=1) / len(own))
    else:
        variance = sum(float(np.median(each.variance)) for each in own.values())
    return PlusModel(
        names=list(layout.blocks),
        modality=modality,
        ranks=data.ranks,
        scaling=scaling,
        completion=completion,
        branches=[each.branch for each in own.values()],
        joint=joint.branch if joint else None,
        joint_share=share,
        mixing=mixing,
        link=link,
        zones=zones,
        evidence=Evidence.fit(data, has, by_modality, left_out, link.slope * mixing, variance),
    )


def _completion_and_centres(data: TrainingSet, has: np.ndarray) -> tuple[Completion, np.ndarray, np.ndarray]:
    """The centres come completed, with groups x modalities of which were measured."""
    measured = ~np.isnan(data.X) & has[:, data.modality]
    centres = group_centres(np.where(measured, data.scaled, np.nan), data.modality, data.people)
    centre_has, centres = availability(centres, data.modality), np.nan_to_num(centres)
    kept = np.ones(len(has), dtype=bool)
    for first, second in combinations(has.T, 2):
        if is_small(data.people[first & second]):  # how the two go together would describe these few
            kept &= ~(first & second)
    completion = Completion.fit(part_of(data.scaled, kept), has[kept], data.modality, centres)
    return completion, completion.apply(centres, centre_has, data.modality), centre_has


def _when_complete(variance: np.ndarray, share: np.ndarray) -> float:
    """The usual `variance` of a score by every modality, from rows that each have a `share` of them."""
    fullest = share >= np.quantile(share, 0.8)
    return float(np.median(variance[fullest] / share[fullest]))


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
