"""All that is done to the features before a method sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.preprocessing.adjustment import Adjustment


class Step(Protocol):
    """A fitted change to the features, which treats each subject on their own."""

    def apply(self, X: np.ndarray, cohort: Cohort) -> np.ndarray:
        """`X` is the cohort's features, as the step before left them."""


@dataclass(frozen=True)
class Preprocessing:
    """The fitted `steps`, in their order."""

    steps: Sequence[Step]

    @classmethod
    def fit(cls, training: Cohort) -> "Preprocessing":
        """The steps that the cohort calls for, fitted on all of its subjects."""
        if training.confounders is None:
            return cls([])
        return cls([Adjustment.fit(training.X, training.confounders)])

    def apply(self, cohort: Cohort) -> np.ndarray:
        """The cohort's features side by side, after every step."""
        X = cohort.X
        for step in self.steps:
            X = step.apply(X, cohort)
        return X


def preprocess_together(cohort: Cohort) -> np.ndarray:
    """For transductive methods: fitted on everyone who will be scored too, and so without any label."""
    return Preprocessing.fit(cohort).apply(cohort)
