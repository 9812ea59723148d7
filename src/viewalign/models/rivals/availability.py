"""A control that sees which modalities and cells a subject has, and none of their values."""

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.core.target import Target, TwoClasses
from viewalign.models.base import Classifier, Predictor, RawScores
from viewalign.models.gaps import blank_cells, blank_shares, distinct_columns
from viewalign.models.layout import Layout, Modalities
from viewalign.models.rivals.linear import plain_linear
from viewalign.preprocessing.scaling import Scaling


class Availability(Classifier):
    """A linear model of which modalities a subject has, their pattern, and which of their cells are blank.

    It sees no measured value, so it shows how much of the outcome the missingness alone gives away.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels. A score above 0 means the second.
    patterns_ : ndarray of shape (n_patterns, n_modalities)
        The combinations of modalities that the training subjects had.
    cells_ : ndarray
        The columns whose blanks are inputs, one for each way of being blank in training.
    model_ : Linear
        The fitted regression, in which both classes weigh the same.
    """

    def __init__(self, modalities: Modalities | None = None) -> None:
        self.modalities = modalities

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """As `Method.train`."""
        self.layout_ = Layout.resolve(cohort.columns, X.shape[1])
        self._learn(X, target)
        return RawScores(self._score)

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self._learn(X, TwoClasses(y))

    def _learn(self, X: np.ndarray, target: Target) -> None:
        self.patterns_ = np.unique(self.layout_.availability(X), axis=0)
        blank = blank_cells(X, self.layout_.modality_of_column)
        self.cells_ = distinct_columns(blank)
        self.scaling_ = Scaling.fit(blank_shares(blank, self.layout_.modality_of_column))
        self.model_ = plain_linear(self._indicators(X), target)

    def _indicators(self, X: np.ndarray) -> np.ndarray:
        has, blank = self.layout_.availability(X), blank_cells(X, self.layout_.modality_of_column)
        has_pattern = (has[:, None] == self.patterns_).all(axis=2)
        shares = self.scaling_.apply(blank_shares(blank, self.layout_.modality_of_column))
        # Many cells together are penalised as a few would be, so that they cannot drown out the rest.
        cells = blank[:, self.cells_] / max(len(self.cells_), 1) ** 0.25
        return np.hstack([has, has_pattern, shares, cells])

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.model_.scores(self._indicators(X))
