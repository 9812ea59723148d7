"""The metrics of calls, with their intervals."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from viewalign.evaluation.intervals import UNDEFINED, Bounded, effective_size, score_interval, sums_by

# The threshold is learnt too, mostly from the smaller class. This much of that class's binomial variance passes into
# every share of right calls, as fitted to simulations.
THRESHOLD_NOISE = 0.1
BORDER_NOISE = 0.6  # the same for one of several classes, which has a border with each of the others
LEAST_LASTING = 0.5


def shares_right(rows: pd.DataFrame, parts: Mapping[str, pd.Series]) -> dict[str, float]:
    """The share of right calls among the `rows` of each of the `parts`, which are masks."""
    right = (rows.y_true == rows.y_pred).to_numpy()
    return {name: float(right[mask].mean()) if mask.any() else np.nan for name, mask in parts.items()}


def bounded_shares_right(
    rows: pd.DataFrame,
    parts: Mapping[str, pd.Series],
    trained: float,
    by_call: Collection[str] = (),
    noise: float = THRESHOLD_NOISE,
) -> dict[str, Bounded]:
    """As `shares_right`, with intervals. The parts named in `by_call` have other members in each repeat."""
    of_the_threshold = noise * trained / rows.groupby("y_true").person.nunique().min()
    right, who = (rows.y_true == rows.y_pred).to_numpy(float), rows.filter(["subject_id", "person", "group"])
    masks = {name: mask.to_numpy() for name, mask in parts.items()}
    return {
        name: _share_right(who[mask], right[mask], of_the_threshold, name not in by_call)
        for name, mask in masks.items()
    }


def _share_right(rows: pd.DataFrame, right: np.ndarray, of_the_threshold: float, whole: bool) -> Bounded:
    """Wilson's interval, with the threshold's noise added. `whole` is whether each subject is here in every repeat."""
    if rows.empty:
        return UNDEFINED
    share, size = right.mean(), effective_size(rows, right)
    # A call that changes from one repeat to the next is chance that the repeats average out.
    lasting = 1.0
    if whole and 0 < share < 1:
        by_subject = sums_by(rows.subject_id, right) / sums_by(rows.subject_id, np.ones(len(right)))
        lasting = max(by_subject.var() / right.var(), LEAST_LASTING)
    return share, *score_interval(share, lambda truth: truth * (1 - truth) * (lasting / size + of_the_threshold))
