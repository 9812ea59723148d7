"""Which point next enters or leaves a homotopy's active set.

A point enters when its correlation with the dual vector, which is linear in t, reaches t times its
cost. Correlating every point is most of the solver's work, so that is done in single precision, with
a bound on its error. Only points whose bound puts them first are then checked in double precision.
"""

from typing import NamedTuple

import numpy as np

from viewalign.models.vahl.hypergraph.active_set import compiled, dot

NEGATIVE_COST = -2.0  # under sum(s) = 1, ||s||_1 is 1 plus this times the negative coefficients
# Discrete features tie hundreds of points, and rounding would favour those that barely add a dimension. A point
# enters only once it is this far over its bound, so the one that crosses fastest goes first (Harris's ratio test).
LEEWAY = 1e-8
SINGLE_PRECISION = 2.0**-23


class Screen(NamedTuple):
    """The single-precision copy of the points, and scratch space for correlating them."""

    columns: np.ndarray  # the points, transposed, in single precision, padded with zeros
    error: np.ndarray  # for each point, the most by which its correlation with a unit vector can be off
    dual: np.ndarray  # scratch: the dual vector's value and slope, as two rows
    correlation: np.ndarray  # scratch: each point's correlation with those two


def make_screen(points: np.ndarray) -> Screen:
    """The screen for `points`, one a row. It holds scratch space, so each thread needs its own."""
    count, size = points.shape
    # Both are rounded up: `_correlate` takes four rows a pass, and vector instructions take many columns at once.
    height = (size + 3) // 4 * 4
    width = (count + 31) // 32 * 32
    columns = np.zeros((height, width), np.float32)
    columns[:size, :count] = points.T
    error = (size + 2) * SINGLE_PRECISION * np.linalg.norm(points, axis=1)
    return Screen(columns, error, np.zeros((2, height), np.float32), np.zeros((2, width), np.float32))


@compiled
def bound_entries(screen: Screen, dual: np.ndarray, cost: np.ndarray, signed: bool, due: np.ndarray) -> None:
    """Fill `due` with, for each point, a t at least as large as that at which it enters.

    `dual` holds the dual vector's value and slope, and `cost` each point's cost for a unit of positive coefficient.
    `signed` says whether a coefficient may be negative.
    """
    size = dual.shape[1]
    value_norm, slope_norm = np.sqrt(dot(dual, 0, dual, 0, size)), np.sqrt(dot(dual, 1, dual, 1, size))
    for n in range(size):
        screen.dual[0, n], screen.dual[1, n] = dual[0, n], dual[1, n]
    _correlate(screen.columns, screen.dual, screen.correlation)
    values, slopes, error = screen.correlation[0], screen.correlation[1], screen.error
    for j in range(len(due)):
        value, slope, doubt = np.float64(values[j]), np.float64(slopes[j]), error[j] * value_norm
        above = cost[j] - slope - error[j] * slope_norm
        below = slope - NEGATIVE_COST - error[j] * slope_norm
        due[j] = time_to_cross(value + doubt, above, 0.0)
        if signed:
            due[j] = max(due[j], time_to_cross(doubt - value, below, 0.0))


@compiled
def _correlate(columns: np.ndarray, dual: np.ndarray, correlation: np.ndarray) -> None:
    """correlation = dual @ columns, four columns a pass."""
    height, width = columns.shape
    value, slope = correlation[0], correlation[1]
    correlation[:] = 0.0
    for i in range(0, height, 4):
        va, vb, vc, vd = dual[0, i], dual[0, i + 1], dual[0, i + 2], dual[0, i + 3]
        sa, sb, sc, sd = dual[1, i], dual[1, i + 1], dual[1, i + 2], dual[1, i + 3]
        for j in range(width):
            a, b, c, d = columns[i, j], columns[i + 1, j], columns[i + 2, j], columns[i + 3, j]
            value[j] = value[j] + va * a + vb * b + vc * c + vd * d
            slope[j] = slope[j] + sa * a + sb * b + sc * c + sd * d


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
