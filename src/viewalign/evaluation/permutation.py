"""The whole procedure again, on a shuffled outcome."""

import numpy as np
import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.folds import Split
from viewalign.core.response import response
from viewalign.core.target import CATEGORICAL, Target
from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.tables import fold_rows
from viewalign.preprocessing.confounding import propensities, unexplained

PROPENSITY_BANDS = 5


def shuffled(target: Target, cohort: Cohort, split: Split, number: int) -> Target:
    """The outcome in the shuffle of this `number`, moved only between subjects who are alike if there is no signal.

    A person or a group that is all of one class swaps that class with others of its kind; one of several classes has
    them shuffled within. So a site keeps its share of cases, and families of cases and of controls change places.
    Swaps stay within a fold or, if there are confounders, among subjects whom those make equally likely to be cases.
    A measurement or a time differs between one person's visits, so there whole people swap their courses.
    """
    rng = np.random.default_rng([*split.seed, 0, number])
    rows = pd.DataFrame({"outcome": target.codes, "block": _blocks(target, cohort, split)})
    rows["unit"] = np.char.add("person ", (cohort.subjects if cohort.people is None else cohort.people).astype(str))
    if cohort.groups is not None:
        groups = pd.Series(np.char.add("group ", cohort.groups.astype(str)))
        is_mixed = rows.outcome.groupby(groups).transform("nunique") > 1
        bands = rows.block if cohort.unwanted is not None else ""
        rows["block"] = rows.block.mask(is_mixed, groups + bands)
        rows["unit"] = rows.unit.where(is_mixed, groups)

    order = np.arange(len(target))
    by_block: dict[str, list[np.ndarray]] = {}
    for members in rows.groupby("unit").indices.values():
        if target.kind in CATEGORICAL and target.rows(members).varies:
            order[members] = rng.permutation(members)
        else:
            by_block.setdefault(rows.block[members[0]], []).append(members)
    for units in by_block.values():
        for members, donor in zip(units, rng.permutation(len(units)), strict=True):
            order[members] = np.resize(units[donor], len(members))
    return target.rows(order)


def _blocks(target: Target, cohort: Cohort, split: Split) -> np.ndarray:
    if cohort.unwanted is None:
        return np.char.add(" fold ", split.folds.astype(str))
    alike, kinds = np.unique(np.nan_to_num(cohort.unwanted), axis=0, return_inverse=True)
    if len(alike) > len(target) / PROPENSITY_BANDS:  # too many kinds to shuffle within each
        kinds = np.unique(_bands(target, cohort.unwanted), axis=1, return_inverse=True)[1].ravel()
    return np.char.add(" band ", kinds.astype(str))


def _bands(target: Target, unwanted: np.ndarray) -> np.ndarray:
    """For each column of the response, each subject's band of what the `unwanted` columns lead one to expect."""
    if target.kind in CATEGORICAL:
        expected = propensities(unwanted, target.strata)[:, 1:]
    else:
        y = response(target)
        y = y / y.std()
        expected = y - unexplained(y, unwanted)
    count = max(PROPENSITY_BANDS + 1 - expected.shape[1], 2)
    cuts = np.linspace(0, 1, count + 1)[1:-1]
    return np.array([np.searchsorted(np.quantile(each, cuts), each) for each in expected.round(6).T])


def permuted_metric(experiment: MethodExperiment, target: Target, split: Split, number: int) -> float:
    """The main metric's mean over the folds, search included, in the shuffle of this `number`.

    It is NaN if the shuffle leaves some fold nothing to learn from, or no fold anything to measure.
    """
    outcome, scorer = shuffled(target, experiment.cohort, split, number), scorer_for(target)
    for fold in split.numbers:
        training = np.flatnonzero((split.folds != fold) & experiment.covered)
        if not experiment.can_learn(training, outcome.rows(training)):
            return np.nan
    results = cross_validate(experiment, outcome, split, detailed=False)
    rows = pd.concat([fold_rows(result, experiment.cohort.subjects, outcome) for result in results], ignore_index=True)
    return float(scorer.main_by_fold(rows.assign(repeat=1)).mean())
