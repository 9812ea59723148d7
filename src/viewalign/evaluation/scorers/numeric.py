"""Judging predictions of a measurement."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from viewalign.core.target import Numeric, Target
from viewalign.evaluation.scorers.base import Scorer


class NumericScorer(Scorer):
    """A score is the predicted value."""

    metrics = headline = ("correlation",)
    main_metric = "correlation"
    chance = 0.0

    def discrimination(self, target: Target, scores: np.ndarray) -> np.ndarray:
        """Pearson's correlation, which needs three subjects and some spread on both sides."""

        def correlation(predicted: np.ndarray) -> float:
            if len(target) < 3 or not target.varies or np.ptp(predicted) == 0:
                return np.nan
            return float(np.corrcoef(target.values, predicted)[0, 1])

        return np.apply_along_axis(correlation, -1, scores)

    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """The share of the variance that is explained, over the inner folds pooled."""
        observed = np.concatenate([target.values for target in targets])
        return 1 - np.mean((np.hstack(scores) - observed) ** 2, axis=1) / observed.var()

    def columns(self, target: Target, scores: np.ndarray) -> dict[str, np.ndarray]:
        """The observed and the predicted value."""
        return {"y_true": target.values, "score": scores}

    def measure(self, rows: pd.DataFrame) -> dict[str, float]:
        """The correlation."""
        return {"correlation": float(self.discrimination(Numeric(rows.y_true.to_numpy()), rows.score.to_numpy()))}
