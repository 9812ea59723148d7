"""Judging a diagnosis of two classes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from viewalign.core.target import Target
from viewalign.evaluation.results import Reliability
from viewalign.evaluation.scorers.auc import auc, blockwise_auc
from viewalign.evaluation.scorers.base import Scored, Scorer
from viewalign.evaluation.scorers.calibration import reliability
from viewalign.evaluation.scorers.calls import call_metrics

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)


class TwoClassScorer(Scorer):
    """A score above 0 calls the subject positive."""

    metrics = ("ACC", "SEN", "SPE", "BAC", "PPV", "NPV", "AUC")
    headline = ("AUC", "BAC", "SEN", "SPE")
    main_metric = "AUC"
    chance = 0.5

    def discrimination(self, target: Target, scores: np.ndarray) -> np.ndarray:
        """The AUC."""
        return auc(target.values, scores)

    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """The mean AUC over the inner folds that hold both classes; if none does, that of their scores pooled."""
        mixed = [auc(target.values, part) for target, part in zip(targets, scores, strict=True) if target.varies]
        if mixed:
            return np.mean(mixed, axis=0)
        return auc(np.concatenate([target.values for target in targets]), np.hstack(scores))

    def columns(self, target: Target, scores: np.ndarray) -> dict[str, np.ndarray]:
        """The class, the call and the score."""
        return {"y_true": target.values, "y_pred": (scores > 0).astype(int), "score": scores}

    def measure(self, rows: pd.DataFrame) -> dict[str, float]:
        """The seven metrics."""
        y, called = rows.y_true.to_numpy(), rows.y_pred.to_numpy()

        def right_among(mask: np.ndarray) -> float:
            return float(np.mean(y[mask] == called[mask])) if mask.any() else np.nan

        sensitivity, specificity = right_among(y == 1), right_among(y == 0)
        return {
            "ACC": float(np.mean(y == called)),
            "SEN": sensitivity,
            "SPE": specificity,
            "BAC": (sensitivity + specificity) / 2,
            "PPV": right_among(called == 1),
            "NPV": right_among(called == 0),
            "AUC": float(auc(y, rows.score.to_numpy())),
        }

    def means(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The AUC is the mean over the folds. The others are of all the calls together, as the subjects got them."""
        table = super().means(rows)
        pooled = pd.Series(self.measure(rows)).drop("AUC")
        table.loc[pooled.index, "mean"] = pooled
        return table

    def estimates(self, rows: pd.DataFrame, scored: Scored) -> pd.DataFrame:
        """Score intervals, from the numbers of people."""
        blocks = rows.groupby(["repeat", "fold", *scored.within]).ngroup()
        area = blockwise_auc(rows, blocks, scored.is_part, scored.trained)
        found = call_metrics(rows, scored.trained) | {"AUC": area}
        return pd.DataFrame.from_dict(found, "index", columns=["mean", "low", "high"]).loc[list(self.metrics)]

    def right_calls(self, rows: pd.DataFrame) -> pd.Series:
        """Whether each row's call is its class."""
        return rows.y_true == rows.y_pred

    def curves(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """The ROC curve of all the held-out scores together, which passes through the reported operating point."""
        false_positives, true_positives, _ = roc_curve(rows.y_true, rows.score)
        rates = pd.Index(FALSE_POSITIVE_RATES, name="false positive rate")
        return {"roc": pd.Series(np.interp(FALSE_POSITIVE_RATES, false_positives, true_positives), rates)}

    def calibration(self, target: Target, probability: np.ndarray, people: np.ndarray) -> Reliability:
        """In bins that each hold an equal share of the rows."""
        return reliability(target.values, probability, people)
