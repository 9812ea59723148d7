"""solve_rgep beside pymanopt on a smoothed objective, on one thread, with the stage's own kind of input."""

import time

import numpy as np
import pymanopt
from scipy import linalg
from threadpoolctl import threadpool_limits

from viewalign import solve_rgep
from viewalign.preprocessing.scaling import Scaling
from viewalign.simulate.adni1 import simulate_adni1
from viewalign.simulate.connectomes import simulate_connectome_cohort
from viewalign.spectral.matrices import connectome_factor, dissimilarity, for_everyone, matched, principal_scores


def smoothed_pymanopt(M, D, p, alpha, subset, lam):
    """The true objective after conjugate gradients on sqrt(x^2 + e^2), for ever smaller e, from the eigenvectors."""
    unwhiten = linalg.inv(linalg.cholesky(D))
    A, rows = unwhiten.T @ M @ unwhiten, unwhiten[subset]
    manifold, W = pymanopt.manifolds.Stiefel(len(M), p), linalg.eigh(A, subset_by_index=[0, p - 1])[1]
    W[:, 0] *= np.sign(alpha @ rows @ W[:, 0])

    def objective(W, smoothing):
        return np.vdot(W, A @ W) + lam * np.hypot(rows @ W[:, 0] - alpha, smoothing).sum()

    def gradient(W, smoothing):
        offset, smooth = rows @ W[:, 0] - alpha, 2 * A @ W
        smooth[:, 0] += lam * rows.T @ (offset / np.hypot(offset, smoothing))
        return smooth

    numpy_function = pymanopt.function.numpy(manifold)
    for smoothing in np.abs(alpha).mean() * np.logspace(-1, -4, 4):
        problem = pymanopt.Problem(
            manifold,
            numpy_function(_bound(objective, smoothing)),
            euclidean_gradient=numpy_function(_bound(gradient, smoothing)),
        )
        W = pymanopt.optimizers.ConjugateGradient(verbosity=0).run(problem, initial_point=W).point
    return objective(W, 0)


def _bound(function, smoothing):
    return lambda W: function(W, smoothing)


def scores(table):
    return principal_scores(Scaling.fit(table.to_numpy()).filled(table.to_numpy()))


def inputs(n):
    """M, D, alpha and its subset, with r = 5 and a ridge of 0.1."""
    if n == 102:
        cohort, matrices = simulate_connectome_cohort()
        primary, factor = cohort.modalities["FA"], connectome_factor(matrices, 5, 0)
    else:
        cohort = simulate_adni1()
        primary, pet = cohort.modalities["MRI"], cohort.modalities["PET"]
        factor = for_everyone(scores(pet)[:, :5], primary.index.isin(pet.index))
    M, D = dissimilarity(scores(primary)), factor @ factor.T + 0.1 * np.eye(n)
    subset = np.flatnonzero(primary.index.isin(cohort.modalities["CSF"].index))
    return M, D, matched(scores(cohort.modalities["CSF"])[:, 0], solve_rgep(M, D, 1).V[subset, 0]), subset


def main():
    print("N    p   lam   objective / pymanopt's   time / pymanopt's")
    for n in (102, 807):
        M, D, alpha, subset = inputs(n)
        for p, strength in ((3, 0.1), (5, 1), (13, 1), (5, 10)):
            lam = strength * solve_rgep(M, D, p).objective / p / np.abs(alpha).sum()
            start = time.process_time()
            ours = solve_rgep(M, D, p, alpha, subset, lam)
            middle = time.process_time()
            theirs = smoothed_pymanopt(M, D, p, alpha, subset, lam)
            seconds = middle - start, time.process_time() - middle
            print(
                f"{n:<4} {p:<3} {strength:<5} {ours.objective / theirs:<24.6f} {seconds[0] / seconds[1]:.2f} "
                f"({seconds[0]:.2f} s, {seconds[1]:.2f} s; {ours.stopped})"
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
