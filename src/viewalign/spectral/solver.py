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

SWEEPS_BEFORE_FINISH = 3
SWEEPS_ALONE = 20_000  # the most that the descent gets when no finish follows
STALLED = 1e-11  # a sweep that lowers the objective by no more than this share ends the descent


@dataclass(frozen=True)
class RGEPResult:
    """What `solve_rgep` found.

    Attributes
    ----------
    V : ndarray of shape (n, p)
        The best iterate. It satisfies V' D V = I.
    objective : float
        The objective at `V`.
    history : ndarray of shape (n_steps + 1,)
        The lowest objective so far, at the start and after each step. It never rises.
    stopped : {"converged", "stalled", "iteration limit"}
        Why the solver stopped. "stalled" means that the descent, with `finish=False`, could go no further; it may
        be at a kink of the l1 term and not at a minimum.
    """

    V: np.ndarray
    objective: float
    history: np.ndarray
    stopped: str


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
    """Solve the regularised generalised eigenvalue problem, over n x p matrices V::

        minimise tr(V' M V) + lam ||V[subset, 0] - alpha||_1   subject to   V' D V = I

    M, D and alpha are used as given. With lam > 0 the problem is not convex, and the result is a local minimum.

    Parameters
    ----------
    M : array-like of shape (n, n)
        A symmetric matrix.
    D : array-like of shape (n, n)
        A symmetric, positive definite matrix.
    p : int
        The number of columns of V, from 1 to n.
    alpha : array-like of shape (n_subset,) or None, default=None
        What V's first column is pulled towards, for each row in `subset`. It is needed if `lam` is above 0.
    subset : array-like of int or None, default=None
        The distinct row indices that `alpha` is for. None is all rows.
    lam : float, default=0.0
        The weight of the l1 term. With 0, this is the ordinary generalised eigenvalue problem.
    seed : int, default=0
        Decides the blocks of rows that the descent visits, and a random start.
    start : {"eigen", "random"}, default="eigen"
        Where block coordinate descent starts: at the optimum without the l1 term, or at a random feasible V.
    finish : bool, default=True
        Whether the method of multipliers takes over after a few sweeps, to get past the l1 term's kinks.
    callback : callable or None, default=None
        Called with a copy of every iterate, including the start.

    Returns
    -------
    result : RGEPResult
        V, its objective, the objective's history, and why the solver stopped.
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
    """As `solve_rgep`, for a checked `problem`. Problems that share a pencil share its decomposition."""
    n = len(problem.pencil.M)
    if not (isinstance(p, int | np.integer) and 1 <= p <= n):
        raise ValueError(f"p must be a whole number from 1 to the number of rows, {n}, not {p!r}.")
    rng = np.random.default_rng(seed)
    if start == "random":
        orthonormal, _ = np.linalg.qr(rng.normal(size=(n, p)))
        V = linalg.solve_triangular(problem.pencil.cholesky.T, orthonormal)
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

    stopped = "iteration limit"
    most_sweeps = SWEEPS_BEFORE_FINISH if finish else SWEEPS_ALONE
    sweeps = 0
    before = history[0]
    for change, swept in block_descent(problem, V, rng):
        record(V, history[-1] + change)
        if swept:
            sweeps += 1
            if before - history[-1] <= STALLED * abs(before):
                stopped = "stalled" if problem.lam else "converged"
                break
            if sweeps == most_sweeps:
                break
            before = history[-1]
    if finish:
        stopped = "iteration limit"
        for candidate, converged in multiplier_rounds(problem, V):
            objective = problem.objective(candidate)
            if objective < history[-1]:  # a round can raise the objective, so the best V is kept
                V = candidate
            record(candidate, min(objective, history[-1]))
            if converged:
                stopped = "converged"
                break
    return RGEPResult(V, problem.objective(V), np.array(history), stopped)


def _eigen_start(problem: Problem, p: int) -> np.ndarray:
    """The unregularised optimum. The trace allows any rotation of it, so the first column turns to face alpha."""
    _, vectors = problem.pencil.eigen
    V = vectors[:, :p].copy()
    facing = V[problem.subset].T @ problem.alpha
    if not problem.lam or not facing.any():
        return V
    rotation, triangle = np.linalg.qr(facing[:, None], mode="complete")
    return V @ rotation * np.sign(triangle[0, 0])
