"""Matrix shrinkage and completion (Thung et al. 2014)."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import MultiTaskLasso

from viewalign.core.cohort import Cohort
from viewalign.core.prediction import Prediction
from viewalign.core.views import find_views
from viewalign.models.base import UNLABELLED, Classifier, Trial
from viewalign.models.layout import Modalities
from viewalign.models.rivals.group_lasso import joint_fit, view_subtasks
from viewalign.models.rivals.proximal import accelerated
from viewalign.preprocessing.scaling import Scaling

SAMPLE_FRACTION = 0.003  # small, so that only subjects unlike everyone to be scored are dropped
LABEL_SCALE = 2.0  # how much a label counts beside a z-scored feature


class MSC(Classifier):
    """Select features, then training subjects, then complete the matrix of features and labels at low rank.

    It is transductive: the subjects to be scored choose the training subjects, and are rows of the
    matrix.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    fraction : float, default=0.3
        The penalty that selects features, as a share of the least one that selects none.
    nuclear : float, default=0.1
        The penalty on the nuclear norm, as a share of the least one that leaves a matrix of zeros.
    """

    transductive = True

    def __init__(self, modalities: Modalities | None = None, *, fraction: float = 0.3, nuclear: float = 0.1) -> None:
        self.modalities = modalities
        self.fraction = fraction
        self.nuclear = nuclear

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        X, self.y_ = X[y != UNLABELLED], y[y != UNLABELLED]
        self.scaling_ = Scaling.fit(X)
        self.X_ = self.scaling_.apply(X)
        tasks = view_subtasks(np.nan_to_num(self.X_), self.y_, self.layout_.has(X), self.layout_)
        chosen = joint_fit(list(tasks.values()), X.shape[1], self.fraction, logistic=False)[0].any(axis=0)
        self.selected_: np.ndarray = np.where(chosen.any(), chosen, True)

    def _score(self, X: np.ndarray) -> np.ndarray:
        return complete(self._shrunk(X), self.nuclear)[-len(X) :, -1]

    def search(self, training: np.ndarray, scored: np.ndarray, trial: Trial, cohort: Cohort) -> Iterator[Prediction]:
        """As `Method.search`. Grid points that differ only in `nuclear` share one selection."""
        matrices: dict[float, np.ndarray] = {}
        for point in trial.grid:
            method = self.at(point)
            if method.fraction not in matrices:
                method.fit(training, trial.target.values)
                matrices[method.fraction] = method._shrunk(method._arranged(scored))
            yield Prediction(complete(matrices[method.fraction], method.nuclear)[-len(scored) :, -1])

    def _shrunk(self, X: np.ndarray) -> np.ndarray:
        """The selected training subjects, then the new ones; the selected features, then the labels."""
        new = self.scaling_.apply(X)
        kept = self._select_subjects(new)
        labels = np.append(LABEL_SCALE * 2 * (self.y_[kept] - self.y_[kept].mean()), np.full(len(new), np.nan))
        return np.column_stack([np.vstack([self.X_[kept], new])[:, self.selected_], labels])

    def _select_subjects(self, new: np.ndarray) -> np.ndarray:
        """In each view, those whom a row-sparse regression uses to reproduce all of the new subjects."""
        everyone, n = np.vstack([self.X_, new]), len(self.X_)
        kept = np.zeros(n, bool)
        for view, rows in find_views(self.layout_.has(everyone), 2).items():
            columns = self.layout_.columns(view)
            block = np.nan_to_num(everyone[np.ix_(rows, columns[self.selected_[columns]])]).T
            known, wanted = block[:, rows < n], block[:, rows >= n]
            largest = np.linalg.norm(known.T @ wanted, axis=1).max(initial=0)
            if largest > 0:
                kept[rows[rows < n]] |= _row_support(known, wanted, SAMPLE_FRACTION * largest)
        return kept if len(np.unique(self.y_[kept])) == 2 else np.ones(n, bool)


def _row_support(known: np.ndarray, wanted: np.ndarray, lam: float) -> np.ndarray:
    """The rows of S that are not 0 at the minimum of ||known S - wanted||^2 / 2 + lam sum_n ||S_n||."""
    axes, spread, _ = np.linalg.svd(wanted, full_matrices=False)  # the same row norms, in fewer columns
    model = MultiTaskLasso(lam / len(known), fit_intercept=False, tol=1e-3, max_iter=5000).fit(known, axes * spread)
    return model.coef_.any(axis=0)


def complete(matrix: np.ndarray, fraction: float, tol: float = 1e-4) -> np.ndarray:
    """The Z that minimises ||Z - matrix||^2 / 2 over the entries that are not NaN, + lam ||Z||_*.

    lam is `fraction` of the least value that leaves Z at 0, and `tol` is the relative change that ends the search.
    """
    known, start = ~np.isnan(matrix), np.nan_to_num(matrix)
    lam = fraction * np.linalg.norm(start, 2)

    def step(Z: np.ndarray) -> np.ndarray:
        filled = np.where(known, start, Z)
        squares, axes = np.linalg.eigh(filled.T @ filled)
        large = squares > lam**2
        return filled @ axes[:, large] * (1 - lam / np.sqrt(squares[large])) @ axes[:, large].T

    return accelerated(step, start, tol, 500)
