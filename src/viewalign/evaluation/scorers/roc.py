"""The ROC curve, and its pointwise band."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from viewalign.evaluation.intervals import effective_size, inflation, wilson
from viewalign.evaluation.scorers.auc import auc

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)


def sensitivities(rows: pd.DataFrame, at: np.ndarray = FALSE_POSITIVE_RATES) -> np.ndarray:
    """Of all the `rows` together, `at` some false positive rates."""
    false_positives, true_positives, _ = roc_curve(rows.y_true, rows.score)
    return np.interp(at, false_positives, true_positives)


def roc_band(rows: pd.DataFrame, trained: float) -> pd.DataFrame:
    """The curve, with a 95% interval for the sensitivity at each false positive rate.

    The cases leave the sensitivity in doubt, and the controls leave the threshold in doubt. Each has Wilson's interval,
    and the two are joined by Newcombe's square-and-add. Cross-validation widens them as it does the AUC's; see `Scored`
    for `trained`.
    """
    area = float(auc(rows.y_true.to_numpy(), rows.score.to_numpy()))
    inflated = max(inflation(4 * area * (1 - area), rows.repeat.nunique(), trained), 1)
    cases, controls = (
        effective_size(side, side.score.rank()) / inflated for side in (rows[rows.y_true == 1], rows[rows.y_true == 0])
    )
    curve = sensitivities(rows)
    below, above = (
        np.hypot(of_cases - curve, sensitivities(rows, rates) - curve)
        for of_cases, rates in zip(wilson(curve, cases), wilson(FALSE_POSITIVE_RATES, controls), strict=True)
    )
    low, high = np.clip(curve - below, 0, 1), np.clip(curve + above, 0, 1)
    low[0], low[-1] = 0, 1  # whatever the subjects, every curve joins these corners
    return pd.DataFrame({"false positive rate": FALSE_POSITIVE_RATES, "sensitivity": curve, "low": low, "high": high})
