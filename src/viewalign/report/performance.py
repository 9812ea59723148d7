"""How well each method did on held-out subjects."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from viewalign.files import file_name
from viewalign.report.exhibit import Exhibit, mean_and_sd

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)


def metrics_table(task: str, summary: pd.DataFrame) -> Exhibit:
    return Exhibit(
        f"metrics.{file_name(task)}",
        "Metrics",
        "Mean ± standard deviation over the outer folds. A fold in which a metric is undefined is left out of it.",
        summary,
        shown=mean_and_sd(summary, ["method"]),
    )


def roc_curves(task: str, predictions: pd.DataFrame) -> Exhibit:
    curves = {"false positive rate": FALSE_POSITIVE_RATES}
    for method, rows in predictions.groupby("method", sort=False):
        folds = [_roc(fold) for _, fold in rows.groupby(["repeat", "fold"]) if fold.y_true.nunique() == 2]
        if folds:
            curves[method] = np.mean(folds, axis=0)
    caption = "Sensitivity at each false positive rate, averaged over the outer folds."
    return Exhibit(f"roc.{file_name(task)}", "ROC curves", caption, pd.DataFrame(curves), _draw_roc)


def _roc(fold: pd.DataFrame) -> np.ndarray:
    false_positives, true_positives, _ = roc_curve(fold.y_true, fold.score)
    return np.interp(FALSE_POSITIVE_RATES, false_positives, true_positives)


def _draw_roc(figure: Figure, curves: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    for method in curves.columns[1:]:
        axes.plot([0, *curves.iloc[:, 0]], [0, *curves[method]], label=method)
    axes.set(xlabel="1 - specificity", ylabel="sensitivity", aspect="equal")
    if len(curves.columns) > 1:
        axes.legend(loc="lower right")
