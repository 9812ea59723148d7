"""Which point next enters or leaves a homotopy's active set.

A point enters when its correlation with the dual vector, which is linear in t, reaches t times its
cost. Correlating every point is most of the solver's work, so that is done in 16-bit integers, with
a bound on its error. Only points whose bound puts them first are then checked in double precision.
"""

from typing import NamedTuple

import numpy as np

from viewalign.models.vahl.hypergraph.active_set import compiled, dot
from viewalign.models.vahl.hypergraph.integer_products import LENGTH, POINTS_PER_BLOCK, block_products, in_blocks
from viewalign.models.vahl.memory import aligned

NEGATIVE_COST = -2.0  # under sum(s) = 1, ||s||_1 is 1 plus this times the negative coefficients
# Discrete features tie hundreds of points, and rounding would favour those that barely add a dimension. A point
# enters only once it is this far over its bound, so the one that crosses fastest goes first (Harris's ratio test).
LEEWAY = 1e-8
ROUNDING = 1e-12  # more than the relative error of the double-precision arithmetic in a bound


class Screen(NamedTuple):
    """The points in whole numbers, and scratch space for correlating them."""

    blocks: np.ndarray  # the points, each in its own unit, laid out by `in_blocks`
    unit: np.ndarray  # for each point, what 1 stands for
    error: float  # the longest of the points' rounding errors, each in its own unit
    dual: np.ndarray  # scratch: the dual vector's value and slope in whole numbers, as two rows
    correlation: np.ndarray  # scratch: each point's correlation with those two


def make_screen(points: np.ndarray) -> Screen:
    """The screen for `points`, one a row. Each thread needs its own copy of the scratch space."""
    unit = np.linalg.norm(points, axis=1) / LENGTH
    scaled = points / unit[:, None]
    blocks, error = in_blocks(scaled.round()), np.linalg.norm(scaled - scaled.round(), axis=1).max()
    correlation = np.zeros((2, len(blocks) * POINTS_PER_BLOCK), np.int32)
    return Screen(aligned(blocks), unit, error, np.zeros((2, points.shape[1]), np.int16), correlation)


@compiled
def bound_entries(screen: Screen, dual: np.ndarray, cost: np.ndarray, signed: bool, due: np.ndarray) -> None:
    """Fill `due` with, for each point, a t at least as large as that at which it enters.

    `dual` holds the dual vector's value and slope, and `cost` each point's cost for a unit of positive coefficient.
    `signed` says whether a coefficient may be negative.
    """
    value_unit, value_doubt = _round_dual(screen, dual, 0)
    slope_unit, slope_doubt = _round_dual(screen, dual, 1)
    for block in range(len(screen.blocks)):
        block_products(screen.blocks, block, screen.dual, screen.correlation)
    values, slopes, unit = screen.correlation[0], screen.correlation[1], screen.unit
    for j in range(len(due)):
        value, slope = values[j] * value_unit, slopes[j] * slope_unit
        excess, slack = value + value_doubt, cost[j] - (slope + slope_doubt) * unit[j]
        if signed:  # only the side that the value's sign points to can be crossed, if that sign is certain
            below = (slope - slope_doubt) * unit[j] - NEGATIVE_COST
            slack = slack if value > value_doubt else below if value < -value_doubt else min(slack, below)
            excess = abs(value) + value_doubt
        due[j] = time_to_cross(excess * unit[j], slack, 0.0)


@compiled
def _round_dual(screen: Screen, dual: np.ndarray, row: int) -> tuple[float, float]:
    """Put a row of `dual` in whole numbers. Returns its unit, and the most that a correlation with it can be off.

    For a point x and a vector d that round to X and D, x . d - X . D is x . (d - D) + (x - X) . D.
    """
    size = dual.shape[1]
    unit = np.sqrt(dot(dual, row, dual, row, size)) / LENGTH
    scale, square = 1.0 / unit if unit > 0.0 else 0.0, 0.0
    for n in range(size):
        whole = np.rint(dual[row, n] * scale)
        screen.dual[row, n] = np.int32(whole)
        square += (dual[row, n] * scale - whole) ** 2
    error = np.sqrt(square)
    return unit, unit * (LENGTH * error + screen.error * (LENGTH + error) + ROUNDING * LENGTH**2)


@compiled
def next_event(
    points: np.ndarray,
    dual: np.ndarray,
    cost: np.ndarray,
    signed: bool,
    noise: float,
    is_active: np.ndarray,
    due: np.ndarray,
    tied: float,
) -> tuple[int, float]:
    """The point that moves next, and when. Of those due at `tied` or sooner, the lowest index goes first.

    `due` is exact for the active points, and a bound for the others. `dual`, `cost` and `signed` are as in
    `bound_entries`, and a correlation of at most `noise` counts as none. If no point moves, the result is (-1, 0).
    """
    size = points.shape[1]
    mover, next_t = -1, 0.0
    for j in range(len(due)):
        if due[j] <= next_t:
            continue
        time = due[j]
        if not is_active[j]:
            value, slope = dot(points, j, dual, 0, size), dot(points, j, dual, 1, size)
            if signed and value < 0.0:
                time = time_to_cross(-value, slope - NEGATIVE_COST + LEEWAY, noise)
            else:
                time = time_to_cross(value, cost[j] - slope + LEEWAY, noise)
        if time > next_t:
            if time >= tied:
                return j, time
            mover, next_t = j, time
    return mover, next_t


@compiled
def time_to_cross(excess: float, slack: float, noise: float) -> float:
    """The t below which excess - t * slack is positive: 0 for never, infinity for already.

    An `excess` of at most `noise` counts as none.
    """
    time = excess / slack if slack > 0.0 else np.inf
    return time if excess > noise else 0.0
