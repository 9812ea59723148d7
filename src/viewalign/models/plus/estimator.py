"""The default method: inductive, calibrated, and with nothing to tune."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_consistent_length, check_random_state

from viewalign.core.cohort import Cohort
from viewalign.core.errors import suggestion
from viewalign.core.target import Target
from viewalign.models.base import Method
from viewalign.models.layout import Modalities
from viewalign.models.plus.learners import HypergraphLearner, KernelLearner, LinearLearner
from viewalign.models.plus.model import PlusModel
from viewalign.models.plus.training import Design, Fitters, fit_plus


class VAHLPlus(Method):
    """For each modality and for all together, three learners; their scores are aligned by held-out skill.

    A subject's score depends on the training subjects and on nobody else, and needs any one modality.
    It learns nothing from who has which value. A row with no values gets a warning and the score 0.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    learners : sequence of str, default=("linear", "kernel", "hypergraph")
        Which to fit: ridge regression, kernel ridge regression, and labels smoothed over a hypergraph.
    robust : bool, default=True
        Whether a feature is scaled by its rank among the training subjects, or else as a z-score.
    weigh_features : bool, default=True
        Whether the kernel weighs each feature by its correlation with the label, or else equally.
    random_state : int, RandomState instance or None, default=0
        Seeds the folds that measure skill. None draws them anew at each fit.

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
        learners: Sequence[str] = ("linear", "kernel", "hypergraph"),
        robust: bool = True,
        weigh_features: bool = True,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.modalities = modalities
        self.learners = learners
        self.robust = robust
        self.weigh_features = weigh_features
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
            Subjects of one group, such as a family, stay together in the folds that measure skill. That needs five
            groups, and three of them with each class; fewer are taken for sites, and are divided.
        """
        if groups is not None:
            check_consistent_length(y, groups)
        return self._fit_design(X, y, Design(groups=None if groups is None else np.asarray(groups)))

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each class's probability for each row of `X`, at the training prevalence.

        `predict` cuts at that prevalence, not at one half.
        """
        scores = self.decision_function(X)
        positive = self.model_.probability(scores)
        return np.column_stack([1 - positive, positive])

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> PlusModel:
        """As `Method.train`. It gives the very model that a file would hold."""
        return self._fit_design(X, target.values, Design(cohort.groups, cohort.people, cohort.unwanted)).model_

    def _fit_design(self, X: ArrayLike, y: ArrayLike, design: Design) -> Self:
        values, labels = self._checked(X, y)
        self.model_ = fit_plus(values, labels, self.layout_, design, self._fitters(), self.robust, self._seed())
        return self

    def _score(self, X: np.ndarray) -> np.ndarray:
        empty = np.isnan(X).all(axis=1).sum()
        if empty:
            warnings.warn(f"{empty} subjects have no values, and get the score 0.", stacklevel=3)
        return self.model_.score(X)

    def _fitters(self) -> Fitters:
        fitters: Fitters = {
            "linear": LinearLearner.fit,
            "kernel": partial(KernelLearner.fit, weigh_features=self.weigh_features),
            "hypergraph": HypergraphLearner.fit,
        }
        unknown = [name for name in self.learners if name not in fitters]
        if unknown:
            raise ValueError(f"Unknown learner {unknown[0]!r}. {suggestion(unknown[0], fitters)}")
        if not self.learners:
            raise ValueError("`learners` is empty.")
        return {name: fit for name, fit in fitters.items() if name in self.learners}

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))
