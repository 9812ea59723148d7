"""The exact solution path that codes one point by the others.

Two homotopies run in turn, each with t falling from infinity, and both under sum(s) = 1:

1. min ||x - X s||^2 / 2 + t sum_j s_j ||x_j - x||^2 with s >= 0. It starts at the nearest neighbour
   and ends at the projection of x onto the others' convex hull. Where that projection can be written
   in many ways, it thereby takes the one with the nearest members.
2. min ||x - X s||^2 / 2 + t ||s||_1. It starts at that projection, and where t = beta ||x - X s||
   its solution also minimises ||x - X s|| + beta ||s||_1.

Every point carries one more, constant, coordinate, which turns the constraint into "no residual in
the last coordinate". Between two changes of the active set, the coefficients are linear in t, and so
is the dual vector (the residual, with the constraint's multiplier as its last coordinate). Such
quantities are stored as two rows, the value at t = 0 and the slope.
"""

from collections.abc import Callable
from pathlib import Path
from zlib import crc32

import numpy as np
from numba import njit

from viewalign.models.vahl.hypergraph.active_set import (
    COST,
    TARGET,
    UNIT,
    Factors,
    allocating,
    append_point,
    compiled,
    dot,
    no_points,
    orthogonalise,
    recompute_carried,
    remove_point,
    solve_pair,
)
from viewalign.models.vahl.hypergraph.events import (
    NEGATIVE_COST,
    Screen,
    bound_entries,
    make_screen,
    next_event,
    time_to_cross,
)
from viewalign.models.vahl.memory import aligned

ZERO = 1e-12  # relative size below which a residual, correlation or coefficient is rounding noise
TIE = 1e-9  # relative distance within which two events are simultaneous
SHRINKAGE = 1e-3  # of a carried vector's squared length, past which its old rounding errors would show
STEPS_PER_POINT = 100


def coder(points: np.ndarray, betas: np.ndarray) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """A function that codes each of its targets by the other points, for each of the descending `betas`.

    `points` is N x (D + 1), with distinct rows and a constant last column. The function takes row numbers, and
    threads can share it. It returns members and coefficients, both targets x betas x (D + 1) and padded with zeros.
    The coefficients of a path that did not end are NaN.
    """
    # Zeros in front make a point a whole number of vector registers long, and change nothing else.
    padded = aligned(np.pad(points, ((0, 0), (-points.shape[1] % 8, 0))))
    screen = make_screen(padded)

    def code(targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        shape = (len(targets), len(betas), points.shape[1])
        members, coefficients = np.zeros(shape, np.int32), np.zeros(shape)
        own = screen._replace(dual=aligned(screen.dual), correlation=aligned(screen.correlation))
        _follow_paths(padded, own, targets, betas, members, coefficients)
        return members, coefficients

    return code


def _compile(sources: int) -> Callable[..., int]:
    """Numba's disk cache watches a function's own file and closure, but not the files of its callees.

    So `sources`, a checksum of those files, is kept in the closure, and a change to them recompiles this.
    """

    @njit(cache=True, nogil=True)
    def follow_paths(
        points: np.ndarray,
        screen: Screen,
        targets: np.ndarray,
        betas: np.ndarray,
        members: np.ndarray,
        coefficients: np.ndarray,
    ) -> int:
        for i in range(len(targets)):
            _follow_path(points, screen, targets[i], betas, members[i], coefficients[i])
        return sources

    return follow_paths


_follow_paths = _compile(crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))))


@allocating
def _follow_path(
    points: np.ndarray, screen: Screen, target: int, betas: np.ndarray, members: np.ndarray, coefficients: np.ndarray
) -> None:
    """Run both homotopies for one target, and fill a row of `members` and `coefficients` for each beta.

    `k` counts the active points, `solved` the betas that are done, and `stalled` the steps in a row that left t
    as it was. `signed` is true in the second homotopy. `due` holds the t at which each point enters or leaves.
    """
    (count, size), most_active = points.shape, members.shape[1]
    factors, peak = no_points(size), np.full(3, np.inf)
    active, sign, is_active = np.zeros(size, np.int32), np.ones(size), np.zeros(count, np.bool_)
    code, dual, due = np.zeros((2, size)), np.zeros((2, size)), np.zeros(count)
    length = np.sqrt(dot(points, target, points, target, size))

    cost = _squared_distances(points, target)  # of a unit of positive coefficient; 0 in the second homotopy
    active[0] = np.argmin(cost)
    is_active[active[0]] = True
    append_point(factors, 0, points[active[0]], cost[active[0]])
    k, t, solved, stalled, signed = 1, np.inf, 0, 0, False

    for _ in range(STEPS_PER_POINT * count):
        if _has_shrunk(factors.outside, peak):
            for i in range(k):
                code[0, i] = cost[active[i]] if sign[i] > 0 else NEGATIVE_COST
            recompute_carried(factors, k, points[target], code[0])
            peak[:] = 0.0
            _has_shrunk(factors.outside, peak)
        _solve_segment(factors, k, code, dual)
        gap = np.sqrt(dot(dual, 0, dual, 0, size))
        if k == most_active or gap <= ZERO * length:  # the active points reproduce the target: none can enter
            dual[0] = 0.0
            due[:] = 0.0
        else:
            bound_entries(screen, dual, cost, signed, due)
        due[target] = 0.0
        for i in range(k):
            due[active[i]] = time_to_cross(-sign[i] * code[0, i], sign[i] * code[1, i], ZERO)
        # Events go in their computed order. If that stalls in a tie, the least-index rule rules out a cycle.
        tied = t * (1.0 - TIE) if stalled > 2 * most_active else np.inf
        mover, next_t = next_event(points, dual, cost, signed, ZERO * gap * length, is_active, due, tied)
        stalled = stalled + 1 if next_t >= t * (1.0 - TIE) else 0
        next_t = min(next_t, t)

        # While events are still due at this very t, the active set is not yet a solution.
        while signed and next_t < t and solved < len(betas):
            stop = min(t, _time_of_beta(dual, betas[solved]))
            if stop < next_t:
                break
            for i in range(k):
                members[solved, i], coefficients[solved, i] = active[i], code[0, i] + stop * code[1, i]
            solved += 1
        if solved == len(betas):
            return

        t = next_t
        if t == 0.0:  # the first homotopy has ended, and the second starts
            signed, t = True, np.inf
            cost[:], peak[:] = 0.0, np.inf
            continue
        if is_active[mover]:
            position = 0
            while active[position] != mover:
                position += 1
            remove_point(factors, k, position)
            k -= 1
            for i in range(position, k):
                active[i], sign[i] = active[i + 1], sign[i + 1]
        else:
            active[k], sign[k] = mover, np.sign(dot(points, mover, dual, 0, size))
            append_point(factors, k, points[mover], cost[mover] if sign[k] > 0 else NEGATIVE_COST)
            k += 1
        is_active[mover] = not is_active[mover]
    coefficients[:] = np.nan


@allocating
def _squared_distances(points: np.ndarray, target: int) -> np.ndarray:
    distances = np.empty(len(points))
    for j in range(len(points)):
        total = 0.0
        for n in range(points.shape[1]):
            total += (points[j, n] - points[target, n]) ** 2
        distances[j] = total
    distances[target] = np.inf
    return distances


@compiled
def _has_shrunk(outside: np.ndarray, peak: np.ndarray) -> bool:
    """Whether a carried vector is far shorter than its `peak`, which this also keeps current."""
    shrunk = False
    for row in range(3):
        square = dot(outside, row, outside, row, outside.shape[1])
        shrunk |= square < SHRINKAGE * peak[row]
        peak[row] = max(peak[row], square)
    return shrunk


@compiled
def _solve_segment(factors: Factors, k: int, code: np.ndarray, dual: np.ndarray) -> None:
    """Fill `code` and `dual` for this active set.

    Stationarity, B' (x - B s + nu e) = t z, gives R s = Q' x - t R^-T z + nu Q' e, and the constraint
    then fixes nu.
    """
    basis, factor, inside, outside, scratch = factors
    size = dual.shape[1]
    unit_square = dot(inside, UNIT, inside, UNIT, k)
    for order, row, side in ((0, TARGET, 1.0), (1, COST, -1.0)):
        nu = outside[row, -1] / unit_square
        for n in range(size):
            dual[order, n] = outside[row, n] + nu * outside[UNIT, n]
        for i in range(k):
            code[order, i] = side * inside[row, i] + nu * inside[UNIT, i]
    solve_pair(factor, k, code)
    # After cancellation, rounding errors along the active points could let in a point that depends on them.
    if dot(dual, 0, dual, 0, size) < SHRINKAGE * dot(outside, TARGET, outside, TARGET, size):
        orthogonalise(basis, k, dual, 0, scratch[0])


@compiled
def _time_of_beta(dual: np.ndarray, beta: float) -> float:
    """The t at which t = beta ||r0 + t r1||; the two parts of the residual are orthogonal."""
    features = dual.shape[1] - 1
    room = 1.0 - beta**2 * dot(dual, 1, dual, 1, features)
    return beta * np.sqrt(dot(dual, 0, dual, 0, features) / room) if room > 0.0 else np.inf
