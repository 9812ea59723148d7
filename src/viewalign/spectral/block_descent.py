"""Stochastic block coordinate descent along Cayley curves. Every iterate satisfies V' D V = I."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from viewalign.spectral.problem import Problem

BLOCK_SIZE = 32
SUFFICIENT_DECREASE = 0.25
MOST_HALVINGS = 30
RANK_TOLERANCE = 1e-12


def block_descent(problem: Problem, V: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[float, bool]]:
    """Improves V in place, without end. After each step, yields its change to the objective.

    Also yields whether that step ended a sweep, which visits each row once.
    """
    n = len(V)
    weight, target = np.zeros((2, n))
    weight[problem.subset], target[problem.subset] = problem.lam, problem.alpha
    angle = 0.1
    while True:
        blocks = np.array_split(rng.permutation(n), -(-n // BLOCK_SIZE))
        for rows in blocks:
            change, angle = _step(problem, V, rows, weight[rows], target[rows], angle)
            yield change, rows is blocks[-1]


def _step(
    problem: Problem, V: np.ndarray, rows: np.ndarray, weight: np.ndarray, target: np.ndarray, angle: float
) -> tuple[float, float]:
    """With the other rows fixed, the constraint keeps U' D_II U fixed, for U = V_I + D_II^-1 D_I,rest V_rest."""
    M_rows, D_rows = problem.pencil.M[rows], problem.pencil.D[rows]
    M_block, D_block = M_rows[:, rows], D_rows[:, rows]
    U = np.linalg.solve(D_block, D_rows @ V)
    smooth_gradient, offset = 2 * M_rows @ V, V[rows, 0] - target
    gradient = smooth_gradient.copy()
    gradient[:, 0] += weight * np.sign(offset)

    # The singularity correction: U = Q R with independent columns Q, so only Q moves, with gradient G R'.
    Q, R = _independent_columns(U)
    half = gradient @ R.T @ (D_block @ Q).T
    generator = (half - half.T) @ D_block
    velocity, size = generator @ Q, np.linalg.norm(generator)
    slope = np.vdot(gradient, velocity @ R)
    if not slope > 0:
        return 0.0, angle

    trial_angle = min(2 * angle, 1e3)
    for _ in range(MOST_HALVINGS):
        tau = trial_angle / size
        # Y(tau) - Q, for the curve Y(tau) = (I + tau/2 A D)^-1 (I - tau/2 A D) Q.
        move = -tau * np.linalg.solve(np.eye(len(rows)) + tau / 2 * generator, velocity) @ R
        change = np.vdot(move, smooth_gradient + M_block @ move) + weight @ (
            np.abs(offset + move[:, 0]) - np.abs(offset)
        )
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
