"""Gradient-boosted trees, which take NaN as it is."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from viewalign.models.base import Method
from viewalign.models.layout import Modalities
from viewalign.preprocessing.scaling import Scaling


class Boosting(Method):
    """Gradient-boosted trees, which take NaN as it is.

    Each split sees a random 30% of the features, which suits small, wide cohorts. Both classes weigh the same.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    max_depth : int, default=3
        The greatest depth of each tree.
    max_iter : int, default=100
        The number of trees. There is no early stopping.
    random_state : int, RandomState instance or None, default=0
        Decides which features each split sees.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels. A score above 0 means the second.
    model_ : HistGradientBoostingClassifier
        The fitted trees.
    prior_ : float
        The log-odds of the second class in training, which are subtracted from every score.
    """

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        max_depth: int = 3,
        max_iter: int = 100,
        random_state: int | np.random.RandomState | None = 0,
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
            min_samples_leaf=int(np.clip(len(y) // 15, 2, 20)),  # the usual 20 would leave a small cohort few splits
            early_stopping=False,
            random_state=self.random_state,
        ).fit(self._usable(X), y)
        self.n_iter_ = self.model_.n_iter_
        # Shifting the log-odds balances the classes as weights would, and keeps the binning fast.
        self.prior_ = np.log(y.mean() / (1 - y.mean()))

    def _usable(self, X: np.ndarray) -> np.ndarray:
        return np.where(self.scaling_.factor > 0, self.scaling_.apply(X), 0)

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(self._usable(X)) - self.prior_
