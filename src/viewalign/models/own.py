"""A user's own scikit-learn classifier, as a method."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from viewalign.core.cohort import Cohort
from viewalign.core.target import Target
from viewalign.models.base import Method, Predictor, Settings
from viewalign.models.layout import Modalities
from viewalign.preprocessing.scaling import Scaling


class OwnEstimator(Method):
    """Any scikit-learn classifier, with its features prepared from the training subjects alone.

    Gaps take the training mean, unless the classifier's tags say that it takes NaN. The score is its
    `decision_function`, or else its probability less one half, so it calls the class that its own `predict` does.

    Parameters
    ----------
    estimator : classifier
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
        """An unfitted copy, in which the classifier has the settings of one point of its grid."""
        copy = clone(self)
        copy.estimator.set_params(**point)
        return copy

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """As `fit`. The classifier gets the cohort's groups, or else its people, if its `fit` takes `groups`."""
        self._fit(*self._checked(X, target.values), cohort.people if cohort.groups is None else cohort.groups)
        return self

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
