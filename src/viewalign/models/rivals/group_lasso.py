"""Several linear models that choose their features together."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from viewalign.core.defaults import FEWEST_PER_CLASS
from viewalign.core.views import View, find_views
from viewalign.models.layout import Layout
from viewalign.models.rivals.proximal import accelerated


class Subtask(NamedTuple):
    """The part of a cohort that one of the linear models is fitted to."""

    X: np.ndarray  # its subjects x its own columns
    columns: np.ndarray  # which of all the features those are
    y: np.ndarray  # +1 or -1
    weights: np.ndarray  # one for each subject; they sum to 1


def joint_fit(
    tasks: Sequence[Subtask], width: int, fraction: float, logistic: bool, tol: float = 1e-5, max_iter: int = 1000
) -> tuple[np.ndarray, np.ndarray]:
    """Minimise the sum of the tasks' weighted losses + lam sum_j ||W[:, j]||. Returns W and the intercepts.

    W is tasks x `width`, the number of all features. lam is `fraction` of the least value that leaves W at 0.
    The loss is logistic or else squared, and each task needs both classes. `tol` and `max_iter` are those of
    `accelerated`.
    """
    centres = [task.weights @ task.X for task in tasks]
    designs = [
        np.column_stack([task.X - centre, np.ones(len(task.X))]) for task, centre in zip(tasks, centres, strict=True)
    ]
    places = [np.append(task.columns, width) for task in tasks]  # the intercepts are W's last column

    def gradient(W: np.ndarray) -> np.ndarray:
        total = np.zeros_like(W)
        for row, (task, design, place) in enumerate(zip(tasks, designs, places, strict=True)):
            fitted = design @ W[row, place]
            slope = -task.y * expit(-task.y * fitted) if logistic else fitted - task.y
            total[row, place] = (task.weights * slope) @ design
        return total

    start = np.zeros((len(tasks), width + 1))
    balance = np.array([task.weights @ task.y for task in tasks])
    start[:, -1] = 2 * np.arctanh(balance) if logistic else balance  # the best intercepts without any feature
    norms = [
        np.linalg.norm(design * np.sqrt(task.weights)[:, None], 2) for task, design in zip(tasks, designs, strict=True)
    ]
    curvature = max(norms) ** 2
    rate = (4 if logistic else 1) / curvature  # the logistic loss curves at most a quarter as much as the squared
    threshold = rate * fraction * np.linalg.norm(gradient(start)[:, :-1], axis=0).max()

    def step(W: np.ndarray) -> np.ndarray:
        W = W - rate * gradient(W)
        W[:, :-1] *= np.maximum(1 - threshold / (np.linalg.norm(W[:, :-1], axis=0) + 1e-300), 0)  # 1e-300 avoids 0 / 0
        return W

    W = start if fraction >= 1 else accelerated(step, start, tol, max_iter)
    shifts = [W[row, task.columns] @ centre for row, (task, centre) in enumerate(zip(tasks, centres, strict=True))]
    return W[:, :-1], W[:, -1] - shifts


def subtask(X: np.ndarray, y: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> Subtask:
    """Part of a cohort with 0/1 labels: its `rows` and `columns`.

    The subjects are weighted so that the whole cohort's classes would weigh the same.
    """
    weights = 1 / np.bincount(y)[y[rows]]
    return Subtask(X[np.ix_(rows, columns)], columns, 2.0 * y[rows] - 1, weights / weights.sum())


def view_subtasks(X: np.ndarray, y: np.ndarray, has: Mapping[str, np.ndarray], layout: Layout) -> dict[View, Subtask]:
    """One subtask for each view with a few subjects of both classes; failing that, one of everyone.

    `y` is 1 or 0, `has` gives a mask of who has each modality, and `layout` each modality's columns of `X`.
    """
    tasks = {
        view: subtask(X, y, rows, layout.columns(view))
        for view, rows in find_views(has, 1).items()
        if np.bincount(y[rows], minlength=2).min() >= FEWEST_PER_CLASS
    }
    return tasks or {tuple(has): subtask(X, y, np.arange(len(X)), np.arange(X.shape[1]))}
