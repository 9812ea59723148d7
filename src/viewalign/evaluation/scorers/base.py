"""What a kind of target must say about its predictions, and what it may add."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import pandas as pd

from viewalign.core.target import Target
from viewalign.evaluation.results import Reliability
from viewalign.evaluation.statistics import corrected_test, folds_per_repeat


class Scorer(ABC):
    """`rows` is one method's part of the predictions table: `repeat`, `fold`, `subject_id` and `columns`."""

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

    def summarise(self, rows: pd.DataFrame) -> pd.DataFrame:
        """One row a metric: its mean and standard deviation over the folds in which it is defined, and its interval."""
        by_fold, summary = self.by_fold(rows), []
        for metric in self.metrics:
            test = corrected_test(by_fold[metric].to_numpy(), folds_per_repeat(rows))
            summary.append((metric, by_fold[metric].mean(), by_fold[metric].std(), test.low, test.high))
        return pd.DataFrame(summary, columns=["metric", "mean", "sd", "low", "high"])

    def within_subgroup(self, rows: pd.DataFrame) -> dict[str, float]:
        """The figures for a part of the cohort, which may have few subjects in any one fold."""
        return {self.main_metric: self.by_fold(rows)[self.main_metric].mean()}

    def right_calls(self, rows: pd.DataFrame) -> pd.Series | None:
        """Whether each row's call is right; None if this kind makes no calls."""
        return None

    def curves(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """By name, any curves to draw. A curve's index is the same for every method."""
        return {}

    def calibration(self, target: Target, probability: np.ndarray, repeats: int = 1) -> Reliability | None:
        """How well `probability` fits, when each subject appears `repeats` times; None if this kind has none."""
        return None
