"""What a kind of target must say about its predictions, and what it may add."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from viewalign.core.target import Target
from viewalign.evaluation.results import Reliability
from viewalign.evaluation.statistics import corrected_test, folds_per_repeat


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


class Scorer(ABC):
    """`rows` is one method's part of the predictions table, with each row's `person` and any `group`."""

    metrics: ClassVar[tuple[str, ...]]
    headline: ClassVar[tuple[str, ...]]  # those of `metrics` that the answer gives
    main_metric: ClassVar[str]  # ranks methods, and is tested by permutations; higher is better
    chance: ClassVar[float]  # its value when there is no signal

    @abstractmethod
    def discrimination(self, target: Target, scores: np.ndarray) -> np.ndarray:
        """The main metric for each row of `scores`, or NaN where it is undefined."""

    @abstractmethod
    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """How good each grid point is, from each inner fold's outcome and its scores, points x subjects."""

    @abstractmethod
    def columns(self, target: Target, scores: np.ndarray) -> dict[str, np.ndarray]:
        """The predictions table's columns for these subjects, which include any call that the scores lead to."""

    @abstractmethod
    def measure(self, rows: pd.DataFrame) -> dict[str, float]:
        """Every one of `metrics`, for subjects whom one model scored. One with nothing to count is NaN."""

    def by_fold(self, rows: pd.DataFrame) -> pd.DataFrame:
        """One row a repeat and fold, and one column a metric."""
        return pd.DataFrame(
            {"repeat": repeat, "fold": fold} | self.measure(part)
            for (repeat, fold), part in rows.groupby(["repeat", "fold"], sort=False)
        )

    def means(self, rows: pd.DataFrame) -> pd.DataFrame:
        """By metric, its `mean` and its `sd` over the folds in which it is defined."""
        by_fold = self.by_fold(rows)[list(self.metrics)]
        return pd.DataFrame({"mean": by_fold.mean(), "sd": by_fold.std()}).rename_axis("metric")

    def estimates(self, rows: pd.DataFrame, scored: Scored) -> pd.DataFrame:
        """By metric, its `mean`, and its interval from `low` to `high`. By default, from the spread between folds."""
        by_fold = self.by_fold(rows)
        tests = [corrected_test(by_fold[metric].to_numpy(), folds_per_repeat(rows)) for metric in self.metrics]
        return pd.DataFrame(tests, self.metrics)[["mean", "low", "high"]]

    def summarise(self, rows: pd.DataFrame) -> pd.DataFrame:
        """For a whole task, one row a metric: its mean, standard deviation and interval."""
        return self.means(rows).join(self.estimates(rows, Scored())[["low", "high"]]).reset_index()

    def right_calls(self, rows: pd.DataFrame) -> pd.Series | None:
        """Whether each row's call is right; None if this kind makes no calls."""
        return None

    def curves(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """By name, any curves to draw. A curve's index is the same for every method."""
        return {}

    def calibration(self, target: Target, probability: np.ndarray, people: np.ndarray) -> Reliability | None:
        """How well `probability` fits, for rows that are these `people`; None if this kind has none."""
        return None
