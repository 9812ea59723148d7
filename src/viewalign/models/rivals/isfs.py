"""Incomplete source-feature selection (Xiang et al. 2014), then a random forest."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Lasso

from viewalign.models.base import Classifier
from viewalign.models.layout import Modalities
from viewalign.models.rivals.group_lasso import Subtask, view_subtasks
from viewalign.models.rivals.proximal import accelerated
from viewalign.preprocessing.scaling import Scaling

MOST_ROUNDS = 20
TOLERANCE = 1e-4


class ISFS(Classifier):
    """A random forest on the features that a sparse linear model of all views selects.

    That model has coefficients that all views share, and one weight for each view and modality.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    fraction : float, default=0.1
        The l1 penalty, as a share of the least one that selects nothing at the start.
    random_state : int, RandomState instance or None, default=0
        Decides the forest's bootstrap samples, and which features each split sees.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels. A score above 0 means the second.
    coef_ : ndarray of shape (n_features,)
        The shared coefficients on the z-scores, with the columns in the order of `modalities`.
    source_weights_ : ndarray of shape (n_views, n_modalities)
        Each modality's weight in each view.
    history_ : list of float
        The linear model's objective after each round.
    selected_ : ndarray of shape (n_features,)
        A mask of the features that the forest gets: those with a coefficient, or all if none has one.
    forest_ : RandomForestClassifier
        The fitted forest, of 200 trees.
    prevalence_ : float
        The second class's share of the training subjects. A score is the forest's probability less this.
    """

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        fraction: float = 0.1,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.modalities = modalities
        self.fraction = fraction
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.scaling_ = Scaling.fit(X)
        tasks = view_subtasks(self.scaling_.filled(X), y, self.layout_.has(X), self.layout_)
        source = self.layout_.modality_of_column
        self.coef_, self.source_weights_, self.history_ = bilevel_fit(list(tasks.values()), source, self.fraction)
        self.selected_ = self.coef_ != 0 if self.coef_.any() else np.ones(X.shape[1], bool)
        self.forest_ = RandomForestClassifier(n_estimators=200, random_state=self.random_state)
        self.forest_.fit(self._selected(X), y)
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
    lam is `fraction` of the least value that leaves b at 0 in the first round.
    Returns b, a, and the objective after each round.
    """
    belongs = np.eye(source.max() + 1)[source]  # features x modalities
    designs, targets = [], []
    for task in tasks:
        root = np.sqrt(task.weights)
        designs.append(np.zeros((len(root), len(source))))
        designs[-1][:, task.columns] = (task.X - task.weights @ task.X) * root[:, None]
        targets.append((task.y - task.weights @ task.y) * root)
    target = np.concatenate(targets)
    present = np.array([belongs[task.columns].any(axis=0) for task in tasks])
    a = present / present.sum(axis=1, keepdims=True)

    def stacked() -> np.ndarray:
        return np.vstack([design * weights[source] for design, weights in zip(designs, a, strict=True)])

    lam = fraction * np.abs(stacked().T @ target).max()
    if lam == 0:  # the lasso needs a positive penalty
        lam = 1.0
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
    curvature = np.trace(gram)  # at least the largest eigenvalue
    rate = 1 / curvature if curvature else 1.0
    return accelerated(lambda a: _onto_l1_ball(a - rate * (gram @ a - cross)), start, tol=1e-6, max_iter=200)


def _onto_l1_ball(v: np.ndarray) -> np.ndarray:
    """The nearest point to `v` whose l1 norm is at most 1."""
    descending = np.sort(np.abs(v))[::-1]
    shrinkage = np.max((np.cumsum(descending) - 1) / np.arange(1, len(v) + 1), initial=0)
    return np.sign(v) * np.maximum(np.abs(v) - shrinkage, 0)
