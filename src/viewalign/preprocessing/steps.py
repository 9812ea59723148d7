"""All that is done to the features before a method sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.preprocessing.adjustment import Adjustment
from viewalign.preprocessing.combat import ComBat


class Step(Protocol):
    """A fitted change to the features, which treats each subject on their own."""

    def apply(self, X: np.ndarray, cohort: Cohort) -> np.ndarray:
        """`X` is the cohort's features, as the step before left them."""


@dataclass(frozen=True)
class Preprocessing:
    """The fitted `steps`, in their order."""

    steps: Sequence[Step]

    @classmethod
    def fit(cls, training: Cohort, reference: np.ndarray | None = None) -> "Preprocessing":
        """The steps that the cohort calls for: ComBat, and then regression on the confounders.

        With a mask as `reference`, they are fitted on those subjects and on the cohort's outsiders alone.
        """
        basis = training if reference is None else training.reference_subjects(reference)
        steps: list[Step] = []
        if basis.sites is not None:
            steps.append(ComBat.fit(basis))
        if basis.confounders is not None:
            steps.append(Adjustment.fit(cls(steps).apply(basis), basis.confounders, basis.who))
        return cls(steps)

    def apply(self, cohort: Cohort) -> np.ndarray:
        """The cohort's features side by side, after every step."""
        X = cohort.X
        for step in self.steps:
            X = step.apply(X, cohort)
        return X


def preprocess_together(cohort: Cohort) -> np.ndarray:
    """For label-free work: fitted on everyone, those who will be scored included."""
    return Preprocessing.fit(cohort).apply(cohort)
