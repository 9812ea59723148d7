"""The arrays that the compiled steps work on. Each has one column, or lane, for each of `LANES` problems."""

from typing import NamedTuple

import numpy as np

from viewalign.models.vahl.memory import aligned_zeros
from viewalign.models.vahl.vahc.stack import ViewStack

LANES = 8  # doubles, which fill one cache line


class Subjects(NamedTuple):
    """One row a subject."""

    labels: np.ndarray  # y
    consensus: np.ndarray  # scratch: the mean of the subject's scores
    hold: np.ndarray  # scratch: how firmly that mean is held


class Vertices(NamedTuple):
    """One row a vertex. The scratch arrays describe the last weights that were tried, even if they were refused."""

    scores: np.ndarray  # f
    smoothed: np.ndarray  # Theta f
    give: np.ndarray  # scratch: the inverse of the score system's diagonal
    inverse_degree: np.ndarray  # scratch: 1 / d
    scaled: np.ndarray  # scratch: f / sqrt(d)
    trial_smoothed: np.ndarray  # scratch: Theta f
    pull: np.ndarray  # scratch: f (Theta f) / d, the slope of the energy in d


class Edges(NamedTuple):
    """One row a distinct hyperedge."""

    weights: np.ndarray  # w; a merged hyperedge carries the total weight of its copies
    velocity: np.ndarray  # the momentum, as a relative change of the weight
    newton: np.ndarray  # the change that a full step would make, without momentum
    reach: np.ndarray  # the length of the relative change in the members' degrees, for a unit of weight
    trial: np.ndarray  # scratch: the weights being tried
    pooled: np.ndarray  # scratch: H' (f / sqrt(d))


class Views(NamedTuple):
    """One row a view."""

    weights: np.ndarray  # a
    energy: np.ndarray  # f' L f
    penalty: np.ndarray  # lam ||w||^2
    step: np.ndarray  # the share of `newton` to take
    fall: np.ndarray  # how much the last step changed the objective
    unsettled: np.ndarray  # 1 if the view ran out of steps in the last round, or else 0


class Problems(NamedTuple):
    """One row in all."""

    mu: np.ndarray
    lam: np.ndarray
    running: np.ndarray  # 1, or 0 for a lane that is finished or unused
    small_fall: np.ndarray  # a fall in the objective at which a view may end its steps for this round
    misfit: np.ndarray  # the objective's first and third terms


class State(NamedTuple):
    """All that a round reads and writes."""

    subjects: Subjects
    vertices: Vertices
    edges: Edges
    views: Views
    problems: Problems
    in_play: np.ndarray  # scratch: the numbers of the hyperedges that have weight, or may get some, in any lane


def first_state(stack: ViewStack, y: np.ndarray, mu: np.ndarray, lam: np.ndarray) -> State:
    """Uniform weights, and the labels as scores, for at most `LANES` problems. `y` is subjects x problems."""
    state = State(
        Subjects(*_zeros(len(Subjects._fields), len(y))),
        Vertices(*_zeros(len(Vertices._fields), len(stack.vertex_subject))),
        Edges(*_zeros(len(Edges._fields), len(stack.copies))),
        Views(*_zeros(len(Views._fields), stack.n_views)),
        Problems(*_zeros(len(Problems._fields), 1)),
        np.zeros(len(stack.copies), np.uint32),
    )
    used = slice(y.shape[1])
    state.subjects.labels[:, used] = y
    state.vertices.scores[:, used] = y[stack.vertex_subject]
    state.edges.weights[:] = np.concatenate([each / each.sum() for each in stack.edges_by_view(stack.copies)])[:, None]
    state.views.weights[:] = 1 / stack.n_views
    state.problems.mu[:, used], state.problems.lam[:, used], state.problems.running[:, used] = mu, lam, 1
    return state


def _zeros(n_arrays: int, n_rows: int) -> np.ndarray:
    return aligned_zeros((n_arrays, n_rows, LANES))
