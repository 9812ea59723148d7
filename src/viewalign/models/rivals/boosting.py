"""Gradient-boosted trees, which take NaN as it is."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from viewalign.models.base import Method
from viewalign.models.layout import Modalities
from viewalign.preprocessing.scaling import Scaling


class Boosting(Method):
    """Each split sees a random part of the features, which suits small, wide cohorts; both classes weigh the same."""

    def __init__(
        self, modalities: Modalities | None = None, *, max_depth: int = 3, max_iter: int = 100, random_state: int = 0
    ) -> None:
        self.modalities = modalities
        self.max_depth = max_depth
        self.max_iter = max_iter
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.scaling_ = Scaling.fit(X)
        self.model_ = HistGradientBoostingClassifier(
            max_depth=self.max_depth,
            max_iter=self.max_iter,
            max_bins=32,
            max_features=0.3,
            min_samples_leaf=int(np.clip(len(y) // 15, 2, 20)),
            early_stopping=False,
            random_state=self.random_state,
        ).fit(self._usable(X), y)
        # Shifting the log-odds balances the classes as weights would, and keeps the binning fast.
        self.prior_ = np.log(y.mean() / (1 - y.mean()))

    def _usable(self, X: np.ndarray) -> np.ndarray:
        return np.where(self.scaling_.factor > 0, self.scaling_.apply(X), 0)

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(self._usable(X)) - self.prior_
