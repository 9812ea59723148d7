"""Alternating minimisation, then label fusion."""

from dataclasses import dataclass

import numpy as np

from viewalign.models.vahl.vahc.laplacian import Laplacian
from viewalign.models.vahl.vahc.stack import ViewStack
from viewalign.models.vahl.vahc.steps import (
    column_dot,
    edge_penalty,
    update_edge_weights,
    update_scores,
    update_view_weights,
)


@dataclass(frozen=True)
class Solution:
    """One problem's result."""

    scores: np.ndarray  # for each subject, the weighted mean over its views, or 0 if it has none
    vertex_scores: np.ndarray  # f, view after view
    view_weights: np.ndarray  # a; they sum to 1
    edge_weights: list[np.ndarray]  # for each view, the weight of one copy of each distinct hyperedge
    history: np.ndarray  # the objective after each round
    converged: bool  # false if it ran out of rounds


def solve_vahc(
    stack: ViewStack, y: np.ndarray, mu: np.ndarray, lam: np.ndarray, max_iter: int, tol: float
) -> list[Solution]:
    """Each problem's solution, by updating scores, hyperedge weights and view weights in turn.

    `y` is subjects x problems, with 0 for the unlabelled. `mu` weighs the alignment of the views and `lam` the
    penalty on hyperedge weights; each has one value a problem. A problem stops when a round lowers its objective
    by no more than the fraction `tol`, or after `max_iter` rounds.
    """
    n_problems = y.shape[1]
    targets = y[stack.vertex_subject]
    uniform = stack.copies / stack.sum_edges_by_view(stack.copies)[stack.edge_view]
    laplacian = Laplacian(stack, np.tile(uniform, n_problems))
    view_weights = np.full((stack.n_views, n_problems), 1 / stack.n_views)
    scores = targets
    history = np.full((max_iter + 1, n_problems), np.inf)
    solutions: dict[int, Solution] = {}
    for done in range(1, max_iter + 1):
        scores = update_scores(laplacian, view_weights, targets, mu, scores)
        laplacian, energy = update_edge_weights(laplacian, scores, view_weights, lam)
        view_weights = update_view_weights(view_weights, energy)

        misfit = scores - targets
        disagreement = scores - stack.subject_total(scores) / stack.views_of_subject
        # Over a subject's k views, the sum of (f_m - f_p)^2 is 2 k times that of (f_m - their mean)^2.
        history[done] = (
            column_dot(misfit, misfit)
            + 2 * mu * column_dot(stack.views_of_subject * disagreement, disagreement)
            + np.sum(view_weights**2 * energy + edge_penalty(laplacian, lam), axis=0)
        )
        converged = history[done - 1] - history[done] <= tol * history[done]
        finished = converged | (done == max_iter)
        for problem in np.flatnonzero(finished).tolist():
            if problem in solutions:  # it stopped earlier, and is only carried along with the others
                continue
            solutions[problem] = Solution(
                scores=_fuse(stack, scores[:, problem], view_weights[:, problem], len(y)),
                vertex_scores=scores[:, problem].copy(),
                view_weights=view_weights[:, problem].copy(),
                edge_weights=np.split(laplacian.weights[:, problem] / stack.copies[:, 0], stack.edge_starts[1:]),
                history=history[1 : done + 1, problem].copy(),
                converged=bool(converged[problem]),
            )
        if len(solutions) == n_problems:
            break
    return [solutions[problem] for problem in range(n_problems)]


def _fuse(stack: ViewStack, scores: np.ndarray, view_weights: np.ndarray, n_subjects: int) -> np.ndarray:
    weights = view_weights[stack.vertex_view]
    total = np.bincount(stack.vertex_subject, weights, n_subjects)
    return np.bincount(stack.vertex_subject, weights * scores, n_subjects) / np.where(total > 0, total, 1)
