"""Preprocessing, then an estimator: the one path to a score, for cross-validation, the model file and `predict`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from viewalign.core.arrays import part_of
from viewalign.core.cohort import Cohort
from viewalign.core.defaults import DRAWS
from viewalign.core.prediction import Prediction, mean_prediction
from viewalign.core.target import CATEGORICAL, Target
from viewalign.models.base import Method, Predictor
from viewalign.preprocessing.confounding import balanced_draws
from viewalign.preprocessing.steps import Preprocessing

Fitted = TypeVar("Fitted", bound=Predictor)


@dataclass(frozen=True)
class Pipeline(Generic[Fitted]):
    """The `preprocessing` and the `estimator`, both fitted on the same training subjects."""

    preprocessing: Preprocessing
    estimator: Fitted

    def predict(self, cohort: Cohort) -> Prediction:
        """Score a cohort that has the training cohort's modalities."""
        return self.estimator.prediction(self.preprocessing.apply(cohort))


@dataclass(frozen=True)
class _Averaged:
    members: Sequence[Predictor]

    def prediction(self, X: np.ndarray) -> Prediction:
        return mean_prediction([member.prediction(X) for member in self.members])


def fit_pipeline(method: Method, training: Cohort, target: Target) -> Pipeline:
    """Fit the preprocessing and a copy of `method` on the `training` cohort, whose outcome is `target`."""
    preprocessing = Preprocessing.fit(training, target.reference)
    X = preprocessing.apply(training)
    fits = [
        method.configured(modalities=training.columns).train(part_of(X, rows), target.rows(rows), training.rows(rows))
        for rows in learning_rows(method, training, target)
    ]
    return Pipeline(preprocessing, fits[0] if len(fits) == 1 else _Averaged(fits))


def learning_rows(method: Method, training: Cohort, target: Target, several: bool = True) -> list[np.ndarray]:
    """Masks of the training subjects to fit the `method` on. The scores of those fits are averaged.

    That is everyone, unless there are confounders which the method cannot take out of its own target. It then gets
    balanced draws of the subjects: `several` of them, so that few subjects go unused, or else one.
    """
    if training.unwanted is None or not needs_balancing(method, target):
        return [np.ones(len(target), dtype=bool)]
    return balanced_draws(training.unwanted, target, DRAWS if several else 1)


def needs_balancing(method: Method, target: Target) -> bool:
    """Whether confounders would be kept out of the method's result by balancing its training subjects on them."""
    return target.kind in CATEGORICAL and not method.adjusts_its_target


def shares_preprocessing(method: Method, cohort: Cohort, target: Target) -> bool:
    """Whether one label-free preprocessing of everyone serves all folds, so that hypergraphs can be cached.

    It does for a transductive method, unless sites are harmonised or the preprocessing picks its subjects by label.
    """
    return method.transductive and cohort.sites is None and target.reference is None
