"""Fill in what is missing, then train a linear SVM."""

import numpy as np
from sklearn.svm import LinearSVC

from viewalign.models.base import Method
from viewalign.models.layout import Modalities
from viewalign.scaling import Scaling


class ZeroImputedSVM(Method):
    """Z-scores, with 0 (the training mean) for what is missing."""

    def __init__(self, modalities: Modalities | None = None, *, C: float = 0.01) -> None:
        self.modalities = modalities
        self.C = C

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.scaling_ = Scaling.fit(X)
        self.model_ = LinearSVC(C=self.C, dual=False, class_weight="balanced").fit(self.scaling_.filled(X), y)

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(self.scaling_.filled(X))
