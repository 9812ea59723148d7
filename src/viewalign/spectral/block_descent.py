"""Stochastic block coordinate descent along Cayley curves. Every iterate satisfies V' D V = I."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import linalg

from viewalign.spectral.problem import Problem

BLOCK_SIZE = 32
SUFFICIENT_DECREASE = 0.25  # the share of the slope's promise that a step must keep (Armijo's rule)
FIRST_ANGLE = 0.1  # each step tries twice the last accepted angle, and halves it until the objective falls
LARGEST_ANGLE = 1e3
MOST_HALVINGS = 30
RANK_TOLERANCE = 1e-12


def block_descent(problem: Problem, V: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[float, bool]]:
    """Improves V in place, without end. After each step, yields its change to the objective.

    Also yields whether that step ended a sweep, which visits each row once, in blocks that `rng` draws.
    """
    n = len(V)
    # The l1 term's weight and target for every row: 0 outside the subset.
    weight = np.zeros(n)
    weight[problem.subset] = problem.lam
    target = np.zeros(n)
    target[problem.subset] = problem.alpha
    n_blocks = math.ceil(n / BLOCK_SIZE)
    angle = FIRST_ANGLE
    while True:
        blocks = np.array_split(rng.permutation(n), n_blocks)
        for rows in blocks:
            change, angle = _step(problem, V, rows, weight[rows], target[rows], angle)
            yield change, rows is blocks[-1]


def _step(
    problem: Problem, V: np.ndarray, rows: np.ndarray, weight: np.ndarray, target: np.ndarray, angle: float
) -> tuple[float, float]:
    """Move these `rows` of V. Returns the change to the objective, and the angle for the next step to start from.

    With the other rows fixed, the constraint keeps U' D_II U fixed, for U = V_I + D_II^-1 D_I,rest V_rest.
    """
    M_rows, D_rows = problem.pencil.M[rows], problem.pencil.D[rows]
    M_block, D_block = M_rows[:, rows], D_rows[:, rows]
    U = np.linalg.solve(D_block, D_rows @ V)
    smooth_gradient = 2 * M_rows @ V
    offset = V[rows, 0] - target
    gradient = smooth_gradient.copy()
    gradient[:, 0] += weight * np.sign(offset)

    # The singularity correction: U = Q R with independent columns Q, so only Q moves, with gradient G R'.
    Q, R = _independent_columns(U)
    half = gradient @ R.T @ (D_block @ Q).T
    generator = (half - half.T) @ D_block
    velocity = generator @ Q
    size = np.linalg.norm(generator)
    slope = np.vdot(gradient, velocity @ R)
    if not slope > 0:
        return 0.0, angle

    trial_angle = min(2 * angle, LARGEST_ANGLE)
    for _ in range(MOST_HALVINGS):
        tau = trial_angle / size
        # Y(tau) - Q, for the curve Y(tau) = (I + tau/2 A D)^-1 (I - tau/2 A D) Q.
        move = -tau * np.linalg.solve(np.eye(len(rows)) + tau / 2 * generator, velocity) @ R
        trace_change = np.vdot(move, smooth_gradient + M_block @ move)
        penalty_change = weight @ (np.abs(offset + move[:, 0]) - np.abs(offset))
        change = trace_change + penalty_change
        if change <= -SUFFICIENT_DECREASE * tau * slope:
            V[rows] += move
            return float(change), trial_angle
        trial_angle /= 2
    return 0.0, angle


def _independent_columns(U: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    triangle, order = linalg.qr(U, mode="r", pivoting=True, check_finite=False)
    rank = np.sum(np.abs(triangle.diagonal()) > RANK_TOLERANCE * abs(triangle[0, 0]))
    if rank == U.shape[1]:
        return U, np.eye(rank)
    Q = U[:, order[:rank]]
    return Q, np.linalg.lstsq(Q, U)[0]
