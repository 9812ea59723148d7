"""Judging a diagnosis of two classes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from viewalign.core.prediction import ZONES, Prediction
from viewalign.core.target import Target
from viewalign.evaluation.intervals import Bounded, mean_of
from viewalign.evaluation.results import Reliability
from viewalign.evaluation.scorers.auc import auc, blockwise_auc
from viewalign.evaluation.scorers.base import Scored, Scorer
from viewalign.evaluation.scorers.calibration import reliability
from viewalign.evaluation.scorers.calls import bounded_shares_right, shares_right
from viewalign.evaluation.scorers.roc import FALSE_POSITIVE_RATES, roc_band, sensitivities

SHARED_LUCK = 0.5  # in cross-validation, how SEN and SPE are taken to go together, as fitted to simulations


class TwoClassScorer(Scorer):
    """A score above 0 calls the subject positive."""

    metrics = ("ACC", "SEN", "SPE", "BAC", "PPV", "NPV", "AUC")
    headline = ("AUC", "BAC", "SEN", "SPE")
    main_metric = "AUC"
    chance = 0.5

    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """The mean AUC over the inner folds that hold both classes; if none does, that of their scores pooled."""
        mixed = [auc(target.values, part) for target, part in zip(targets, scores, strict=True) if target.varies]
        if mixed:
            return np.mean(mixed, axis=0)
        return auc(np.concatenate([target.values for target in targets]), np.hstack(scores))

    def columns(self, target: Target, prediction: Prediction) -> dict[str, np.ndarray]:
        """The class, the call, the score, and any probability and zone."""
        found = {"y_true": target.values, "y_pred": (prediction.scores > 0).astype(int), "score": prediction.scores}
        if prediction.probability is not None:
            found["probability"] = prediction.probability
        if prediction.zone is not None:
            found["zone"] = np.array(ZONES)[prediction.zone]
        return found

    def ranking_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """The AUC."""
        return {"AUC": float(auc(rows.y_true.to_numpy(), rows.score.to_numpy()))}

    def pooled_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """Those of the calls."""
        found = shares_right(rows, _parts(rows))
        return found | {"BAC": (found["SEN"] + found["SPE"]) / 2}

    def losses(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """The squared error of the probability."""
        return {"Brier": (rows.probability - rows.y_true) ** 2}

    def bounded(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Bounded]:
        """Score intervals, from the numbers of people."""
        parts = {name: mask for name, mask in _parts(rows).items() if name in self.headline or not scored.is_part}
        found = bounded_shares_right(rows, parts, scored.trained, by_call=("PPV", "NPV"))
        area = blockwise_auc(rows, scored.blocks(rows), scored.is_part, scored.trained)
        together = SHARED_LUCK * scored.trained
        balanced = mean_of([found["SEN"], found["SPE"]], np.array([[1, together], [together, 1]]))
        return found | {"BAC": balanced, "AUC": area}

    def curves(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """The ROC curve of all the held-out scores together, which passes through the reported operating point."""
        return {"roc": pd.Series(sensitivities(rows), pd.Index(FALSE_POSITIVE_RATES, name="false positive rate"))}

    def details(self, rows: pd.DataFrame, scored: Scored) -> dict[str, pd.DataFrame]:
        """The ROC curve's band, and the 2 x 2 table as the mean counts a repeat."""
        counts = pd.crosstab(rows.y_pred, rows.y_true).reindex(index=[1, 0], columns=[1, 0], fill_value=0)
        names = ["positive", "negative"]
        calls = pd.DataFrame(counts.to_numpy() / rows.repeat.nunique(), names, names).reset_index(names="call")
        return {"calls": calls, "roc_band": roc_band(rows, scored.trained)}

    def calibration(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Reliability]:
        """For a method that gives probabilities."""
        if "probability" not in rows or rows.probability.isna().any():
            return {}
        return {"positive": reliability(rows.y_true.to_numpy(), rows.probability.to_numpy(), rows, scored.trained)}


def _parts(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """Whose calls each metric counts."""
    return {
        "ACC": rows.y_true.notna(),
        "SEN": rows.y_true == 1,
        "SPE": rows.y_true == 0,
        "PPV": rows.y_pred == 1,
        "NPV": rows.y_pred == 0,
    }
