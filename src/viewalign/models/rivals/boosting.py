"""Gradient-boosted trees, which take NaN as it is."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from viewalign.core.cohort import Cohort
from viewalign.core.survival import expected_events
from viewalign.core.target import Classes, Numeric, Target, TimeToEvent, TwoClasses
from viewalign.models.base import Classifier, Predictor, RawScores
from viewalign.models.layout import Modalities
from viewalign.models.rivals.linear import by_class, confounders_hazard
from viewalign.preprocessing.confounding import unexplained
from viewalign.preprocessing.scaling import Scaling


class Boosting(Classifier):
    """Gradient-boosted trees, which take NaN as it is.

    Each split sees a random 30% of the features, which suits small, wide cohorts. Both classes weigh the same.
    Its `fit` takes two classes; `run_study` gives it the other kinds of outcome.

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

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """As `Method.train`. Of a measurement or a hazard, it learns what any confounders leave."""
        if isinstance(target, TwoClasses):
            return super().train(X, target, cohort)
        self.scaling_ = Scaling.fit(X)
        Z, settings = self._usable(X), self._settings(len(X))
        if isinstance(target, Classes):
            trees = HistGradientBoostingClassifier(**settings).fit(Z, target.values)
            return RawScores(lambda new: by_class(trees.decision_function(self._usable(new))))
        if isinstance(target, Numeric):
            # The trees work in single precision, which a large offset or a tiny unit would exhaust.
            centre, spread = target.values.mean(), target.values.std()
            y = (unexplained(target.values, cohort.unwanted) - centre) / spread
            trees = HistGradientBoostingRegressor(**settings).fit(Z, y)
            return RawScores(lambda new: centre + spread * trees.predict(self._usable(new)))
        assert isinstance(target, TimeToEvent)
        # Given the baseline hazard, Cox's likelihood is that of Poisson counts (LeBlanc and Crowley 1992).
        exposure = expected_events(target, confounders_hazard(cohort.unwanted, target))
        at_risk = exposure > 0
        trees = HistGradientBoostingRegressor(loss="poisson", l2_regularization=1, **settings)
        trees.fit(Z[at_risk], target.event[at_risk] / exposure[at_risk], exposure[at_risk])
        return RawScores(lambda new: np.log(trees.predict(self._usable(new))))

    def _settings(self, n_subjects: int) -> dict[str, Any]:
        return {
            "max_depth": self.max_depth,
            "max_iter": self.max_iter,
            "max_bins": 32,
            "max_features": 0.3,
            "min_samples_leaf": int(np.clip(n_subjects // 15, 2, 20)),  # 20 would leave a small cohort few splits
            "early_stopping": False,
            "random_state": self.random_state,
        }

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.scaling_ = Scaling.fit(X)
        self.model_ = HistGradientBoostingClassifier(**self._settings(len(y))).fit(self._usable(X), y)
        self.n_iter_ = self.model_.n_iter_
        # Shifting the log-odds balances the classes as weights would, and keeps the binning fast.
        self.prior_ = np.log(y.mean() / (1 - y.mean()))

    def _usable(self, X: np.ndarray) -> np.ndarray:
        return np.where(self.scaling_.factor > 0, self.scaling_.apply(X), 0)

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(self._usable(X)) - self.prior_
