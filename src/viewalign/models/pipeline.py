"""Preprocessing, then an estimator: the one path to a score, for cross-validation, the model file and `predict`."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.core.prediction import Prediction
from viewalign.core.target import Target
from viewalign.models.base import Method, Predictor
from viewalign.preprocessing.steps import Preprocessing

Fitted = TypeVar("Fitted", bound=Predictor)


@dataclass(frozen=True)
class Pipeline(Generic[Fitted]):
    """The `preprocessing` and the `estimator`, both fitted on the same training subjects."""

    preprocessing: Preprocessing
    estimator: Fitted

    def predict(self, cohort: Cohort, detailed: bool = False) -> Prediction:
        """Score a cohort that has the training cohort's modalities. `detailed` adds what only the report needs."""
        return self.estimator.prediction(self.preprocessing.apply(cohort), detailed)


def fit_pipeline(method: Method, training: Cohort, target: Target, groups: np.ndarray | None = None) -> Pipeline:
    """Fit the preprocessing and a copy of `method` on the `training` cohort, with its `target` and `groups`."""
    preprocessing = Preprocessing.fit(training)
    estimator = method.configured(modalities=training.columns).train(preprocessing.apply(training), target, groups)
    return Pipeline(preprocessing, estimator)
