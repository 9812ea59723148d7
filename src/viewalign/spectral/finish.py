"""Past the kinks of the l1 term, where subgradient steps stall: the method of multipliers.

The work is done in the pencil's eigenbasis, V = B W, where the constraint is W' W = I and M is
diagonal. Each round minimises a smooth envelope of the objective over the Cayley transforms of the
current W, so here too every iterate is feasible, and nothing is projected.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import minimize

from viewalign.spectral.problem import Problem

MOST_ROUNDS = 200
STEPS_PER_ROUND = 25
STIFFENING = 1.5  # the factor by which the quadratic penalty grows when the multiplier lags behind
TOLERANCE = 1e-7
FLOOR = 1e-6  # a small share, added to keep the scale and the curvatures away from 0


def multiplier_rounds(problem: Problem, V: np.ndarray) -> Iterator[tuple[np.ndarray, bool]]:
    """Starting from the feasible `V`, yields a new V after each round, and whether it has converged."""
    values, basis = problem.pencil.eigen
    gaps = values - values[0]  # under W' W = I, this shift changes the objective only by a constant
    rows = basis[problem.subset]
    lam = problem.lam
    W = basis.T @ (problem.pencil.D @ V)
    reach = np.sum(rows**2, axis=0)
    multiplier = np.zeros(len(rows))
    offset = rows @ W[:, 0] - problem.alpha
    stiffness = lam / (np.sqrt(np.mean(rows**2)) + np.abs(offset).mean()) if lam else 1.0
    # The objective's rough size, which makes the tolerances relative.
    scale = np.abs(values[: W.shape[1]]).sum() + lam * np.abs(offset).sum() + FLOOR * gaps[-1]
    if scale == 0:
        scale = 1.0

    def envelope(W: np.ndarray) -> tuple[float, np.ndarray]:
        shifted = rows @ W[:, 0] - problem.alpha + multiplier / stiffness
        pull = np.clip(stiffness * shifted, -lam, lam)
        gradient = 2 * gaps[:, None] * W
        value = np.vdot(W, gradient) / 2 + pull @ (shifted - pull / (2 * stiffness))
        gradient[:, 0] += rows.T @ pull
        return value / scale, gradient / scale

    previous = np.inf
    for _ in range(MOST_ROUNDS):
        # The envelope's curvature along each entry, roughly; it makes L-BFGS indifferent to D's conditioning.
        next_gap = gaps[min(W.shape[1], len(gaps) - 1)]
        curvature = np.tile(2 * gaps[:, None] + next_gap + FLOOR * scale, W.shape[1])
        if lam:
            curvature[:, 0] += stiffness * reach * np.mean(np.abs(multiplier) < lam)
        W = _minimise_on_chart(envelope, W, np.sqrt(scale / curvature))
        offset = rows @ W[:, 0] - problem.alpha
        multiplier = np.clip(multiplier + stiffness * offset, -lam, lam)
        penalty = lam * np.abs(offset).sum()
        objective = gaps @ np.sum(W**2, axis=1) + penalty
        slack = penalty - multiplier @ offset  # 0 when the multiplier is a subgradient
        converged = max(abs(previous - objective), slack) <= TOLERANCE * scale
        yield basis @ W, converged
        if slack > max(abs(previous - objective), TOLERANCE * scale) / 10:
            stiffness *= STIFFENING
        previous = objective


def _minimise_on_chart(
    function: Callable[[np.ndarray], tuple[float, np.ndarray]], W: np.ndarray, units: np.ndarray
) -> np.ndarray:
    """L-BFGS over X, for the point (I - A/2)^-1 (I + A/2) W with the skew matrix A = X W' - W X'.

    `function` gives a point's value and gradient. The search measures each entry of X in its own `units`.
    """
    identity = np.eye(2 * W.shape[1])

    def chart(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        X = x.reshape(W.shape) * units
        left, right = np.hstack([X, W]), np.hstack([W, -X])  # A = left right', so Woodbury applies
        core = np.linalg.inv(identity - right.T @ left / 2)
        return W + left @ (core @ (right.T @ W)), left, right, core

    def pulled_back(x: np.ndarray) -> tuple[float, np.ndarray]:
        point, left, right, core = chart(x)
        value, gradient = function(point)
        Z = gradient + right @ (core.T @ (left.T @ gradient)) / 2
        middle = (point + W) / 2
        return value, ((Z @ (middle.T @ W) - middle @ (Z.T @ W)) * units).ravel()

    options = {"maxiter": STEPS_PER_ROUND, "ftol": TOLERANCE / 1000, "gtol": 0, "maxcor": 6}
    best = minimize(pulled_back, np.zeros(W.size), jac=True, method="L-BFGS-B", options=options)
    point, *_ = chart(best.x)
    return point
