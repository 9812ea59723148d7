"""What every method is, and what cross-validation may ask of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from viewalign.core.cohort import Cohort
from viewalign.core.prediction import Prediction
from viewalign.core.target import Target, TwoClasses
from viewalign.core.views import View
from viewalign.models.layout import Layout, Modalities

if TYPE_CHECKING:
    from viewalign.models.vahl.hypergraph.builders import HypergraphBuilder
    from viewalign.models.vahl.hypergraph.incidence import Hypergraph

UNLABELLED = -1  # in the public `fit` of a transductive method, as in sklearn.semi_supervised

Settings = Mapping[str, Any]  # one point of a grid


@dataclass(frozen=True)
class Trial:
    """One training set, the subjects to score, and the settings to score them with.

    Held-out outcomes are not masked here but absent, so a method has no way to use them.

    Attributes
    ----------
    training : row numbers.
    target : the outcome of just those rows.
    scored : row numbers.
    grid : the settings to try.
    detailed : whether the report wants the solver's trace of this fit.
    """

    training: np.ndarray
    target: Target
    scored: np.ndarray
    grid: Sequence[Settings]
    detailed: bool = False


class Predictor(Protocol):
    """A fitted method."""

    def prediction(self, X: np.ndarray) -> Prediction:
        """Score the rows of `X`."""


@dataclass(frozen=True)
class RawScores:
    """A fitted method that is just a `function` from features to scores."""

    function: Callable[[np.ndarray], np.ndarray]

    def prediction(self, X: np.ndarray) -> Prediction:
        """Score the rows of `X`."""
        return Prediction(self.function(X))


class Method(BaseEstimator):
    """What a study can cross-validate, on features with NaN for what is missing. It takes `modalities`."""

    transductive: ClassVar[bool] = False  # whether a score depends on who else is scored
    complete_cases_only: ClassVar[bool] = False
    # Whether it takes confounders out of classes, as it must out of other targets. If not, it gets balanced subjects.
    adjusts_its_target: ClassVar[bool] = False
    modalities: Modalities | None

    def calibrates_itself(self, target: Target) -> bool:
        """Whether its predictions are final. If not, their probabilities or intervals come from its inner folds."""
        return isinstance(target, TwoClasses)

    def configured(self, **settings: Any) -> Self:
        """An unfitted copy, with those of the `settings` that this method takes."""
        taken = self.get_params(deep=False)
        return clone(self).set_params(**{name: value for name, value in settings.items() if name in taken})

    def at(self, point: Settings) -> Self:
        """An unfitted copy, with the settings of one point of its grid."""
        return clone(self).set_params(**point)

    def covers(self, has: Mapping[str, np.ndarray]) -> np.ndarray:
        """The subjects whom cross-validation trains on and scores, given a mask of who has each modality."""
        complete = np.all(list(has.values()), axis=0)
        return complete if self.complete_cases_only else np.ones_like(complete)

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """Fit on the preprocessed features `X` of a `cohort`, whose outcome is `target`."""
        raise NotImplementedError

    def search(self, training: np.ndarray, scored: np.ndarray, trial: Trial, cohort: Cohort) -> Iterator[Prediction]:
        """Fit on the features `training` of a `cohort` and predict `scored`, at each point of the trial's grid.

        Override this where grid points can share work.
        """
        for point in trial.grid:
            yield self.at(point).train(training, trial.target, cohort).prediction(scored)


class Classifier(ClassifierMixin, Method):
    """A method that is also a scikit-learn classifier of two classes. A subclass implements `_fit` and `_score`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from training subjects.

        Parameters
        ----------
        X : array-like of shape (n_subjects, n_features)
            Unscaled features, with NaN for what is missing.
        y : array-like of shape (n_subjects,)
            Labels of two classes. For a transductive method, -1 beside them marks an unlabelled subject.
        """
        self._fit(*self._checked(X, y))
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """A score for each row of `X`, which has the columns that `fit` had. Above 0 means `classes_[1]`."""
        return self._score(self._arranged(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row of `X`, by the sign of its score."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """As `Method.train`."""
        return RawScores(self.fit(X, target.values).decision_function)

    def _checked(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        values, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        classes = np.unique(y)
        if self.transductive and len(classes) == 3:
            classes = classes[classes != UNLABELLED]
        if len(classes) != 2:
            raise ValueError(f"Only binary classification is supported, but y has {len(classes)} class(es).")
        self.classes_ = classes
        self.layout_ = Layout.resolve(self.modalities, values.shape[1], getattr(self, "feature_names_in_", None))
        labels = np.select([y == classes[0], y == classes[1]], [0, 1], UNLABELLED)
        return self.layout_.select(values), labels

    def _arranged(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.layout_.select(validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan"))

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        """`X` is arranged by `layout_`; `y` is 1 or 0, or UNLABELLED for a transductive method."""
        raise NotImplementedError

    def _score(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags


class HypergraphMethod(Classifier):
    """A transductive method whose label-free hypergraphs are built once, and serve every fold and grid point."""

    transductive = True

    def hypergraph_views(self, has: Mapping[str, np.ndarray]) -> dict[View, np.ndarray]:
        """The views that need a hypergraph, with their members' row numbers, given who has each modality."""
        raise NotImplementedError

    def hypergraph_builder(self) -> HypergraphBuilder:
        """What draws a view's hyperedges."""
        raise NotImplementedError

    def run_trials(
        self, X: np.ndarray, trials: Sequence[Trial], cached: Mapping[View, Hypergraph]
    ) -> list[list[Prediction]]:
        """Each trial's prediction at each of its grid points. `X` is everyone; a view not in `cached` is built."""
        raise NotImplementedError
