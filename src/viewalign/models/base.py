"""What every method is, and what cross-validation may ask of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from viewalign.core.progress import progress
from viewalign.models.layout import Layout, Modalities

if TYPE_CHECKING:
    from viewalign.core.views import View
    from viewalign.models.vahl.hypergraph.builders import HypergraphBuilder
    from viewalign.models.vahl.hypergraph.incidence import Hypergraph

UNLABELLED = -1


@dataclass(frozen=True)
class Trial:
    """One training set, the subjects to score, and the settings to score them with.

    Held-out labels are not masked here but absent, so a method has no way to use them.
    """

    labels: np.ndarray  # a subject: 1, 0 or UNLABELLED
    scored: np.ndarray  # row numbers
    grid: Sequence[Mapping[str, Any]]
    detailed: bool = False  # whether the report wants this fit's diagnostics
    groups: np.ndarray | None = None  # for a method that divides its training subjects itself

    @property
    def training(self) -> np.ndarray:
        return np.flatnonzero(self.labels != UNLABELLED)


@dataclass(frozen=True)
class Outcome:
    """One trial at one grid point. A score above 0 calls the subject positive."""

    scores: np.ndarray
    details: dict[str, Any] = field(default_factory=dict)


class Method(ClassifierMixin, BaseEstimator):
    """A binary classifier for `X` with NaN for what is missing.

    A subclass takes `modalities={name: columns}`, and implements `_fit` and `_score`.
    """

    transductive: ClassVar[bool] = False  # whether a score depends on who else is scored
    complete_cases_only: ClassVar[bool] = False
    modalities: Modalities | None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Beside two other labels, -1 marks an unlabelled subject, as in `sklearn.semi_supervised`."""
        values, labels = self._checked(X, y)
        used = (labels != UNLABELLED) | self.transductive
        self._fit(values[used], labels[used])
        return self

    def _checked(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        values, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        classes = np.unique(y)
        self.classes_ = classes[classes != UNLABELLED] if len(classes) == 3 else classes
        if len(self.classes_) != 2:
            raise ValueError(f"Only binary classification is supported, but y has {len(classes)} class(es).")
        self.layout_ = Layout.resolve(self.modalities, values.shape[1], getattr(self, "feature_names_in_", None))
        labels = np.select([y == self.classes_[0], y == self.classes_[1]], [0, 1], UNLABELLED)
        return self.layout_.select(values), labels

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """A score for each subject; above 0 means `classes_[1]`."""
        return self._score(self._arranged(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def configured(self, **settings: Any) -> Self:
        """An unfitted copy, with those of the settings that this method takes."""
        taken = self.get_params(deep=False)
        return clone(self).set_params(**{name: value for name, value in settings.items() if name in taken})

    def covers(self, has: Mapping[str, np.ndarray]) -> np.ndarray:
        """The subjects whom cross-validation trains on and scores, given who has each modality."""
        return np.all(list(has.values()), axis=0) | (not self.complete_cases_only)

    def hypergraph_views(self, has: Mapping[str, np.ndarray]) -> dict[View, np.ndarray]:
        """The views that `hypergraph_builder` is for, with their members."""
        return {}

    def hypergraph_builder(self) -> HypergraphBuilder | None:
        """Label-free work that the workflow should do once a view, cache, and pass to `run_trials`."""
        return None

    def run_trials(
        self, X: np.ndarray, trials: Sequence[Trial], cached: Mapping[View, Hypergraph]
    ) -> list[list[Outcome]]:
        """The outcome of each trial at each of its grid points. Override this to share work."""
        return [list(self._run_trial(X, trial)) for trial in progress(trials, "training sets")]

    def _run_trial(self, X: np.ndarray, trial: Trial) -> Iterator[Outcome]:
        for point in trial.grid:
            fitted = clone(self).set_params(**point).fit(X[trial.training], trial.labels[trial.training])
            yield Outcome(fitted.decision_function(X[trial.scored]))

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
