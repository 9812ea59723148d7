"""The default method: inductive, calibrated, and with nothing to tune."""

import warnings
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_consistent_length

from viewalign.core.cohort import Cohort
from viewalign.core.defaults import SENSITIVITY, SPECIFICITY
from viewalign.core.errors import suggestion
from viewalign.core.prediction import Prediction
from viewalign.core.target import Target, TwoClasses
from viewalign.models.base import Classifier
from viewalign.models.layout import Layout, Modalities
from viewalign.models.plus.branch import Choices
from viewalign.models.plus.candidates import LEARNERS
from viewalign.models.plus.model import PlusModel
from viewalign.models.plus.training import fit_plus
from viewalign.models.plus.training_set import Design


class VAHLPlus(Classifier):
    """Additive Gaussian processes for each modality and for all together, blended and calibrated.

    A subject's score depends on the training subjects and on nobody else, and needs any one modality.
    It learns nothing from who has which value. A row with no values gets a warning and the score 0.
    Its `fit` takes two classes; `run_study` gives it the other kinds of outcome.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    learners : sequence of str, default=("linear", "kernel")
        The families of terms. "kernel" has the steps and, in a large cohort, the interactions too. "hypergraph" adds
        hyperedges of nearest neighbours, which gain nothing on average.
    robust : bool, default=True
        Whether a feature is scaled by its rank among the training subjects, or else as a z-score.
    weigh_features : bool, default=True
        Whether features that stand out from the rest count for more, or else all count equally.
    sensitivity : float, default=0.9
        What the lower threshold of `model_.zones` aims at. It changes neither the scores nor `predict`.
    specificity : float, default=0.9
        The same for the upper one.
    random_state : int, RandomState instance or None, default=0
        Has no effect, as nothing is drawn at random.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels; the second is the positive one.
    model_ : PlusModel
        The fitted parts, as plain arrays.
    """

    adjusts_its_target = True

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        learners: Sequence[str] = ("linear", "kernel"),
        robust: bool = True,
        weigh_features: bool = True,
        sensitivity: float = SENSITIVITY,
        specificity: float = SPECIFICITY,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.modalities = modalities
        self.learners = learners
        self.robust = robust
        self.weigh_features = weigh_features
        self.sensitivity = sensitivity
        self.specificity = specificity
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn from training subjects.

        Parameters
        ----------
        X : array-like of shape (n_subjects, n_features)
            Unscaled features, with NaN for what is missing.
        y : array-like of shape (n_subjects,)
            Labels of two classes.
        groups : array-like of shape (n_subjects,) or None, default=None
            Subjects of one group, such as a family, are left out together for the calibration. That needs five
            groups, and three of them with each class; fewer are taken for sites, and are divided.
        """
        if groups is not None:
            check_consistent_length(y, groups)
        values, labels = self._checked(X, y)
        design = Design(groups=None if groups is None else np.asarray(groups))
        self.model_ = fit_plus(values, TwoClasses(labels), self.layout_, design, self._choices())
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each class's probability for each row of `X`, at the training prevalence.

        `predict` cuts at that prevalence, not at one half.
        """
        positive = self._prediction(self._arranged(X)).probability
        assert positive is not None
        return np.column_stack([1 - positive, positive])

    def calibrates_itself(self, target: Target) -> bool:
        """It does, for every kind of outcome."""
        return True

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> PlusModel:
        """As `Method.train`. It gives the very model that a file would hold."""
        design = Design(cohort.groups, cohort.people, cohort.unwanted)
        return fit_plus(X, target, Layout.resolve(cohort.columns, X.shape[1]), design, self._choices())

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self._prediction(X).scores

    def _prediction(self, X: np.ndarray) -> Prediction:
        empty = np.isnan(X).all(axis=1).sum()
        if empty:
            warnings.warn(f"{empty} subjects have no values, and get the score 0.", stacklevel=4)
        return self.model_.prediction(X)

    def _choices(self) -> Choices:
        unknown = [name for name in self.learners if name not in LEARNERS]
        if unknown:
            raise ValueError(f"Unknown learner {unknown[0]!r}. {suggestion(unknown[0], LEARNERS)}")
        if not self.learners:
            raise ValueError("`learners` is empty.")
        if not (0 < self.sensitivity < 1 and 0 < self.specificity < 1):
            raise ValueError("`sensitivity` and `specificity` must lie between 0 and 1.")
        return Choices(self.learners, self.robust, self.weigh_features, self.sensitivity, self.specificity)
