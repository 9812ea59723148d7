"""One classifier for each complete subset of the data (Ingalhalikar et al. 2012)."""

from typing import Literal

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from viewalign.core.defaults import FEWEST_PER_CLASS
from viewalign.core.views import find_views
from viewalign.models.base import Method
from viewalign.models.layout import Modalities
from viewalign.preprocessing.scaling import Scaling


class SubsetEnsemble(Method):
    """For each view: the `n_features` with the best signal-to-noise ratio, then a shrinkage LDA.

    A subject's score is the mean of their views' probabilities, less one half. With `fusion="error"`,
    a view weighs as much as its training error falls below one half.
    """

    def __init__(
        self, modalities: Modalities | None = None, *, fusion: Literal["error", "equal"] = "error", n_features: int = 20
    ) -> None:
        self.modalities = modalities
        self.fusion = fusion
        self.n_features = n_features

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.scaling_ = Scaling.fit(X)
        scaled = self.scaling_.filled(X)
        self.members_ = []
        for view, rows in find_views(self.layout_.has(X), 2 * FEWEST_PER_CLASS).items():
            if np.bincount(y[rows], minlength=2).min() < FEWEST_PER_CLASS:
                continue
            columns = self.layout_.columns(view)
            ratio = signal_to_noise(scaled[np.ix_(rows, columns)], y[rows])
            kept = columns[np.argsort(-ratio, kind="stable")[: min(self.n_features, np.count_nonzero(ratio))]]
            if len(kept):
                block = scaled[np.ix_(rows, kept)]
                model = LinearDiscriminantAnalysis("lsqr", "auto", priors=[0.5, 0.5]).fit(block, y[rows])
                error = np.mean([np.mean(model.predict(block[y[rows] == label]) != label) for label in (0, 1)])
                self.members_.append((view, kept, model, max(0.5 - error, 1e-6) if self.fusion == "error" else 1.0))

    def _score(self, X: np.ndarray) -> np.ndarray:
        scaled, has = self.scaling_.filled(X), self.layout_.has(X)
        votes, total = np.zeros((2, len(X)))
        for view, kept, model, weight in self.members_:
            share = weight * np.all([has[name] for name in view], axis=0)
            votes += share * (model.predict_proba(scaled[:, kept])[:, 1] - 0.5)
            total += share
        return votes / np.where(total > 0, total, 1)


def signal_to_noise(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """|difference of the class means| / sum of the class standard deviations."""
    cases, controls = X[y == 1], X[y == 0]
    return (
        np.abs(cases.mean(axis=0) - controls.mean(axis=0)) / (cases.std(axis=0) + controls.std(axis=0) + 1e-3)
    ).round(9)
