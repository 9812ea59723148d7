"""Judging risks of an event."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from viewalign.core.prediction import Prediction
from viewalign.core.survival import censoring_weights, kaplan_meier, status_at
from viewalign.core.target import Target, TimeToEvent, at_horizon
from viewalign.evaluation.intervals import UNDEFINED, Bounded, mean_loss
from viewalign.evaluation.results import Reliability
from viewalign.evaluation.scorers.base import FOLD, Scored, Scorer, mean_where_defined
from viewalign.evaluation.scorers.calibration import reliability
from viewalign.evaluation.scorers.concordance import Pairs, blockwise_concordance
from viewalign.evaluation.scorers.risk_groups import survival_by_risk

MOST_IN_HEADLINE = 3  # horizons


class TimeScorer(Scorer):
    """For risks at these `horizons`. A higher score is a sooner event.

    Weights for censoring come from all the rows that are given, as one fold has too few to estimate them.
    """

    main_metric = "C"
    chance = 0.5

    def __init__(self, horizons: Sequence[float]) -> None:
        self._horizons = horizons
        areas, briers = ([at_horizon(name, horizon) for horizon in horizons] for name in ("AUC", "Brier"))
        self.itemised = (*areas, *briers)
        self.metrics = ("C", "C_uno", *self.itemised)
        self.headline = ("C", *areas[:MOST_IN_HEADLINE])

    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """The mean of Harrell's C."""
        by_fold = []
        for target, part in zip(targets, scores, strict=True):
            assert isinstance(target, TimeToEvent)
            by_fold.append(np.apply_along_axis(Pairs.harrell(target).concordance, -1, part))
        return mean_where_defined(by_fold)

    def columns(self, target: Target, prediction: Prediction) -> dict[str, np.ndarray]:
        """The follow-up, the score, and the risk by each horizon."""
        assert isinstance(target, TimeToEvent) and prediction.probability is not None
        risks = zip(self._horizons, prediction.probability.T, strict=True)
        found = {"time": target.values, "event": target.event.astype(int), "score": prediction.scores}
        return found | {at_horizon("risk", horizon): risk for horizon, risk in risks}

    def ranking_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """Harrell's and Uno's C, and the AUC at each horizon."""
        return {name: pairs.concordance(rows.score.to_numpy()) for name, pairs in self._pairs(rows).items()}

    def pooled_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """The Brier score at each horizon."""
        return {name: float(losses.mean()) for name, losses in self.losses(rows).items()}

    def by_fold(self, rows: pd.DataFrame) -> pd.DataFrame:
        """As `Scorer.by_fold`, with the same weights in every fold."""
        pairs, losses, scores, found = self._pairs(rows), self.losses(rows), rows.score.to_numpy(), []
        for repeat, fold in rows[FOLD].drop_duplicates().itertuples(index=False):
            members = ((rows.repeat == repeat) & (rows.fold == fold)).to_numpy()
            ranking = {name: each.rows(members).concordance(scores[members]) for name, each in pairs.items()}
            briers = {name: each[members].mean() for name, each in losses.items()}
            found.append({"repeat": repeat, "fold": fold} | ranking | briers)
        return pd.DataFrame(found)

    def losses(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """Each risk's squared error, weighted for censoring. It is NaN at a horizon that nobody was followed to."""
        target, found = _target(rows), {}
        for horizon in self._horizons:
            had, free = status_at(target, horizon)
            weights = censoring_weights(target, horizon) if free.any() else np.nan
            found[at_horizon("Brier", horizon)] = weights * (rows[at_horizon("risk", horizon)] - had) ** 2
        return found

    def bounded(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Bounded]:
        """The intervals take the weights as known, which errs on the wide side."""
        blocks = scored.blocks(rows)
        found = {
            name: blockwise_concordance(rows, pairs, blocks, scored.is_part, scored.trained)
            for name, pairs in self._pairs(rows).items()
        }
        for name, losses in self.losses(rows).items():
            found[name] = mean_loss(rows, losses, scored.trained) if losses.notna().all() else UNDEFINED
        return found

    def details(self, rows: pd.DataFrame, scored: Scored) -> dict[str, pd.DataFrame]:
        """Kaplan-Meier curves by the first repeat's scores."""
        first = rows[rows.repeat == rows.repeat.min()]
        curves = survival_by_risk(_target(first), first.score.to_numpy(), first.person.to_numpy())
        return {"survival": curves} if len(curves) else {}

    def calibration(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Reliability]:
        """At each horizon that has subjects on both sides."""
        target = _target(rows)
        return {
            f"event by {horizon:g}": _reliability(rows, target, horizon, scored.trained)
            for horizon in self._horizons
            if all(side.any() for side in status_at(target, horizon))
        }

    def _pairs(self, rows: pd.DataFrame) -> dict[str, Pairs]:
        target = _target(rows)
        areas = {at_horizon("AUC", horizon): Pairs.at(target, horizon) for horizon in self._horizons}
        return {"C": Pairs.harrell(target), "C_uno": Pairs.uno(target, max(self._horizons))} | areas


def _target(rows: pd.DataFrame) -> TimeToEvent:
    return TimeToEvent(rows.time.to_numpy(), event=rows.event.to_numpy() == 1)


def _reliability(rows: pd.DataFrame, target: TimeToEvent, horizon: float, trained: float) -> Reliability:
    def observed(members: np.ndarray) -> float:
        """By the bin's own Kaplan-Meier curve, since the frail are also censored sooner."""
        part = target.rows(members)
        share = 1 - kaplan_meier(part, np.array([horizon]))[0][0]
        return share if share == 1 or part.values.max() >= horizon else np.nan

    had, risks = status_at(target, horizon)[0].astype(int), rows[at_horizon("risk", horizon)].to_numpy()
    return reliability(had, risks, rows, trained, censoring_weights(target, horizon), observed)
