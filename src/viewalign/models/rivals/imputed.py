"""Fill in what is missing, then train a linear SVM."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.svm import LinearSVC

from viewalign.core.cohort import Cohort
from viewalign.core.prediction import Prediction
from viewalign.models.base import Classifier, Trial
from viewalign.models.layout import Modalities
from viewalign.models.rivals.imputers import LowRankImputer, RegularisedEMImputer
from viewalign.preprocessing.scaling import Scaling


def linear_svm(C: float) -> LinearSVC:
    """An SVM whose penalty has the inverse strength `C`, and for which both classes weigh the same."""
    return LinearSVC(C=C, dual=False, class_weight="balanced")


class ZeroImputedSVM(Classifier):
    """A linear SVM on z-scores, with 0 (the training mean) for what is missing.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    C : float, default=0.01
        The inverse strength of the SVM's penalty.
    """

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

    def search(self, training: np.ndarray, scored: np.ndarray, trial: Trial, cohort: Cohort) -> Iterator[Prediction]:
        """As `Method.search`. Grid points that differ only in C share one imputation."""
        filled: dict[tuple, list[np.ndarray]] = {}
        y = trial.target.values
        for point in trial.grid:
            imputation = tuple((setting, value) for setting, value in point.items() if setting != "C")
            if imputation not in filled:
                fitted = self.at(point).fit(training, y)
                filled[imputation] = [fitted._filled(fitted._arranged(X)) for X in (training, scored)]
            known, new = filled[imputation]
            yield Prediction(linear_svm(point.get("C", self.C)).fit(known, y).decision_function(new))


class KNNImputedSVM(ZeroImputedSVM):
    """A linear SVM, after gaps take the mean of the nearest training subjects, weighted by inverse distance.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    k : int, default=9
        How many neighbours fill a gap.
    C : float, default=0.01
        The inverse strength of the SVM's penalty.
    """

    def __init__(self, modalities: Modalities | None = None, *, k: int = 9, C: float = 0.01) -> None:
        super().__init__(modalities, C=C)
        self.k = k

    def _imputer(self) -> Any:
        return KNNImputer(n_neighbors=self.k, weights="distance", keep_empty_features=True)


class EMImputedSVM(ZeroImputedSVM):
    """A linear SVM, after gaps take their expected values under a Gaussian fitted by regularised EM.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    C : float, default=0.01
        The inverse strength of the SVM's penalty.
    """

    def _imputer(self) -> Any:
        return RegularisedEMImputer()


class SVDImputedSVM(ZeroImputedSVM):
    """A linear SVM, after gaps are filled from an iterated low-rank approximation.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    rank : int, default=5
        The rank of the approximation.
    C : float, default=0.01
        The inverse strength of the SVM's penalty.
    """

    def __init__(self, modalities: Modalities | None = None, *, rank: int = 5, C: float = 0.01) -> None:
        super().__init__(modalities, C=C)
        self.rank = rank

    def _imputer(self) -> Any:
        return LowRankImputer(self.rank)
