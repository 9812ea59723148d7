"""One classifier for each complete subset of the data (Ingalhalikar et al. 2012)."""

from typing import Literal

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from viewalign.core.defaults import FEWEST_PER_CLASS
from viewalign.core.views import find_views
from viewalign.models.base import Classifier
from viewalign.models.layout import Modalities
from viewalign.preprocessing.scaling import Scaling

LEAST_WEIGHT = 1e-6  # so that a subject whose views are all no better than chance still gets a score
SPREAD_FLOOR = 1e-3  # keeps the ratio finite for a feature that is constant within each class


class SubsetEnsemble(Classifier):
    """For each view: the features with the best signal-to-noise ratio, then a shrinkage LDA.

    A subject's score is the weighted mean of their views' probabilities, less one half. A view needs a few
    training subjects of both classes, and a subject who is in no such view scores 0.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    fusion : {"error", "equal"}, default="error"
        With "error", a view weighs as much as its balanced training error falls below one half. With "equal", all
        views weigh the same.
    n_features : int, default=20
        The most features that each view keeps.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels. A score above 0 means the second.
    members_ : list of tuple
        For each view with a model: its modalities, the columns that it kept, its LDA and its weight.
    """

    def __init__(
        self, modalities: Modalities | None = None, *, fusion: Literal["error", "equal"] = "error", n_features: int = 20
    ) -> None:
        self.modalities = modalities
        self.fusion = fusion
        self.n_features = n_features

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        if self.fusion not in ("error", "equal"):
            raise ValueError(f"fusion must be 'error' or 'equal', not {self.fusion!r}.")
        self.scaling_ = Scaling.fit(X)
        scaled = self.scaling_.filled(X)
        self.members_ = []
        for view, rows in find_views(self.layout_.has(X), 2 * FEWEST_PER_CLASS).items():
            if np.bincount(y[rows], minlength=2).min() < FEWEST_PER_CLASS:
                continue
            columns = self.layout_.columns(view)
            ratio = signal_to_noise(scaled[np.ix_(rows, columns)], y[rows])
            n_kept = min(self.n_features, np.count_nonzero(ratio))
            kept = columns[np.argsort(-ratio, kind="stable")[:n_kept]]
            if len(kept):
                block = scaled[np.ix_(rows, kept)]
                model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto", priors=[0.5, 0.5])
                model.fit(block, y[rows])
                error = np.mean([np.mean(model.predict(block[y[rows] == label]) != label) for label in (0, 1)])
                weight = max(0.5 - error, LEAST_WEIGHT) if self.fusion == "error" else 1.0
                self.members_.append((view, kept, model, weight))

    def _score(self, X: np.ndarray) -> np.ndarray:
        scaled = self.scaling_.filled(X)
        has = self.layout_.has(X)
        votes = np.zeros(len(X))
        total = np.zeros(len(X))
        for view, kept, model, weight in self.members_:
            in_view = np.all([has[name] for name in view], axis=0)
            share = np.where(in_view, weight, 0.0)
            votes += share * (model.predict_proba(scaled[:, kept])[:, 1] - 0.5)
            total += share
        return votes / np.where(total > 0, total, 1)


def signal_to_noise(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each column, |difference of the class means| / sum of the class standard deviations. `y` is 1 or 0."""
    cases, controls = X[y == 1], X[y == 0]
    difference = np.abs(cases.mean(axis=0) - controls.mean(axis=0))
    spread = cases.std(axis=0) + controls.std(axis=0) + SPREAD_FLOOR
    return (difference / spread).round(9)  # so that equal features tie
