"""The default method: inductive, calibrated, and with nothing to tune."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from viewalign.core.errors import suggestion
from viewalign.models.base import UNLABELLED, Method, Outcome, Trial
from viewalign.models.layout import Modalities
from viewalign.models.plus.learners import LEARNERS
from viewalign.models.plus.model import fit_plus


class VAHLPlus(Method):
    """In each view, labels smoothed over a hypergraph beside a linear and a kernel model; aligned by held-out skill.

    A subject's score depends on the training subjects and on nobody else, and needs any one modality.

    Parameters
    ----------
    modalities : {name: columns} of X.
    learners, robust, weigh_features : switch parts off, to see what they earn.
    random_state : seeds the folds that measure skill.

    Attributes
    ----------
    model_ : the fitted `PlusModel`.
    """

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        learners: Sequence[str] = LEARNERS,
        robust: bool = True,
        weigh_features: bool = True,
        random_state: int = 0,
    ) -> None:
        self.modalities = modalities
        self.learners = learners
        self.robust = robust
        self.weigh_features = weigh_features
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups`, such as families, stay together in the folds that measure skill."""
        values, labels = self._checked(X, y)
        for name in set(self.learners) - set(LEARNERS):
            raise ValueError(f"Unknown learner {name!r}. {suggestion(name, LEARNERS)}")
        known = labels != UNLABELLED
        together = None if groups is None else np.asarray(groups)[known]
        parts = self.learners, self.robust, self.weigh_features
        self.model_ = fit_plus(
            values[known], labels[known], self.layout_.modality_of_column, together, self.random_state, *parts
        )
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """At the training prevalence. `predict` cuts at that prevalence, not at one half."""
        positive = self.model_.probability(self.decision_function(X))
        return np.column_stack([1 - positive, positive])

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.score(X)

    def _run_trial(self, X: np.ndarray, trial: Trial) -> Iterator[Outcome]:
        groups = None if trial.groups is None else trial.groups[trial.training]
        for point in trial.grid:
            fitted = self.configured(**point).fit(X[trial.training], trial.labels[trial.training], groups)
            scores = fitted.decision_function(X[trial.scored])
            details = {"probability": fitted.model_.probability(scores).tolist()}
            yield Outcome(
                scores, details | {"without": fitted._without_each(X[trial.scored])} if trial.detailed else {}
            )

    def _without_each(self, X: np.ndarray) -> dict[str, list[float]]:
        """Each subject's score with a modality withheld; NaN unless they have it and another."""
        values = self._arranged(X)
        has = self.layout_.availability(values)
        return {
            name: np.where(
                has[:, number] & (has.sum(axis=1) > 1),
                self._score(np.where(self.model_.modality == number, np.nan, values)),
                np.nan,
            ).tolist()
            for number, name in enumerate(self.layout_.blocks)
        }
