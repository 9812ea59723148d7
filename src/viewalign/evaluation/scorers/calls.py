"""The metrics of two-class calls, with their intervals."""

import numpy as np
import pandas as pd

from viewalign.evaluation.intervals import effective_size, mean_of_two, score_interval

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
    found = {metric: _share_right(part, trained) for metric, part in among.items()}
    balanced = (found["SEN"][0] + found["SPE"][0]) / 2
    return found | {"BAC": (balanced, *mean_of_two(found["SEN"], found["SPE"]))}


def _share_right(rows: pd.DataFrame, trained: float) -> Estimate:
    if rows.empty:
        return np.nan, np.nan, np.nan
    right = (rows.y_true == rows.y_pred).astype(float)
    size = effective_size(rows, right)
    return right.mean(), *score_interval(right.mean(), lambda truth: truth * (1 - truth) / size)
