"""The ROC curve, and its pointwise band."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from viewalign.evaluation.intervals import effective_size, wilson

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)


def sensitivities(rows: pd.DataFrame, at: np.ndarray = FALSE_POSITIVE_RATES) -> np.ndarray:
    """Of all the `rows` together, `at` some false positive rates."""
    false_positives, true_positives, _ = roc_curve(rows.y_true, rows.score)
    return np.interp(at, false_positives, true_positives)


def roc_band(rows: pd.DataFrame) -> pd.DataFrame:
    """The curve, with a 95% interval for the sensitivity at each false positive rate.

    The cases leave the sensitivity in doubt, and the controls leave the threshold in doubt. Each has Wilson's interval,
    and the two are joined by Newcombe's square-and-add.
    """
    cases, controls = (
        effective_size(side, side.score.rank()) for side in (rows[rows.y_true == 1], rows[rows.y_true == 0])
    )
    curve = sensitivities(rows)
    below, above = (
        np.hypot(of_cases - curve, sensitivities(rows, rates) - curve)
        for of_cases, rates in zip(wilson(curve, cases), wilson(FALSE_POSITIVE_RATES, controls), strict=True)
    )
    low, high = np.clip(curve - below, 0, 1), np.clip(curve + above, 0, 1)
    low[0], low[-1] = 0, 1  # whatever the subjects, every curve joins these corners
    return pd.DataFrame({"false positive rate": FALSE_POSITIVE_RATES, "sensitivity": curve, "low": low, "high": high})
