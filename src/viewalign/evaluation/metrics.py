"""The seven metrics."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

METRICS = ("ACC", "SEN", "SPE", "BAC", "PPV", "NPV", "AUC")


def auc(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The area under the ROC curve for each row of `scores`; NaN if `y` has one class."""
    cases, controls = np.sum(y == 1), np.sum(y == 0)
    wins = rankdata(scores, axis=-1)[..., y == 1].sum(axis=-1) - cases * (cases + 1) / 2
    return wins / (cases * controls or np.nan)


def measure(y: np.ndarray, predicted: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """A metric with nothing to count, such as PPV when nobody is called positive, is NaN."""
    correct = y == predicted

    def share(among: np.ndarray) -> float:
        return float(correct[among].mean()) if among.any() else np.nan

    sensitivity, specificity = share(y == 1), share(y == 0)
    values = (correct.mean(), sensitivity, specificity, (sensitivity + specificity) / 2)
    return dict(
        zip(METRICS, (*values, share(predicted == 1), share(predicted == 0), float(auc(y, scores))), strict=True)
    )


def fold_metrics(predictions: pd.DataFrame) -> pd.DataFrame:
    """One row a task, method, repeat and fold, and one column a metric."""
    keys = ["task", "method", "repeat", "fold"]
    return pd.DataFrame(
        dict(zip(keys, key, strict=True)) | measure(*(rows[name].to_numpy() for name in ("y_true", "y_pred", "score")))
        for key, rows in predictions.groupby(keys, sort=False)
    )


def summarise(by_fold: pd.DataFrame) -> pd.DataFrame:
    """Each metric's mean and sample standard deviation over the folds in which it is defined."""
    grouped = by_fold.groupby(["task", "method"], sort=False)[list(METRICS)]
    summary = pd.DataFrame({"mean": grouped.mean().stack(), "sd": grouped.std().stack()})
    return summary.rename_axis(["task", "method", "metric"]).reset_index()
