"""Judging a diagnosis of two classes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.metrics import roc_curve

from viewalign.core.target import Target
from viewalign.evaluation.results import Reliability
from viewalign.evaluation.scorers.base import Scorer
from viewalign.evaluation.statistics import exact_interval

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)
SUBJECTS_PER_BIN, MOST_BINS = 20, 10


def auc(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The area under the ROC curve for each row of `scores`; NaN if `y`, which is 1 or 0, has one class."""
    cases, controls = np.sum(y == 1), np.sum(y == 0)
    wins = rankdata(scores, axis=-1)[..., y == 1].sum(axis=-1) - cases * (cases + 1) / 2
    return wins / (cases * controls or np.nan)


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

    def summarise(self, rows: pd.DataFrame) -> pd.DataFrame:
        """As `Scorer.summarise`, within 0 and 1. A metric of exactly 0 or 1 gets the smaller class's exact interval."""
        summary = super().summarise(rows)
        summary[["low", "high"]] = summary[["low", "high"]].clip(0, 1)
        smaller_class = np.bincount(rows.drop_duplicates("subject_id").y_true, minlength=2).min()
        if smaller_class:
            for row in summary.index[summary["mean"].isin([0, 1])]:
                summary.loc[row, ["low", "high"]] = exact_interval(summary["mean"][row], smaller_class)
        return summary

    def within_subgroup(self, rows: pd.DataFrame) -> dict[str, float]:
        """The AUC counts only pairs from the same fold, since different folds' scores are on different scales."""
        by_fold, y = rows.groupby(["repeat", "fold"]), rows.y_true
        cases = by_fold.y_true.sum()
        pairs = (cases * (by_fold.size() - cases)).sum()
        wins = by_fold.score.rank()[y == 1].sum() - (cases * (cases + 1) / 2).sum()
        pooled = self.measure(rows)
        return {
            "positive": rows.drop_duplicates("subject_id").y_true.sum(),
            "AUC": wins / pairs if pairs else np.nan,
            "SEN": pooled["SEN"],
            "SPE": pooled["SPE"],
        }

    def right_calls(self, rows: pd.DataFrame) -> pd.Series:
        """Whether each row's call is its class."""
        return rows.y_true == rows.y_pred

    def curves(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """The ROC curve, averaged over the folds that hold both classes."""
        folds = []
        for _, fold in rows.groupby(["repeat", "fold"]):
            if fold.y_true.nunique() == 2:
                false_positives, true_positives, _ = roc_curve(fold.y_true, fold.score)
                folds.append(np.interp(FALSE_POSITIVE_RATES, false_positives, true_positives))
        rates = pd.Index(FALSE_POSITIVE_RATES, name="false positive rate")
        return {"roc": pd.Series(np.mean(folds, axis=0) if folds else np.nan, rates)}

    def calibration(self, target: Target, probability: np.ndarray, repeats: int = 1) -> Reliability:
        """In bins that each hold an equal share of the subjects."""
        y = target.values
        n_bins = int(np.clip(len(y) // repeats // SUBJECTS_PER_BIN, 1, MOST_BINS))
        bins = pd.DataFrame(
            {"subjects": len(rows) / repeats, "predicted": probability[rows].mean(), "observed": y[rows].mean()}
            for rows in np.array_split(np.argsort(probability, kind="stable"), n_bins)
        )
        return Reliability(bins, float(np.mean((probability - y) ** 2)), float(y.var()))
