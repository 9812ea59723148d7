"""VAHC over the 8 x 8 grid and ten folds of 807 simulated subjects, in CPU time on one thread.

It is set beside the first release's 20 rounds, a far longer run of its own, and an independent dense solver.
Where there are two cores, it and the sparse codes are then timed on two threads.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import linalg, optimize
from sklearn.metrics import roc_auc_score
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
from viewalign.models.vahl.vahc.solver import batches, solve_vahc
from viewalign.models.vahl.vahc.stack import ViewStack

ROOT, RELEASE = Path(__file__).parents[1], "0302f9d"
DENSE_POINTS = [{"mu": 1.0, "lam": lam} for lam in (1.0, 100.0, 10000.0)]
# The release's solver on the same hypergraphs and problems, batched as its estimator batched them.
RELEASE_FITS = """
import pickle, time
from pathlib import Path
from threadpoolctl import threadpool_limits
from viewalign.hypergraph.incidence import Hypergraph
from viewalign.models.vahc.solver import solve_vahc
from viewalign.models.vahc.stack import ViewStack
graphs, members, y, mu, lam = pickle.loads(Path("problems").read_bytes())
stack = ViewStack([Hypergraph(*graph) for graph in graphs], members, len(y))
solve_vahc(stack, y[:, :2], mu[:2], lam[:2], 1, 1e-6)  # compiles
with threadpool_limits(1):
    start, parts = time.process_time(), [slice(at, at + 32) for at in range(0, len(mu), 32)]
    found = [each for part in parts for each in solve_vahc(stack, y[:, part], mu[part], lam[part], 20, 1e-6)]
    seconds = time.process_time() - start
Path("found").write_bytes(pickle.dumps(([(each.scores, each.history, each.converged) for each in found], seconds)))
"""


def release_fits(graphs, members, y, mu, lam):
    """Each problem's scores, history and convergence, and the seconds for all."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.run(["git", "archive", RELEASE, "src"], cwd=ROOT, capture_output=True, check=True)
        subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
        plain = [(graph.incidence, graph.copies) for graph in graphs]
        (folder / "problems").write_bytes(pickle.dumps((plain, members, y, mu, lam)))
        environment = os.environ | {"PYTHONPATH": str(folder / "src")}
        subprocess.run([sys.executable, "-P", "-c", RELEASE_FITS], cwd=folder, env=environment, check=True)
        return pickle.loads((folder / "found").read_bytes())


def our_fits(stack, y, mu, lam, max_iter, tol):
    found = {}
    for batch in batches(mu, lam):
        found |= zip(batch, solve_vahc(stack, y[:, batch], mu[batch], lam[batch], max_iter, tol), strict=True)
    return [found[number] for number in range(len(mu))]


def dense_weights(H, copies, f, share, lam, w):
    """One view's weights after a run of L-BFGS-B from `w`, and their energy. A weight is that of one copy."""
    size = H.sum(axis=0)
    unit = 1 / np.max(H * copies / (H @ (copies * w))[:, None], axis=0)  # the weight that doubles a member's degree

    def energy_and_slopes(w):
        degree = H @ (copies * w)
        pooled = f / np.sqrt(degree) @ H
        through_degrees = (f * degree**-1.5 * (H @ (copies * w * pooled / size))) @ H
        return f @ f - copies * w / size @ pooled**2, copies * (through_degrees - pooled**2 / size)

    def cost(x):
        total = copies @ (unit * x)
        w = unit * x / total
        energy, slopes = energy_and_slopes(w)
        slopes = share**2 * slopes + 2 * lam * copies * w
        return share**2 * energy + lam * copies @ w**2, unit * (slopes - copies * (slopes @ w)) / total

    bounds = optimize.Bounds(np.maximum(w / unit / 1000, 1e-12))  # no degree may vanish within one run
    options = {"maxiter": 30, "ftol": 1e-12, "gtol": 0}
    w = unit * optimize.minimize(cost, w / unit, jac=True, bounds=bounds, options=options).x
    w /= copies @ w
    return w, energy_and_slopes(w)[0]


def dense_fit(graphs, members, y, mu, lam, start=None, rounds=40):
    """The scores and objective from dense matrices: Cholesky for the scores, and L-BFGS-B for the weights."""
    subject, sizes = np.concatenate(members), [len(rows) for rows in members]
    same = (subject[:, None] == subject).astype(float)
    alignment = 2 * mu * (np.diag(same.sum(axis=1)) - same)
    parts = np.split(np.arange(len(subject)), np.cumsum(sizes)[:-1])
    H, copies = [graph.incidence.toarray() for graph in graphs], [graph.copies for graph in graphs]
    w = list(start.edge_weights) if start else [np.full(len(k), 1 / k.sum()) for k in copies]
    a, energy = start.view_weights if start else np.full(len(H), 1 / len(H)), np.zeros(len(H))
    objective = np.inf
    for _ in range(rounds):
        system = np.eye(len(subject)) + alignment
        for h, k, weights, share, part in zip(H, copies, w, a, parts, strict=True):
            scaled = h * np.sqrt(k * weights / h.sum(axis=0)) / np.sqrt(h @ (k * weights))[:, None]
            system[np.ix_(part, part)] += share**2 * (np.eye(len(h)) - scaled @ scaled.T)
        f = linalg.cho_solve(linalg.cho_factor(system), y[subject])
        for m, part in enumerate(parts):
            w[m], energy[m] = dense_weights(H[m], copies[m], f[part], a[m], lam, w[m])
        a = 1 / energy / np.sum(1 / energy)
        penalty = lam * sum(k @ weights**2 for k, weights in zip(copies, w, strict=True))
        before, objective = objective, np.sum((f - y[subject]) ** 2) + f @ alignment @ f + a**2 @ energy + penalty
        if before - objective <= 1e-6 * objective:
            break
    weights = np.repeat(a, sizes)
    return np.bincount(subject, weights * f) / np.bincount(subject, weights), objective


def timed(work, clock=time.process_time):
    start = clock()
    return work(), clock() - start


def show_excess(what, objective, lower):
    excess = np.asarray(objective) / lower - 1
    print(f"objective of {what}: median {np.median(excess):+.3%}, from {excess.min():+.3%} to {excess.max():+.3%}")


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
    cached, codes_one = timed(lambda: build(1), time.perf_counter)
    graphs, members = list(cached.values()), list(views.values())
    folds, grid = draw_folds(y, 10, [0]), list(ParameterGrid(METHODS["vahl"].default_grid(3)))
    trials = [
        Trial(np.flatnonzero(folds != fold), TwoClasses(y[folds != fold]), np.flatnonzero(folds == fold), grid)
        for fold in range(1, 11)
    ]
    labels = np.column_stack([centred_labels(len(y), t.training, t.target.values) for t in trials for _ in grid])
    mu, lam = (np.tile([point[name] for point in grid], len(trials)) for name in ("mu", "lam"))
    stack = ViewStack.of(graphs, members, len(y))

    ours, seconds = timed(lambda: our_fits(stack, labels, mu, lam, method.max_iter, method.tol))
    now = [(each.scores, each.history, each.converged) for each in ours]
    then, seconds_then = release_fits(graphs, members, labels, mu, lam)
    for name, fits, spent in ((RELEASE, then, seconds_then), ("now", now, seconds)):
        scores, histories, converged = zip(*fits, strict=True)
        held_out = [trial.scored for trial in trials for _ in grid]
        auc = np.array([roc_auc_score(y[rows], each[rows]) for rows, each in zip(held_out, scores, strict=True)])
        print(
            f"{name:8} {1000 * spent / len(fits):5.1f} ms a fit, {np.mean(converged):.0%} of {len(fits)} converged, "
            f"{max(map(len, histories))} rounds at most"
        )
        print("  held-out AUC by lam: " + ", ".join(f"{at:g}: {auc[lam == at].mean():.3f}" for at in np.unique(lam)))
    print(f"time, over that of {RELEASE}: {seconds / seconds_then:.2f}")

    first = slice(len(grid))  # the first fold
    longer = [each.history[-1] for each in our_fits(stack, labels[:, first], mu[first], lam[first], 300, 1e-9)]
    show_excess(f"{RELEASE}, over a run to tol=1e-9", [history[-1] for _, history, _ in then[first]], longer)
    show_excess("now, over a run to tol=1e-9", [history[-1] for _, history, _ in now[first]], longer)

    rows = trials[0].scored
    for point in DENSE_POINTS:
        found = ours[grid.index(point)]
        for origin, start in (("uniform weights", None), ("our solution", found)):
            (scores, objective), spent = timed(lambda: dense_fit(graphs, members, labels[:, 0], **point, start=start))  # noqa: B023
            print(
                f"lam {point['lam']:g}, dense from {origin} in {spent:.0f} s: our objective is "
                f"{found.history[-1] / objective - 1:+.4%} over its; held-out scores correlate "
                f"{np.corrcoef(scores[rows], found.scores[rows])[0, 1]:.5f}, and differ by at most "
                f"{np.abs(scores - found.scores)[rows].max() / np.abs(scores[rows]).max():.1e} of the largest"
            )

    if len(os.sched_getaffinity(0)) > 1:
        one, two = (
            timed(lambda n=n: method.configured(n_jobs=n).run_trials(X, trials, cached), time.perf_counter)[1]
            for n in (1, 2)
        )
        codes_two = timed(lambda: build(2), time.perf_counter)[1]
        print(f"two threads against one: VAHC {one / two:.2f}, hypergraphs {codes_one / codes_two:.2f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
