"""VAHC over the 8 x 8 grid and ten inner folds of 807 simulated subjects, beside a dense transcription.

The two are timed on one thread. Then the batched solver and the sparse codes are timed on two.
"""

import time

import numpy as np
from scipy import linalg
from sklearn.model_selection import ParameterGrid
from threadpoolctl import threadpool_limits

from cohorts import simulated
from viewalign import VAHL
from viewalign.core.folds import draw_folds
from viewalign.core.target import TwoClasses
from viewalign.models.base import Trial
from viewalign.models.layout import Layout
from viewalign.models.registry import METHODS
from viewalign.models.vahl.estimator import centred_labels


def dense_fit(graphs, members, y, mu, lam, rounds=20):
    """Each round forms dense Laplacians, solves the joint system by Cholesky, and takes the same weight steps."""
    subject = np.concatenate(members)
    same = (subject[:, None] == subject).astype(float)
    fixed = np.eye(len(subject)) + 2 * mu * (np.diag(same.sum(axis=1)) - same)
    parts = np.split(np.arange(len(subject)), np.cumsum([len(rows) for rows in members])[:-1])
    H = [np.repeat(graph.incidence.toarray(), graph.copies, axis=1) for graph in graphs]
    w, a = [np.full(h.shape[1], 1 / h.shape[1]) for h in H], np.full(len(H), 1 / len(H))

    def energy(h, weights, f):
        return f @ f - weights / h.sum(axis=0) @ (f / np.sqrt(h @ weights) @ h) ** 2

    for _ in range(rounds):
        system = fixed.copy()
        for h, weights, share, part in zip(H, w, a, parts, strict=True):
            scaled = h * np.sqrt(weights / h.sum(axis=0)) / np.sqrt(h @ weights)[:, None]
            system[np.ix_(part, part)] += share**2 * (np.eye(len(h)) - scaled @ scaled.T)
        scores = linalg.cho_solve(linalg.cho_factor(system), y[subject])
        for m, (h, part) in enumerate(zip(H, parts, strict=True)):
            f, degree, size = scores[part], h @ w[m], h.sum(axis=0)
            pooled = f / np.sqrt(degree) @ h
            gradient = (
                a[m] ** 2 * ((f * degree**-1.5 * (h @ (w[m] * pooled / size))) @ h - pooled**2 / size) + 2 * lam * w[m]
            )
            gradient -= w[m] @ gradient
            before = a[m] ** 2 * energy(h, w[m], f) + lam * w[m] @ w[m]
            for step in 0.5 ** np.arange(8) / np.max(np.abs(gradient) + 2 * lam * w[m]):
                moved = w[m] * np.exp(-step * gradient)
                moved /= moved.sum()
                if a[m] ** 2 * energy(h, moved, f) + lam * moved @ moved <= before:
                    w[m] = moved
                    break
        a = 1 / np.array([energy(h, weights, scores[part]) for h, weights, part in zip(H, w, parts, strict=True)])
        a /= a.sum()
    weights = np.repeat(a, [len(part) for part in parts])
    return np.bincount(subject, weights * scores) / np.bincount(subject, weights)


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def main():
    X, y, modalities = simulated(("AD", "pMCI"), ("sMCI", "NC"))
    method, layout = VAHL(modalities), Layout.resolve(modalities, X.shape[1])
    views = method.hypergraph_views(layout.has(X))

    def build(threads):
        return {
            view: method.hypergraph_builder().build(X[np.ix_(rows, layout.columns(view))], threads)
            for view, rows in views.items()
        }

    VAHL(modalities).fit(X[:100], y[:100])  # compiles
    (cached, codes_one), (_, codes_two) = timed(lambda: build(1)), timed(lambda: build(2))
    folds, grid = draw_folds(y, 10, [0]), list(ParameterGrid(METHODS["vahl"].default_grid(3)))
    trials = [
        Trial(np.flatnonzero(folds != fold), TwoClasses(y[folds != fold]), np.flatnonzero(folds == fold), grid)
        for fold in range(1, 11)
    ]
    outcomes, one = timed(lambda: method.run_trials(X, trials, cached))
    _, two = timed(lambda: method.configured(n_jobs=2).run_trials(X, trials, cached))
    point = {"mu": 1.0, "lam": 1.0}
    labels = centred_labels(len(y), trials[0].training, trials[0].target.values)
    scores, dense = timed(lambda: dense_fit(cached.values(), list(views.values()), labels, **point))
    ours, fits = outcomes[0][grid.index(point)].scores, len(trials) * len(grid)
    print(
        f"a fit: dense {dense:.2f} s, batched {1000 * one / fits:.1f} ms, so {dense * fits / one:.0f} times the "
        "throughput"
    )
    print(
        "largest difference in a score, over the largest score: "
        f"{np.abs(scores[trials[0].scored] - ours).max() / np.abs(ours).max():.1e}"
    )
    print(f"two threads against one: VAHC {one / two:.2f}, hypergraphs {codes_one / codes_two:.2f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
