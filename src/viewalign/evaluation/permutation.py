"""The whole procedure again, on a shuffled outcome."""

import numpy as np

from viewalign.core.folds import Split
from viewalign.core.target import Target
from viewalign.evaluation.cross_validation import Experiment, cross_validate
from viewalign.evaluation.scorers import scorer_for


def shuffled(target: Target, split: Split, number: int) -> Target:
    """The outcome in the shuffle of this `number`: moved within each group or, with none, within each fold."""
    rng = np.random.default_rng([*split.seed, 0, number])
    blocks = split.folds if split.groups is None else split.groups
    order = np.arange(len(target))
    for block in np.unique(blocks):
        order[blocks == block] = rng.permutation(order[blocks == block])
    return target.rows(order)


def permuted_metric(experiment: Experiment, target: Target, split: Split, number: int) -> float:
    """The main metric's mean over the folds, search included, in the shuffle of this `number`."""
    outcome, scorer = shuffled(target, split, number), scorer_for(target)
    by_fold = np.array(
        [
            scorer.discrimination(outcome.rows(result.held_out), result.prediction.scores)
            for result in cross_validate(experiment, outcome, split, detailed=False)
        ]
    )
    return np.nan if np.isnan(by_fold).all() else float(np.nanmean(by_fold))
