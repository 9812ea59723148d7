"""One view's energy f' L f at trial hyperedge weights, and its derivatives in them.

L = I - Theta, where Theta = Dv^-1/2 H W De^-1 H' Dv^-1/2. The weights reach it through the vertex degrees d too.
"""

import numpy as np

from viewalign.models.vahl.vahc.lanes import Lanes, compiled, filled, greatest, load, sqrt, store
from viewalign.models.vahl.vahc.product import gather, scatter
from viewalign.models.vahl.vahc.stack import ViewStack
from viewalign.models.vahl.vahc.state import Edges, Vertices

# A hyperedge that makes up all of a member's degree can grow without changing its share, so the curvature
# there is near 0. A twentieth is kept, as the whole correction makes the descent erratic.
SATURATION = 0.95


@compiled
def trial_energy(stack: ViewStack, view: int, vertices: Vertices, edges: Edges, in_play: np.ndarray) -> Lanes:
    """The energy at `edges.trial`, which is 0 outside `in_play`. This fills the scratch arrays for what follows.

    It is NaN if a vertex is left without degree.
    """
    first, stop = stack.vertex_starts[view], stack.vertex_starts[view + 1]
    degree, spread = vertices.inverse_degree, vertices.trial_smoothed  # until they are scaled below
    for vertex in range(first, stop):
        store(degree, vertex, 0.0)
        store(spread, vertex, 0.0)
    for edge in in_play:
        scatter(stack, edge, load(edges.trial, edge), degree)
    for vertex in range(first, stop):
        scale = 1.0 / sqrt(load(degree, vertex))
        store(vertices.inverse_degree, vertex, scale)
        store(vertices.scaled, vertex, scale * load(vertices.scores, vertex))
    for edge in in_play:
        pooled = gather(stack, edge, vertices.scaled)
        store(edges.pooled, edge, pooled)
        scatter(stack, edge, pooled * load(edges.trial, edge) * (1.0 / stack.edge_degree[edge]), spread)
    energy = filled(0.0)
    for vertex in range(first, stop):
        score, scale = load(vertices.scores, vertex), load(vertices.inverse_degree, vertex)
        smoothed = scale * load(spread, vertex)
        store(vertices.trial_smoothed, vertex, smoothed)
        store(vertices.inverse_degree, vertex, scale * scale)
        store(vertices.pull, vertex, score * smoothed * scale * scale)
        energy += score * (score - smoothed)
    return greatest(filled(0.0), energy)


@compiled
def energy_slope(stack: ViewStack, edge: int, vertices: Vertices, pooled: Lanes) -> Lanes:
    """The derivative of the energy in the hyperedge's weight, given its `pooled` scores."""
    return gather(stack, edge, vertices.pull) - pooled * pooled * (1.0 / stack.edge_degree[edge])


@compiled
def curvature_and_reach(stack: ViewStack, edge: int, vertices: Vertices, weight: Lanes) -> tuple[Lanes, Lanes]:
    """An estimate of the energy's second derivative in the hyperedge's `weight`; and `Edges.reach`."""
    curvature, reach = filled(0.0), filled(0.0)
    saturation = SATURATION * weight
    for at in range(stack.member_starts[edge], stack.member_starts[edge + 1]):
        member = stack.members[at]
        share = stack.incidence[at] * load(vertices.inverse_degree, member)
        moved = share * load(vertices.scores, member)
        curvature += moved * moved * (1.0 - saturation * share)
        reach += share * share
    return curvature, sqrt(reach)
