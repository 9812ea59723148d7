"""Alternating minimisation, then label fusion."""

from dataclasses import dataclass

import numpy as np

from viewalign.models.vahl.vahc.stack import ViewStack
from viewalign.models.vahl.vahc.state import LANES, State, first_state

STEPS_PER_ROUND = 100  # the most that a view's hyperedge weights take
# A view ends its round at a step that gains under this share of the last round's fall: the scores and view weights
# are about to move anyway. Near the end, the limit is instead this share of the fall that counts as converged.
SHARE_OF_FALL, SHARE_OF_TOLERANCE = 0.002, 0.4
NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Solution:
    """One problem's result."""

    scores: np.ndarray  # for each subject, the weighted mean over its views, or 0 if it has none
    vertex_scores: np.ndarray  # f, view after view
    view_weights: np.ndarray  # a; they sum to 1
    edge_weights: list[np.ndarray]  # for each view, the weight of one copy of each distinct hyperedge
    history: np.ndarray  # the objective after each round
    converged: bool  # false if it ran out of rounds


def batches(mu: np.ndarray, lam: np.ndarray) -> list[np.ndarray]:
    """The problems' numbers, in groups that `solve_vahc` can take.

    A group takes as long as its slowest problem, on every hyperedge that any of them uses, so like goes with like.
    """
    order = np.lexsort((mu, lam))
    return [order[start : start + LANES] for start in range(0, len(order), LANES)]


def solve_vahc(
    stack: ViewStack, y: np.ndarray, mu: np.ndarray, lam: np.ndarray, max_iter: int, tol: float
) -> list[Solution]:
    """The solutions of up to `LANES` problems, by updating scores, hyperedge weights and view weights in turn.

    `y` is subjects x problems, with 0 for the unlabelled. `mu` weighs the alignment of the views and `lam` the
    penalty on hyperedge weights; each has one value a problem. A problem stops when a round lowers its objective
    by no more than the fraction `tol` and leaves every view settled, or after `max_iter` rounds.
    """
    from viewalign.models.vahl.vahc.rounds import descend  # Numba is slow to import, and a plan needs none of it

    state = first_state(stack, y, mu, lam)
    views, problems = state.views, state.problems
    running = problems.running[0]
    descend(stack, state, 0)
    history = [_objective(state)]
    fall = history[0]
    solutions: dict[int, Solution] = {}
    for done in range(1, max_iter + 1):
        problems.small_fall[0] = np.maximum(SHARE_OF_TOLERANCE * tol * history[-1], SHARE_OF_FALL * fall)
        descend(stack, state, STEPS_PER_ROUND)
        views.weights[:] = best_view_weights(views.weights, views.energy)
        history.append(_objective(state))
        fall = history[-2] - history[-1]
        converged = (fall <= tol * history[-1]) & ~views.unsettled.any(axis=0)
        for lane in np.flatnonzero((running > 0) & (converged | (done == max_iter))).tolist():
            running[lane] = 0
            solutions[lane] = _solution(stack, state, lane, np.array(history)[1:, lane], bool(converged[lane]))
        if not running.any():
            break
    return [solutions[lane] for lane in range(len(mu))]


def best_view_weights(view_weights: np.ndarray, energy: np.ndarray) -> np.ndarray:
    """Weights in inverse proportion to the energies. All three are views x problems.

    A view without energy (it has no labelled subject, say) would take everything and silence the
    rest, so it keeps the weight it has.
    """
    free = energy > NEGLIGIBLE * energy.max(axis=0)
    inverse = np.divide(1.0, energy, out=np.zeros(energy.shape), where=free)
    share = 1 - np.sum(view_weights, axis=0, where=~free)
    return np.divide(share * inverse, inverse.sum(axis=0), out=view_weights.copy(), where=free)


def _objective(state: State) -> np.ndarray:
    views = state.views
    return state.problems.misfit[0] + np.sum(views.weights**2 * views.energy + views.penalty, axis=0)


def _solution(stack: ViewStack, state: State, lane: int, history: np.ndarray, converged: bool) -> Solution:
    scores, view_weights = state.vertices.scores[:, lane].copy(), state.views.weights[:, lane].copy()
    weights, n_subjects = view_weights[stack.vertex_view], len(stack.views_of_subject)
    total = np.bincount(stack.vertex_subject, weights, n_subjects)
    return Solution(
        scores=np.bincount(stack.vertex_subject, weights * scores, n_subjects) / np.where(total > 0, total, 1),
        vertex_scores=scores,
        view_weights=view_weights,
        edge_weights=stack.edges_by_view(state.edges.weights[:, lane] / stack.copies),
        history=history,
        converged=converged,
    )
