"""Descent in one view's hyperedge weights, at fixed scores and view weights.

Each hyperedge takes a Newton step of its own, with Nesterov's momentum. The step is kept only if it lowers the
objective. Unless lam is large, most weights end at exactly 0. Those hyperedges are skipped, but every round
checks whether they should return.

A hyperedge that is in play for one lane only adds exact zeros to the others, which leaves them as they were.
"""

import numpy as np

from viewalign.models.vahl.vahc.energy import curvature_and_reach, energy_slope, trial_energy
from viewalign.models.vahl.vahc.lanes import (
    Lanes,
    Mask,
    anywhere,
    compiled,
    filled,
    greatest,
    least,
    load,
    store,
    store_where,
    where,
)
from viewalign.models.vahl.vahc.product import gather
from viewalign.models.vahl.vahc.stack import ViewStack
from viewalign.models.vahl.vahc.state import Edges, State

MOMENTUM = 0.97
# Longer steps save a tenth of the time, but amplify rounding errors until the order of the rows shows in the scores.
LONGEST_STEP = 0.8
FIRST_STEP, GROWTH, SHRINKAGE = 0.25, 1.1, 0.7
SUFFICIENT = 0.1  # a step that gains less than this share of its promise is too long, even if it descends
DISPENSABLE = 0.5  # a hyperedge with a larger share of its members' degrees may shrink, but is not dropped
LEAST_WEIGHT = 1e-100  # the energy ignores the scale of a group of weights, so one can sink until 1 / d^2 overflows
TINY = 1e-300


@compiled
def update_edge_weights(stack: ViewStack, state: State, view: int, most_steps: int) -> None:
    """Take up to `most_steps` steps in the running lanes, and record the view's energy, penalty and Theta f.

    A lane stops once its last step's fall and the fall that its slopes promise are both small. The promise does
    not depend on the length of the step, so a stalled lane does not pass for a settled one.
    """
    views, problems = state.views, state.problems
    smoothing, small_fall = load(views.weights, view) * load(views.weights, view), load(problems.small_fall, 0)
    step, fall = greatest(load(views.step, view), FIRST_STEP), load(views.fall, view)
    moving, promised = load(problems.running, 0) > 0.0, filled(0.0)
    count = _begin(stack, state, view, moving)
    for taken in range(most_steps + 1):  # the first pass evaluates the present weights at the new scores
        in_play = state.in_play[:count]
        energy = trial_energy(stack, view, state.vertices, state.edges, in_play)
        penalty = load(problems.lam, 0) * _square(stack, state.edges, in_play)
        accepted = moving
        if taken:
            gain = smoothing * (load(views.energy, view) - energy) + load(views.penalty, view) - penalty
            accepted, fall = moving & (gain >= 0.0), where(moving, abs(gain), fall)
            factor = where(gain >= SUFFICIENT * step * promised, GROWTH, SHRINKAGE)
            step = where(moving, least(factor * step, LONGEST_STEP), step)
            _move(state.edges, in_play, moving, accepted)
        _record(stack, state, view, accepted, energy, penalty)
        if taken == most_steps:
            break
        if not taken:
            in_play = state.in_play[: _recall(stack, state, view, moving, smoothing, penalty)]
        promised = where(accepted, _aim(stack, state, in_play, accepted, smoothing, penalty, not taken), promised)
        moving = moving & (greatest(fall, promised) > small_fall)
        if not anywhere(moving):
            break
        count = _propose(state.edges, in_play, moving, step)
    store(views.step, view, step)
    store(views.fall, view, fall)
    store(views.unsettled, view, where(moving, 1.0, 0.0))


@compiled
def _begin(stack: ViewStack, state: State, view: int, moving: Mask) -> int:
    """Make the present weights the trial. Put in play the hyperedges that have any, and count them."""
    count = 0
    for edge in range(stack.edge_starts[view], stack.edge_starts[view + 1]):
        weight = load(state.edges.weights, edge)
        store(state.edges.trial, edge, weight)
        if anywhere(moving & (weight > 0.0)):
            state.in_play[count] = edge
            count += 1
    return count


@compiled
def _record(stack: ViewStack, state: State, view: int, accepted: Mask, energy: Lanes, penalty: Lanes) -> None:
    """Keep what the trial gave, in the accepted lanes."""
    store_where(accepted, state.views.energy, view, energy)
    store_where(accepted, state.views.penalty, view, penalty)
    for vertex in range(stack.vertex_starts[view], stack.vertex_starts[view + 1]):
        store_where(accepted, state.vertices.smoothed, vertex, load(state.vertices.trial_smoothed, vertex))


@compiled
def _square(stack: ViewStack, edges: Edges, in_play: np.ndarray) -> Lanes:
    """||w||^2 at the trial weights: k copies with total weight u count u^2 / k."""
    total = filled(0.0)
    for edge in in_play:
        total += load(edges.trial, edge) * load(edges.trial, edge) * (1.0 / stack.copies[edge])
    return total


@compiled
def _move(edges: Edges, in_play: np.ndarray, moving: Mask, accepted: Mask) -> None:
    """Keep the accepted lanes' trial weights. The other moving lanes lose their momentum."""
    kept = where(accepted, 1.0, where(moving, 0.0, 1.0))
    for edge in in_play:
        store_where(accepted, edges.weights, edge, load(edges.trial, edge))
        store(edges.velocity, edge, kept * load(edges.velocity, edge))


@compiled
def _recall(stack: ViewStack, state: State, view: int, moving: Mask, smoothing: Lanes, penalty: Lanes) -> int:
    """Put in play the hyperedges that have weight, or whose slope asks for some, and count them."""
    vertices, edges, count = state.vertices, state.edges, 0
    for edge in range(stack.edge_starts[view], stack.edge_starts[view + 1]):
        if not anywhere(moving & (load(edges.weights, edge) > 0.0)):
            pooled = gather(stack, edge, vertices.scaled)
            store(edges.pooled, edge, pooled)
            slope = smoothing * energy_slope(stack, edge, vertices, pooled) - 2.0 * penalty
            if not anywhere(moving & (slope < 0.0)):
                continue
        state.in_play[count] = edge
        count += 1
    return count


@compiled
def _aim(
    stack: ViewStack, state: State, in_play: np.ndarray, lanes: Mask, smoothing: Lanes, penalty: Lanes, recall: bool
) -> Lanes:
    """Work out these `lanes`' Newton steps, and the fall that they promise to first order.

    A weight of 0 gets a step only on a `recall`. At other times it is in play only if another lane uses it.
    """
    vertices, edges, lam = state.vertices, state.edges, load(state.problems.lam, 0)
    promised = filled(0.0)
    for edge in in_play:
        weight, stiffness = load(edges.weights, edge), lam * (2.0 / stack.copies[edge])
        # The weights are scaled back to a sum of 1 after the step. That leaves the energy alone, but not the penalty.
        slope = smoothing * energy_slope(stack, edge, vertices, load(edges.pooled, edge))
        slope += stiffness * weight - 2.0 * penalty
        curvature, reach = curvature_and_reach(stack, edge, vertices, weight)
        # The last term keeps a step from changing any degree by more than its own size.
        newton = (0.0 - slope) / (smoothing * curvature + stiffness + TINY + abs(slope) * reach)
        newton = where(weight > LEAST_WEIGHT, newton, greatest(newton, 0.0))
        if not recall:
            newton = where(weight > 0.0, newton, 0.0)
        store_where(lanes, edges.newton, edge, newton)
        store_where(lanes, edges.reach, edge, reach)
        promised -= slope * greatest(newton, 0.0 - weight)
    return promised


@compiled
def _propose(edges: Edges, in_play: np.ndarray, moving: Mask, step: Lanes) -> int:
    """Set the next trial weights. The hyperedges that stay in play move to the front of `in_play`, and are counted."""
    count, total = 0, filled(0.0)
    for edge in in_play:
        weight, reach, push = load(edges.weights, edge), load(edges.reach, edge), step * load(edges.newton, edge)
        has_weight = weight > 0.0
        relative = push / where(has_weight, weight, 1.0)
        velocity = MOMENTUM * load(edges.velocity, edge) + relative
        change = MOMENTUM * velocity + relative
        grown = weight + least(change * weight, 1.0 / reach)
        # A weight that is not dropped halves at most, which keeps every degree positive.
        shrunk = greatest(weight / least(1.0 - change, 2.0), least(weight, LEAST_WEIGHT))
        shrunk = where((change < -1.0) & (weight * reach < DISPENSABLE), 0.0, shrunk)
        trial = where(has_weight, where(change > 0.0, grown, shrunk), push)
        velocity = where(has_weight & (trial > 0.0), least(greatest(velocity, -1.0), 1.0), 0.0)
        store_where(moving, edges.velocity, edge, velocity)
        store(edges.trial, edge, trial)
        total += trial
        if anywhere(moving & (has_weight | (trial > 0.0))):
            in_play[count] = edge
            count += 1
    scale = 1.0 / total
    for edge in in_play[:count]:
        store(edges.trial, edge, scale * load(edges.trial, edge))
    return count
