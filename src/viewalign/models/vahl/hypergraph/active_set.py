"""The QR factorisation of a homotopy's active points, kept current as points enter and leave.

With the k active points as the columns of B, B = Q R. Both factors are stored transposed, so that
loops run along rows: `basis[i]` is column i of Q, and `factor[j, :j + 1]` is column j of R. Working on
B, not on its Gram matrix, keeps the condition number from being squared.

Three vectors are carried along, as the rows of `inside` (k long) and `outside` (as long as a point):

    row      inside     outside
    TARGET   Q' x       x - Q Q' x     for the point x that is being coded
    COST     R^-T z     Q R^-T z       for the active points' signed costs z
    UNIT     Q' e       e - Q Q' e     for the last unit vector e
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

TARGET, COST, UNIT = 0, 1, 2
# Only compiled code calls these functions, and without wrappers for Python they compile sooner. Most allocate
# nothing, and so need not count references to their arrays, which would cost as much as some of their arithmetic.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_UNCOUNTED: dict[str, Any] = {"_nrt": False}
compiled, allocating = njit(**_OPTIONS, **_UNCOUNTED), njit(**_OPTIONS)


class Factors(NamedTuple):
    """Q, R and the three carried vectors, laid out as the module's docstring describes."""

    basis: np.ndarray
    factor: np.ndarray
    inside: np.ndarray
    outside: np.ndarray
    scratch: np.ndarray  # one row


# These two take row numbers, as slicing out a row costs more than the arithmetic on it.
@compiled
def dot(a: np.ndarray, i: int, b: np.ndarray, j: int, size: int) -> float:
    """The inner product of `a[i, :size]` and `b[j, :size]`."""
    total = 0.0
    for n in range(size):
        total += a[i, n] * b[j, n]
    return total


@compiled
def add_scaled(a: np.ndarray, i: int, scale: float, b: np.ndarray, j: int, size: int) -> None:
    """Add `scale` times `b[j, :size]` to `a[i, :size]`, in place."""
    for n in range(size):
        a[i, n] += scale * b[j, n]


@compiled
def orthogonalise(basis: np.ndarray, k: int, vectors: np.ndarray, row: int, coordinates: np.ndarray) -> None:
    """Move the part of `vectors[row]` that the first k basis rows span into `coordinates`."""
    size, vector = basis.shape[1], vectors[row]
    coordinates[:] = 0.0
    for _ in range(2):
        before = dot(vectors, row, vectors, row, size)
        for i in range(0, k, 4):  # four rows a pass, of which those past k are ignored
            a = b = c = d = 0.0
            for n in range(size):
                a += basis[i, n] * vector[n]
                b += basis[i + 1, n] * vector[n]
                c += basis[i + 2, n] * vector[n]
                d += basis[i + 3, n] * vector[n]
            b, c, d = b if i + 1 < k else 0.0, c if i + 2 < k else 0.0, d if i + 3 < k else 0.0
            for n in range(size):
                vector[n] -= a * basis[i, n] + b * basis[i + 1, n] + c * basis[i + 2, n] + d * basis[i + 3, n]
            coordinates[i] += a
            coordinates[i + 1] += b
            coordinates[i + 2] += c
            coordinates[i + 3] += d
        # Only heavy cancellation leaves rounding errors that need the second pass.
        if dot(vectors, row, vectors, row, size) > 1e-2 * before:
            break


@allocating
def no_points(size: int) -> Factors:
    """The factors of an empty active set, for points of `size` coordinates, a multiple of four."""
    square, carried = (size, size), (3, size)
    return Factors(np.zeros(square), np.zeros(square), np.zeros(carried), np.zeros(carried), np.zeros((1, size)))


@compiled
def recompute_carried(factors: Factors, k: int, target: np.ndarray, costs: np.ndarray) -> None:
    """Work the three carried vectors out afresh, which clears the rounding errors of their updates.

    `target` is the point that is being coded, and `costs` holds the k active points' signed costs.
    """
    basis, _, inside, outside, _ = factors
    outside[:] = 0.0
    for n in range(len(target)):
        outside[TARGET, n] = target[n]
    outside[UNIT, -1] = 1.0
    orthogonalise(basis, k, outside, TARGET, inside[TARGET])
    orthogonalise(basis, k, outside, UNIT, inside[UNIT])
    for j in range(k):
        _carry_cost(factors, j, costs[j])


@compiled
def append_point(factors: Factors, k: int, point: np.ndarray, cost: float) -> None:
    """Add `point`, with its signed `cost`, after the k active ones, and update the carried vectors."""
    basis, factor, inside, outside, scratch = factors
    size = len(point)
    for n in range(size):
        scratch[0, n] = point[n]
    orthogonalise(basis, k, scratch, 0, factor[k])
    factor[k, k] = length = np.sqrt(dot(scratch, 0, scratch, 0, size))
    for n in range(size):
        basis[k, n] = scratch[0, n] / length
    for row in (TARGET, UNIT):
        inside[row, k] = dot(basis, k, outside, row, size)
        add_scaled(outside, row, -inside[row, k], basis, k, size)
    _carry_cost(factors, k, cost)


@compiled
def _carry_cost(factors: Factors, j: int, cost: float) -> None:
    basis, factor, inside, outside, _ = factors
    inside[COST, j] = (cost - dot(factor, j, inside, COST, j)) / factor[j, j]
    add_scaled(outside, COST, inside[COST, j], basis, j, basis.shape[1])


@compiled
def remove_point(factors: Factors, k: int, position: int) -> None:
    """Delete the column at `position`, of k. Givens rotations make R triangular again, and free Q's last column."""
    basis, factor, inside, outside, _ = factors
    size, last = basis.shape[1], k - 1
    for j in range(position, last):
        for i in range(j + 2):
            factor[j, i] = factor[j + 1, i]
    for i in range(position, last):
        radius = np.sqrt(factor[i, i] ** 2 + factor[i, i + 1] ** 2)
        cos, sin = factor[i, i] / radius, factor[i, i + 1] / radius
        for j in range(i, last):
            factor[j, i], factor[j, i + 1] = _rotated(factor[j, i], factor[j, i + 1], cos, sin)
        for j in range(3):
            inside[j, i], inside[j, i + 1] = _rotated(inside[j, i], inside[j, i + 1], cos, sin)
        upper, lower = basis[i], basis[i + 1]
        for n in range(size):
            upper[n], lower[n] = _rotated(upper[n], lower[n], cos, sin)
    for row in range(3):
        add_scaled(outside, row, -inside[row, last] if row == COST else inside[row, last], basis, last, size)


@compiled
def _rotated(a: float, b: float, cos: float, sin: float) -> tuple[float, float]:
    return cos * a + sin * b, cos * b - sin * a


@compiled
def solve_pair(factor: np.ndarray, k: int, pair: np.ndarray) -> None:
    """Overwrite each of the two rows v of `pair` with the solution of R x = v, four columns of R a pass."""
    first, second = pair[0], pair[1]
    for fours in range((k - 1) // 4, -1, -1):
        low = 4 * fours
        for j in range(low + 3, low - 1, -1):
            if j >= k:
                first[j] = second[j] = 0.0
                continue
            inverse = 1.0 / factor[j, j]
            first[j] *= inverse
            second[j] *= inverse
            for i in range(j - low):
                first[low + i] -= first[j] * factor[j, low + i]
                second[low + i] -= second[j] * factor[j, low + i]
        fa, fb, fc, fd = first[low], first[low + 1], first[low + 2], first[low + 3]
        sa, sb, sc, sd = second[low], second[low + 1], second[low + 2], second[low + 3]
        for i in range(low):
            a, b, c, d = factor[low, i], factor[low + 1, i], factor[low + 2, i], factor[low + 3, i]
            first[i] -= fa * a + fb * b + fc * c + fd * d
            second[i] -= sa * a + sb * b + sc * c + sd * d
