"""Elastic-net logistic regression: what a researcher would try first."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from viewalign.core.cohort import Cohort
from viewalign.core.target import Classes, Target
from viewalign.models.base import Classifier, Predictor, RawScores
from viewalign.models.layout import Modalities
from viewalign.models.rivals.elastic_net import elastic_net_logistic
from viewalign.models.rivals.linear import by_class
from viewalign.preprocessing.scaling import Scaling


class ElasticNetLogistic(Classifier):
    """Elastic-net logistic regression on z-scores, with the mean for what is missing.

    Both classes weigh the same. Its `fit` takes two; `run_study` gives it several.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    C : float, default=0.1
        The inverse of the penalty's strength. Smaller values regularise more.
    l1_ratio : float, default=0.5
        The l1 part of the penalty, from 0 (ridge) to 1 (lasso).
    random_state : int, RandomState instance or None, default=0
        Has no effect, as nothing is drawn at random.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels. A score above 0 means the second.
    model_ : LogisticRegression
        The fitted regression, with the columns in the order of `modalities`.
    """

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        C: float = 0.1,
        l1_ratio: float = 0.5,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.modalities = modalities
        self.C = C
        self.l1_ratio = l1_ratio
        self.random_state = random_state

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """As `Method.train`. For several classes, the model is multinomial."""
        if not isinstance(target, Classes):
            return super().train(X, target, cohort)
        # Calibration evens out the classes. With weights, the multinomial solver can fail to converge.
        self._fit(X, target.values, class_weight=None)
        return RawScores(lambda new: by_class(self._score(new)))

    def _fit(self, X: np.ndarray, y: np.ndarray, class_weight: str | None = "balanced") -> None:
        self.scaling_ = Scaling.fit(X)
        Z = self.scaling_.filled(X)
        self.model_ = LogisticRegression(
            C=self.C, l1_ratio=self.l1_ratio, tol=1e-5, max_iter=5000, class_weight=class_weight
        )
        if not self.l1_ratio:
            self.model_.fit(Z, y)
            return
        if not (self.C > 0 and 0 < self.l1_ratio <= 1):
            raise ValueError(f"Need C > 0 and l1_ratio from 0 to 1, not {self.C} and {self.l1_ratio}.")
        classes, weights = np.unique(y), compute_sample_weight(class_weight, y)
        slopes, intercepts = elastic_net_logistic(Z, y[:, None] == classes, weights, self.C, self.l1_ratio)
        self.model_.classes_, self.model_.coef_, self.model_.intercept_ = classes, slopes.T, intercepts

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(self.scaling_.filled(X))
