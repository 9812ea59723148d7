"""Methods that use only the subjects who have every modality."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from viewalign.models.base import Method
from viewalign.models.layout import Modalities
from viewalign.models.rivals.imputed import linear_svm
from viewalign.preprocessing.scaling import Scaling


class CompleteCaseSVM(Method):
    """A linear SVM trained on complete cases. If asked to score anyone else, it takes their gaps as average."""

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
    """An SVM on the sum of one linear kernel a modality, each of mean trace 1, by `weights` (default: equal)."""

    def __init__(
        self, modalities: Modalities | None = None, *, weights: Sequence[float] | None = None, C: float = 1.0
    ) -> None:
        super().__init__(modalities, C=C)
        self.weights = weights

    def _mapped(self, X: np.ndarray) -> np.ndarray:
        """Features whose inner product is that kernel."""
        widths = np.array([len(block) for block in self.layout_.blocks.values()])
        weights = np.full(len(widths), 1 / len(widths)) if self.weights is None else np.asarray(self.weights)
        return self.scaling_.filled(X) * np.repeat(np.sqrt(weights / widths), widths)


def simplex_grid(n_modalities: int, most: int = 70) -> list[tuple[float, ...]]:
    """Weights that sum to 1, in steps of 0.1 or, with many modalities, in the finest that give at most `most`."""
    steps = next((steps for steps in range(10, 1, -1) if comb(steps + n_modalities - 1, steps) <= most), 1)
    draws = combinations_with_replacement(range(n_modalities), steps)
    points = [tuple((np.bincount(draw, minlength=n_modalities) / steps).tolist()) for draw in draws]
    return sorted({*points, (1 / n_modalities,) * n_modalities}, key=lambda point: (np.var(point).round(9), point))
