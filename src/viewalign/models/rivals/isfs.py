"""Incomplete source-feature selection (Xiang et al. 2014), then a random forest."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Lasso

from viewalign.models.base import Method
from viewalign.models.layout import Modalities
from viewalign.models.rivals.group_lasso import Subtask, view_subtasks
from viewalign.models.rivals.proximal import accelerated
from viewalign.preprocessing.scaling import Scaling

MOST_ROUNDS = 20
TOLERANCE = 1e-4


class ISFS(Method):
    """Coefficients that all views share, and one weight a view and modality; the forest gets what they select.

    `fraction` is the l1 penalty as a share of the least one that selects nothing at the start.
    """

    def __init__(self, modalities: Modalities | None = None, *, fraction: float = 0.1, random_state: int = 0) -> None:
        self.modalities = modalities
        self.fraction = fraction
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.scaling_ = Scaling.fit(X)
        tasks = view_subtasks(self.scaling_.filled(X), y, self.layout_.has(X), self.layout_)
        source = self.layout_.modality_of_column
        self.coef_, self.source_weights_, self.history_ = bilevel_fit(list(tasks.values()), source, self.fraction)
        self.selected_ = self.coef_ != 0 if self.coef_.any() else np.ones(X.shape[1], bool)
        self.forest_ = RandomForestClassifier(200, random_state=self.random_state).fit(self._selected(X), y)
        self.prevalence_ = y.mean()

    def _selected(self, X: np.ndarray) -> np.ndarray:
        return self.scaling_.apply(X)[:, self.selected_]

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.forest_.predict_proba(self._selected(X))[:, 1] - self.prevalence_


def bilevel_fit(
    tasks: Sequence[Subtask], source: np.ndarray, fraction: float
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Minimise, in turns, sum_m ||sum_i a_mi X_mi b_i - y_m||^2 / 2 + lam ||b||_1 with each ||a_m||_1 <= 1.

    `source` gives each feature's modality i, and the norm is over task m's weighted, centred subjects.
    Returns b, a, and the objective after each round.
    """
    belongs = np.eye(source.max() + 1)[source]
    designs, targets = [], []
    for task in tasks:
        root = np.sqrt(task.weights)
        designs.append(np.zeros((len(root), len(source))))
        designs[-1][:, task.columns] = (task.X - task.weights @ task.X) * root[:, None]
        targets.append((task.y - task.weights @ task.y) * root)
    target = np.concatenate(targets)
    a = np.array([belongs[task.columns].any(axis=0) / belongs[task.columns].any(axis=0).sum() for task in tasks])

    def stacked() -> np.ndarray:
        return np.vstack([design * weights[source] for design, weights in zip(designs, a, strict=True)])

    lam = fraction * np.abs(stacked().T @ target).max() or 1.0
    lasso = Lasso(lam / len(target), fit_intercept=False, warm_start=True, max_iter=5000)
    history: list[float] = []
    for _ in range(MOST_ROUNDS):
        b = lasso.fit(stacked(), target).coef_
        for m, (design, y) in enumerate(zip(designs, targets, strict=True)):
            a[m] = _least_squares_in_ball(design @ (belongs * b[:, None]), y, a[m])
        history.append(np.sum((stacked() @ b - target) ** 2) / 2 + lam * np.abs(b).sum())
        if len(history) > 1 and history[-2] - history[-1] <= TOLERANCE * history[-1]:
            break
    return b, a, history


def _least_squares_in_ball(X: np.ndarray, y: np.ndarray, start: np.ndarray) -> np.ndarray:
    gram, cross = X.T @ X, X.T @ y
    rate = 1 / (np.trace(gram) or 1)
    return accelerated(lambda a: _onto_l1_ball(a - rate * (gram @ a - cross)), start, 1e-6, 200)


def _onto_l1_ball(v: np.ndarray) -> np.ndarray:
    shrinkage = np.max((np.cumsum(np.sort(np.abs(v))[::-1]) - 1) / np.arange(1, len(v) + 1), initial=0)
    return np.sign(v) * np.maximum(np.abs(v) - shrinkage, 0)
