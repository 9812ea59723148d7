"""A user's own scikit-learn classifier or regressor, as a method."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from viewalign.core.cohort import Cohort
from viewalign.core.prediction import Prediction
from viewalign.core.target import CATEGORICAL, Classes, Numeric, Target
from viewalign.models.base import Classifier, Predictor, RawScores, Settings
from viewalign.models.layout import Layout, Modalities
from viewalign.models.rivals.linear import by_class
from viewalign.preprocessing.confounding import unexplained
from viewalign.preprocessing.scaling import Scaling


@dataclass(frozen=True)
class _Probabilities:
    function: Callable[[np.ndarray], np.ndarray]

    def prediction(self, X: np.ndarray) -> Prediction:
        found = self.function(X).astype(float)
        return Prediction(found, found)


class OwnEstimator(Classifier):
    """Any scikit-learn classifier or regressor, with its features prepared from the training subjects alone.

    Gaps take the training mean, unless the estimator's tags say that it takes NaN. For two classes, the score is its
    `decision_function`, or else its probability less one half, so it calls the class that its own `predict` does.
    For several, its `predict_proba` is taken as it is, or else its `decision_function` is calibrated.

    Parameters
    ----------
    estimator : classifier or regressor
        It is cloned for each fit. If it has a parameter `modalities`, that is set to each modality's columns.
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names.
    scale : bool, default=True
        Whether the features become z-scores first, as they do for every other method.
    """

    def __init__(self, estimator: Any, modalities: Modalities | None = None, *, scale: bool = True) -> None:
        self.estimator = estimator
        self.modalities = modalities
        self.scale = scale

    @property
    def description(self) -> str:
        """A phrase for the report."""
        features = "z-scores" if self.scale else "unscaled features"
        gaps = "gaps left in" if get_tags(self.estimator).input_tags.allow_nan else "the training mean for gaps"
        return f"{' '.join(repr(self.estimator).split())} on {features}, with {gaps}"

    def at(self, point: Settings) -> Self:
        """An unfitted copy, in which the estimator has the settings of one point of its grid."""
        copy = clone(self)
        copy.estimator.set_params(**point)
        return copy

    def can_serve(self, target: Target) -> bool:
        """A classifier takes classes, and a regressor a measurement."""
        if not is_classifier(self.estimator):
            return isinstance(target, Numeric)
        if isinstance(target, Classes) and len(target.names) > 2:
            by_pairs = (
                getattr(self.estimator, "decision_function_shape", "") == "ovo"
            )  # such scores have no column a class
            return get_tags(self.estimator).classifier_tags.multi_class and not by_pairs
        return target.kind in CATEGORICAL

    def calibrates_itself(self, target: Target) -> bool:
        """Its own probabilities are left as they are."""
        has_its_own = isinstance(target, Classes) and hasattr(self.estimator, "predict_proba")
        return has_its_own or super().calibrates_itself(target)

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """As `Method.train`. The estimator gets the groups, or else its people, if its `fit` takes `groups`."""
        self.layout_ = Layout.resolve(cohort.columns, X.shape[1])
        y = unexplained(target.values, cohort.unwanted) if isinstance(target, Numeric) else target.values
        self._fit(X, y, cohort.people if cohort.groups is None else cohort.groups)
        if isinstance(target, Numeric):
            return RawScores(
                lambda new: np.reshape(self.estimator_.predict(self._prepared(new)), len(new)).astype(float)
            )
        if not isinstance(target, Classes):
            return RawScores(self._score)
        if self.calibrates_itself(target):
            return _Probabilities(lambda new: self.estimator_.predict_proba(self._prepared(new)))
        return RawScores(lambda new: by_class(self.estimator_.decision_function(self._prepared(new))).astype(float))

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None) -> None:
        self.scaling_ = Scaling.fit(X)
        self.means_ = np.nansum(X, axis=0) / np.maximum(np.sum(~np.isnan(X), axis=0), 1)
        self.estimator_ = clone(self.estimator)
        if "modalities" in self.estimator_.get_params(deep=False):
            self.estimator_.set_params(modalities=self.layout_.blocks)
        if groups is not None and has_fit_parameter(self.estimator_, "groups"):
            self.estimator_.fit(self._prepared(X), y, groups=groups)
        else:
            self.estimator_.fit(self._prepared(X), y)

    def _prepared(self, X: np.ndarray) -> np.ndarray:
        if not get_tags(self.estimator).input_tags.allow_nan:
            X = np.where(np.isnan(X), self.means_, X)
        return self.scaling_.apply(X) if self.scale else X

    def _score(self, X: np.ndarray) -> np.ndarray:
        if hasattr(self.estimator_, "decision_function"):
            return np.reshape(self.estimator_.decision_function(self._prepared(X)), len(X)).astype(float)
        return self.estimator_.predict_proba(self._prepared(X))[:, 1].astype(float) - 0.5
