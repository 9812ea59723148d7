"""What a kind of target must say about its predictions, and what it may add."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from viewalign.core.prediction import Prediction
from viewalign.core.target import Target
from viewalign.evaluation.intervals import Bounded
from viewalign.evaluation.results import Reliability

FOLD = ["repeat", "fold"]


@dataclass(frozen=True)
class Scored:
    """How some rows of predictions stand to the study.

    Attributes
    ----------
    trained : the share of the models' training subjects that they make up: 1 for a task, 0 for an external cohort.
    is_part : whether they are a part of the task, which may have few subjects in any one fold.
    within : columns whose values two subjects must share, besides their fold, to be compared.
    """

    trained: float = 1.0
    is_part: bool = False
    within: tuple[str, ...] = ()

    def blocks(self, rows: pd.DataFrame) -> pd.Series:
        """A number for each row, shared by those that may be compared."""
        return rows.groupby([*FOLD, *self.within]).ngroup()


class Scorer(ABC):
    """`rows` is one method's part of the predictions table, with each row's `person` and any `group`."""

    metrics: tuple[str, ...]
    headline: tuple[str, ...]  # those of `metrics` that the answer gives
    itemised: tuple[str, ...] = ()  # those that belong to one class, pair or horizon
    main_metric: ClassVar[str]  # ranks methods, and is tested by permutations; higher is better
    chance: ClassVar[float]  # its value when there is no signal

    @abstractmethod
    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """How good each grid point is, from each inner fold's outcome and its scores, points x subjects."""

    @abstractmethod
    def columns(self, target: Target, prediction: Prediction) -> dict[str, np.ndarray]:
        """The predictions table's columns for these subjects, which include any call that the scores lead to."""

    @abstractmethod
    def ranking_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """Those that compare subjects, who must share a fold. One with nothing to count is NaN."""

    @abstractmethod
    def pooled_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """The others, which take any rows together."""

    @abstractmethod
    def losses(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """Each row's part in the Brier score or the like, by the metric's name. Two classes need `probability`."""

    @abstractmethod
    def bounded(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Bounded]:
        """The metrics with their intervals. For a part of a task, the `headline` ones are enough."""

    def measure(self, rows: pd.DataFrame) -> dict[str, float]:
        """Every one of `metrics`, for subjects whom one model scored."""
        return self.ranking_metrics(rows) | self.pooled_metrics(rows)

    def estimates(self, rows: pd.DataFrame, scored: Scored) -> pd.DataFrame:
        """By metric, its `mean`, and its interval from `low` to `high`."""
        found = pd.DataFrame.from_dict(self.bounded(rows, scored), "index", columns=["mean", "low", "high"])
        return found.reindex(self.metrics).rename_axis("metric")

    def by_fold(self, rows: pd.DataFrame) -> pd.DataFrame:
        """One row a repeat and fold, and one column a metric."""
        found = pd.DataFrame(
            {"repeat": repeat, "fold": fold} | self.measure(part)
            for (repeat, fold), part in rows.groupby(FOLD, sort=False)
        )
        return found[[*FOLD, *self.metrics]]

    def main_by_fold(self, rows: pd.DataFrame) -> pd.Series:
        """The main metric by repeat and fold, in the form that tests take."""
        return self.by_fold(rows).set_index(FOLD)[self.main_metric]

    def means(self, rows: pd.DataFrame) -> pd.DataFrame:
        """By metric, its `mean` and its `sd` over the folds. The mean of a pooled metric is that of all rows."""
        by_fold = self.by_fold(rows)[list(self.metrics)]
        means = by_fold.mean().to_dict() | self.pooled_metrics(rows)
        return pd.DataFrame({"mean": means, "sd": by_fold.std()}, self.metrics).rename_axis("metric")

    def summarise(self, rows: pd.DataFrame) -> pd.DataFrame:
        """For a whole task, one row a metric: its mean, standard deviation and interval."""
        found = self.estimates(rows, Scored())
        found.insert(1, "sd", self.by_fold(rows)[list(self.metrics)].std())
        return found.reset_index()

    def right_calls(self, rows: pd.DataFrame) -> pd.Series | None:
        """Whether each row's call is right; None if this kind makes no calls."""
        return rows.y_true == rows.y_pred if "y_pred" in rows else None

    def scores(self, rows: pd.DataFrame) -> np.ndarray:
        """What the rows are ranked by."""
        return rows.score.to_numpy()

    def curves(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """By name, any curves to draw for every method. A curve's index is the same for all."""
        return {}

    def details(self, rows: pd.DataFrame, scored: Scored) -> dict[str, pd.DataFrame]:
        """By name, any tables that are drawn for one method alone."""
        return {}

    def calibration(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Reliability]:
        """How well any probabilities fit, by what they are the probabilities of."""
        return {}


def mean_where_defined(by_fold: Sequence[np.ndarray]) -> np.ndarray:
    """For each grid point, the mean of the values that are not NaN."""
    return pd.DataFrame(by_fold).mean().to_numpy()
