"""Fill in what is missing, then train a linear SVM."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.svm import LinearSVC

from viewalign.models.base import Method, Outcome, Trial
from viewalign.models.layout import Modalities
from viewalign.models.rivals.imputers import LowRankImputer, RegularisedEMImputer
from viewalign.preprocessing.scaling import Scaling


def linear_svm(C: float) -> LinearSVC:
    """Both classes weigh the same."""
    return LinearSVC(C=C, dual=False, class_weight="balanced")


class ZeroImputedSVM(Method):
    """Z-scores, with 0 (the training mean) for what is missing."""

    def __init__(self, modalities: Modalities | None = None, *, C: float = 0.01) -> None:
        self.modalities = modalities
        self.C = C

    def _imputer(self) -> Any:
        return SimpleImputer(strategy="constant", keep_empty_features=True)

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.scaling_ = Scaling.fit(X)
        self.imputer_ = self._imputer().fit(self.scaling_.apply(X))
        self.model_ = linear_svm(self.C).fit(self._filled(X), y)

    def _filled(self, X: np.ndarray) -> np.ndarray:
        return self.imputer_.transform(self.scaling_.apply(X))

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(self._filled(X))

    def _run_trial(self, X: np.ndarray, trial: Trial) -> Iterator[Outcome]:
        """Grid points that differ only in C share one imputation."""
        filled: dict[tuple, list[np.ndarray]] = {}
        labels = trial.labels[trial.training]
        for point in trial.grid:
            key = tuple(item for item in point.items() if item[0] != "C")
            if key not in filled:
                fitted = self.configured(**point).fit(X[trial.training], labels)
                filled[key] = [fitted._filled(fitted._arranged(X[rows])) for rows in (trial.training, trial.scored)]
            training, scored = filled[key]
            yield Outcome(linear_svm(point.get("C", self.C)).fit(training, labels).decision_function(scored))


class KNNImputedSVM(ZeroImputedSVM):
    """Gaps take the mean of the `k` nearest training subjects, weighted by inverse distance."""

    def __init__(self, modalities: Modalities | None = None, *, k: int = 9, C: float = 0.01) -> None:
        super().__init__(modalities, C=C)
        self.k = k

    def _imputer(self) -> Any:
        return KNNImputer(n_neighbors=self.k, weights="distance", keep_empty_features=True)


class EMImputedSVM(ZeroImputedSVM):
    """Gaps take their expected values under a Gaussian fitted by regularised EM."""

    def _imputer(self) -> Any:
        return RegularisedEMImputer()


class SVDImputedSVM(ZeroImputedSVM):
    """Gaps come from an iterated approximation of the given `rank`."""

    def __init__(self, modalities: Modalities | None = None, *, rank: int = 5, C: float = 0.01) -> None:
        super().__init__(modalities, C=C)
        self.rank = rank

    def _imputer(self) -> Any:
        return LowRankImputer(self.rank)
