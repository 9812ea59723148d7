"""Sparse codes of the simulated 807 x 90 MRI table, beside SPAMS and cvxpy with Clarabel, on one thread.

cvxpy solves a sample of the subjects, and its time is scaled up to all of them.
"""

import time

import cvxpy as cp
import numpy as np
import spams
from threadpoolctl import threadpool_limits

from viewalign import sparse_codes
from viewalign.core.defaults import BETAS
from viewalign.models.vahl.hypergraph.builders import standardise
from viewalign.simulate.adni1 import simulate_adni1

SAMPLE = 10


def clarabel(X, n, beta):
    """The optimum, and the seconds spent inside the solver."""
    s = cp.Variable(len(X) - 1)
    cost = cp.norm(X[n] - np.delete(X, n, axis=0).T @ s) + beta * cp.norm1(s)
    problem = cp.Problem(cp.Minimize(cost), [cp.sum(s) == 1])
    return problem.solve(solver=cp.CLARABEL, max_threads=1), problem.solver_stats.solve_time


def spams_paths(X):
    """Seconds for one whole lasso path a subject, on one shared dictionary of N - 1 other rows.

    No subject may be in its own dictionary, so the signals are the rows of a second cohort drawn alike.
    """
    atoms, signals = np.asfortranarray(X[1 : len(X) // 2].T), np.asfortranarray(X[len(X) // 2 :].T)
    start = time.process_time()
    spams.lasso(signals, atoms, lambda1=1e-9, mode=2, numThreads=1)
    return time.process_time() - start


def main():
    X = standardise(simulate_adni1().modalities["MRI"].to_numpy())
    sparse_codes(X[:20], BETAS)  # compiles
    start = time.process_time()
    codes = sparse_codes(X, BETAS, n_jobs=1)
    ours = time.process_time() - start

    start, excess, inside = time.process_time(), [], 0.0
    for n in range(SAMPLE):
        for beta, code in zip(BETAS, codes, strict=True):
            optimum, seconds = clarabel(X, n, beta)
            s = code[n].toarray().ravel()
            excess.append((np.linalg.norm(X[n] - s @ X) + beta * np.abs(s).sum()) / optimum - 1)
            inside += seconds * len(X) / SAMPLE
    theirs = (time.process_time() - start) * len(X) / SAMPLE

    print(f"viewalign            {ours:8.2f} s")
    lasso = spams_paths(standardise(simulate_adni1(fraction=2).modalities["MRI"].to_numpy()))
    print(f"SPAMS, lasso paths   {lasso:8.2f} s  {lasso / ours:.2f} times as long")
    print(f"cvxpy with Clarabel  {theirs:8.0f} s  {theirs / ours:.0f} times as long")
    print(f"  in Clarabel alone  {inside:8.0f} s  {inside / ours:.0f} times as long")
    print(f"largest relative excess over Clarabel's objective: {max(excess):.1e}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
