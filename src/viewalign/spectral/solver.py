"""Solving the regularised generalised eigenvalue problem."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from viewalign.spectral.block_descent import block_descent
from viewalign.spectral.finish import multiplier_rounds
from viewalign.spectral.problem import Pencil, Problem

SWEEPS_BEFORE_FINISH, SWEEPS_ALONE = 3, 20_000
STALLED = 1e-11


@dataclass(frozen=True)
class RGEPResult:
    V: np.ndarray
    objective: float
    history: np.ndarray  # the objective at the start, and after each step; it never rises
    stopped: str  # "converged", "stalled" (the descent alone, at a kink) or "iteration limit"


def solve_rgep(
    M: ArrayLike,
    D: ArrayLike,
    p: int,
    alpha: ArrayLike | None = None,
    subset: ArrayLike | None = None,
    lam: float = 0.0,
    seed: int = 0,
    *,
    start: Literal["eigen", "random"] = "eigen",
    finish: bool = True,
    callback: Callable[[np.ndarray], object] | None = None,
) -> RGEPResult:
    """Minimise tr(V' M V) + lam ||V[subset, 0] - alpha||_1 over N x p matrices V with V' D V = I.

    M, D and alpha are used as given. `subset` holds row indices; by default, all. Block coordinate
    descent runs from `start`, and then, if `finish`, the method of multipliers takes it past the l1
    term's kinks. `callback` sees every iterate. With lam > 0 the problem is not convex, and the result
    is a local minimum.
    """
    return solve(Problem.checked(Pencil(M, D), alpha, subset, lam), p, seed, start, finish, callback)


def solve(
    problem: Problem,
    p: int,
    seed: int,
    start: str = "eigen",
    finish: bool = True,
    callback: Callable[[np.ndarray], object] | None = None,
) -> RGEPResult:
    n = len(problem.pencil.M)
    if not (isinstance(p, int | np.integer) and 1 <= p <= n):
        raise ValueError(f"p must be a whole number from 1 to the number of rows, {n}, not {p!r}.")
    rng = np.random.default_rng(seed)
    if start == "random":
        V = linalg.solve_triangular(problem.pencil.cholesky.T, np.linalg.qr(rng.normal(size=(n, p)))[0])
    elif start == "eigen":
        V = _eigen_start(problem, p)
    else:
        raise ValueError(f"start must be 'eigen' or 'random', not {start!r}.")
    history: list[float] = []

    def record(V: np.ndarray, objective: float) -> None:
        history.append(objective)
        if callback:
            callback(V.copy())

    record(V, problem.objective(V))
    if start == "eigen" and not problem.lam:
        return RGEPResult(V, history[0], np.array(history), "converged")

    stopped, sweeps, before = "iteration limit", 0, history[0]
    for change, swept in block_descent(problem, V, rng):
        record(V, history[-1] + change)
        if swept:
            sweeps += 1
            if before - history[-1] <= STALLED * abs(before):
                stopped = "stalled" if problem.lam else "converged"
                break
            if sweeps == (SWEEPS_BEFORE_FINISH if finish else SWEEPS_ALONE):
                break
            before = history[-1]
    if finish:
        stopped = "iteration limit"
        for candidate, converged in multiplier_rounds(problem, V):
            objective = problem.objective(candidate)
            V = candidate if objective < history[-1] else V
            record(candidate, min(objective, history[-1]))
            if converged:
                stopped = "converged"
                break
    return RGEPResult(V, problem.objective(V), np.array(history), stopped)


def _eigen_start(problem: Problem, p: int) -> np.ndarray:
    """The unregularised optimum. The trace allows any rotation of it, so the first column turns to face alpha."""
    V = problem.pencil.eigen[1][:, :p].copy()
    facing = V[problem.subset].T @ problem.alpha
    if not problem.lam or not facing.any():
        return V
    rotation, triangle = np.linalg.qr(facing[:, None], mode="complete")
    return V @ rotation * np.sign(triangle[0, 0])
