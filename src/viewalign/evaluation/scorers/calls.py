"""The metrics of two-class calls, with their intervals."""

import numpy as np
import pandas as pd

from viewalign.evaluation.intervals import effective_size, mean_of_two, score_interval

# The threshold is learnt too, mostly from the smaller class. This much of that class's binomial variance passes into
# every share of right calls, as fitted to simulations.
THRESHOLD_NOISE = 0.1
LEAST_LASTING = 0.5

Estimate = tuple[float, float, float]  # with its low and high bounds


def call_metrics(rows: pd.DataFrame, trained: float) -> dict[str, Estimate]:
    """For `rows` of the predictions table, over all folds together. `trained` is as in `blockwise_auc`."""
    among = {
        "ACC": rows,
        "SEN": rows[rows.y_true == 1],
        "SPE": rows[rows.y_true == 0],
        "PPV": rows[rows.y_pred == 1],
        "NPV": rows[rows.y_pred == 0],
    }
    sizes = [among[metric].person.nunique() for metric in ("SEN", "SPE")]
    of_the_threshold = THRESHOLD_NOISE * trained / min(size for size in sizes if size)
    found = {
        metric: _share_right(part, of_the_threshold, whole=metric not in ("PPV", "NPV"))
        for metric, part in among.items()
    }
    balanced = (found["SEN"][0] + found["SPE"][0]) / 2
    return found | {"BAC": (balanced, *mean_of_two(found["SEN"], found["SPE"]))}


def _share_right(rows: pd.DataFrame, of_the_threshold: float, whole: bool) -> Estimate:
    """Wilson's interval, with the threshold's noise added. `whole` is whether each subject is here in every repeat."""
    if rows.empty:
        return np.nan, np.nan, np.nan
    right = (rows.y_true == rows.y_pred).astype(float)
    share, size = right.mean(), effective_size(rows, right)
    # A call that changes from one repeat to the next is chance that the repeats average out.
    lasting = 1.0
    if whole and 0 < share < 1:
        lasting = max(right.groupby(rows.subject_id).mean().var(ddof=0) / right.var(ddof=0), LEAST_LASTING)
    return share, *score_interval(share, lambda truth: truth * (1 - truth) * (lasting / size + of_the_threshold))
