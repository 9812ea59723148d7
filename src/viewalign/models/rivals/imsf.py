"""Incomplete multi-source feature learning (Yuan et al. 2012)."""

from typing import Literal

import numpy as np

from viewalign.core.defaults import FEWEST_PER_CLASS
from viewalign.models.base import Classifier
from viewalign.models.layout import Modalities
from viewalign.models.rivals.group_lasso import joint_fit, subtask
from viewalign.preprocessing.scaling import Scaling


class IMSF(Classifier):
    """One linear model for each availability pattern, tied by a group lasso on each feature's weights.

    A pattern that training did not show with a few subjects of both classes takes the model of the pattern that
    shares the most modalities with it, and then has the fewest others; what it lacks counts as average.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    loss : {"squared", "logistic"}, default="squared"
        The loss of each linear model.
    fraction : float, default=0.1
        The penalty, as a share of the least one that selects nothing. Larger values select fewer features.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels. A score above 0 means the second.
    patterns_ : ndarray of shape (n_patterns, n_modalities)
        The combinations of modalities that have a model.
    coef_ : ndarray of shape (n_patterns, n_features)
        Each model's weights on the z-scores, with the columns in the order of `modalities`.
    intercept_ : ndarray of shape (n_patterns,)
        Each model's intercept.
    """

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        loss: Literal["squared", "logistic"] = "squared",
        fraction: float = 0.1,
    ) -> None:
        self.modalities = modalities
        self.loss = loss
        self.fraction = fraction

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        if self.loss not in ("squared", "logistic"):
            raise ValueError(f"loss must be 'squared' or 'logistic', not {self.loss!r}.")
        self.scaling_ = Scaling.fit(X)
        patterns, pattern = np.unique(self.layout_.availability(X), axis=0, return_inverse=True)
        counts = np.array([np.bincount(y[pattern == number], minlength=2) for number in range(len(patterns))])
        enough = (counts.min(axis=1) >= FEWEST_PER_CLASS) & patterns.any(axis=1)
        self.patterns_ = patterns[enough] if enough.any() else np.ones_like(patterns[:1])
        names = np.array(list(self.layout_.blocks))
        scaled = self.scaling_.filled(X)
        task = self._task(X)
        tasks = [
            subtask(scaled, y, np.flatnonzero(task == number), self.layout_.columns(names[has]))
            for number, has in enumerate(self.patterns_)
        ]
        self.coef_, self.intercept_ = joint_fit(tasks, X.shape[1], self.fraction, self.loss == "logistic")

    def _score(self, X: np.ndarray) -> np.ndarray:
        task = self._task(X)
        return np.sum(self.scaling_.filled(X) * self.coef_[task], axis=1) + self.intercept_[task]

    def _task(self, X: np.ndarray) -> np.ndarray:
        """For each subject, the number of the pattern whose model they take."""
        shared = self.layout_.availability(X).astype(int) @ self.patterns_.T
        # One more shared modality outweighs any difference in size, so size only breaks ties.
        return np.argmax(shared * (self.patterns_.shape[1] + 1) - self.patterns_.sum(axis=1), axis=1)
