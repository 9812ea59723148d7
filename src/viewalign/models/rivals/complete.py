"""Methods that use only the subjects who have every modality."""

from collections.abc import Sequence

import numpy as np

from viewalign.models.base import Classifier
from viewalign.models.layout import Modalities
from viewalign.models.rivals.imputed import linear_svm
from viewalign.preprocessing.scaling import Scaling


class CompleteCaseSVM(Classifier):
    """A linear SVM on the z-scores of the subjects who have every modality.

    If asked to score anyone else, it takes their gaps as average.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    C : float, default=0.01
        The cost of a margin violation. Smaller values regularise more.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels. A score above 0 means the second.
    model_ : estimator
        The fitted linear SVM.
    """

    complete_cases_only = True

    def __init__(self, modalities: Modalities | None = None, *, C: float = 0.01) -> None:
        self.modalities = modalities
        self.C = C

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        complete = self.covers(self.layout_.has(X))
        if len(np.unique(y[complete])) < 2:
            raise ValueError("This method needs subjects of both classes who have every modality.")
        self.scaling_ = Scaling.fit(X[complete])
        self.model_ = linear_svm(self.C).fit(self._mapped(X[complete]), y[complete])

    def _mapped(self, X: np.ndarray) -> np.ndarray:
        return self.scaling_.filled(X)

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.decision_function(self._mapped(X))


class MultiKernelSVM(CompleteCaseSVM):
    """An SVM on a weighted sum of one linear kernel a modality, trained on the subjects who have every modality.

    Each kernel is of z-scores, and is divided by the modality's number of features, so that its diagonal averages 1.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    weights : sequence of float or None, default=None
        Each kernel's weight, 0 or more, in the order of `modalities`. None is equal weights that sum to 1.
    C : float, default=1.0
        The cost of a margin violation. Smaller values regularise more.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels. A score above 0 means the second.
    model_ : estimator
        The fitted linear SVM, on features whose inner product is the summed kernel.
    """

    def __init__(
        self, modalities: Modalities | None = None, *, weights: Sequence[float] | None = None, C: float = 1.0
    ) -> None:
        super().__init__(modalities, C=C)
        self.weights = weights

    def _mapped(self, X: np.ndarray) -> np.ndarray:
        """Features whose inner product is the summed kernel."""
        widths = np.array([len(block) for block in self.layout_.blocks.values()])
        weights = np.full(len(widths), 1 / len(widths)) if self.weights is None else np.asarray(self.weights)
        if weights.shape != widths.shape or np.any(weights < 0):
            raise ValueError(f"weights needs a number of 0 or more for each of the {len(widths)} modalities.")
        return self.scaling_.filled(X) * np.repeat(np.sqrt(weights / widths), widths)
