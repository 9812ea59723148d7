"""The area under the ROC curve, and its interval."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from viewalign.evaluation.intervals import UNDEFINED, Bounded, auc_variance, effective_size, inflation, score_interval


def auc(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The area under the ROC curve for each row of `scores`; NaN if `y`, which is 1 or 0, has one class."""
    cases, controls = np.sum(y == 1), np.sum(y == 0)
    wins = rankdata(scores, axis=-1)[..., y == 1].sum(axis=-1) - cases * (cases + 1) / 2
    return wins / (cases * controls or np.nan)


def blockwise_auc(rows: pd.DataFrame, blocks: pd.Series, by_pairs: bool, trained: float) -> Bounded:
    """The mean AUC over the blocks that hold both classes, and its interval.

    Parameters
    ----------
    rows : of the predictions table.
    blocks : a number for each row. Only rows of one block are compared, as different folds' scores differ in scale.
    by_pairs : whether a block weighs as much as it has pairs, or all weigh the same.
    trained : the share of the models' training subjects that these rows make up; 0 for an external cohort.
    """
    block, is_case = pd.factorize(blocks.to_numpy())[0], rows.y_true.to_numpy() == 1
    cases, controls = (np.bincount(block, side)[block] for side in (is_case, ~is_case))
    mixed = (cases > 0) & (controls > 0)
    if not mixed.any():
        return UNDEFINED
    rows, block, is_case, cases, controls = (each[mixed] for each in (rows, block, is_case, cases, controls))
    own, other = np.where(is_case, cases, controls), np.where(is_case, controls, cases)
    # The share of the other class that each subject is ranked rightly against.
    in_block, in_class = (rows.score.groupby(units).rank().to_numpy() for units in (block, 2 * block + is_case))
    beaten = (in_block - in_class) / other
    placements = np.where(is_case, beaten, 1 - beaten)
    weights = other if by_pairs else 1 / own
    estimate = float(np.average(placements[is_case], weights=weights[is_case]))

    who = rows.filter(["person", "group"])
    n_cases, n_controls = (effective_size(who[side], placements[side], weights[side]) for side in (is_case, ~is_case))
    compared = weights[is_case].sum() ** 2 / np.sum(weights[is_case] ** 2 / other[is_case])
    pairs = min(compared, n_cases * n_controls)
    return with_auc_interval(estimate, n_cases, n_controls, pairs, rows.repeat.nunique(), trained)


def with_auc_interval(
    estimate: float, cases: float, controls: float, pairs: float, repeats: int, trained: float
) -> Bounded:
    """For a share of rightly ranked `pairs`, among these effective numbers of subjects."""

    def variance(truth: float) -> float:
        return auc_variance(truth, cases, controls, pairs) * inflation(4 * truth * (1 - truth), repeats, trained)

    return estimate, *score_interval(estimate, variance)
