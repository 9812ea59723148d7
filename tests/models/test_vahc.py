"""The sparse solver against a plain dense transcription of its objective."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from support import MODALITIES, incomplete_cohort
from viewalign.core.views import find_views
from viewalign.models.layout import Layout
from viewalign.models.vahl.hypergraph.builders import SparseHyperedges
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.models.vahl.vahc.solver import batches, best_view_weights, solve_vahc
from viewalign.models.vahl.vahc.stack import ViewStack

SETTINGS = list(product([0, 1e-3, 1, 1e4], [0, 1e-3, 10, 1e4]))


class Problem:
    def __init__(self):
        X, labels = incomplete_cohort(40)
        layout = Layout.resolve(MODALITIES, 12)
        views = find_views(layout.has(X), 5)
        builder = SparseHyperedges((1e-3, 1e-2, 1.0), 1e-3)
        self.members = list(views.values())
        self.graphs = [builder.build(X[np.ix_(rows, layout.columns(view))]) for view, rows in views.items()]
        self.stack = ViewStack.of(self.graphs, self.members, 40)
        self.y = np.where(np.arange(40) < 30, 2.0 * labels - 1, 0)

    def dense_objective(self, f, edge_weights, a, mu, lam):
        """Every copy of a hyperedge is a column of its own here."""
        F = np.full((len(self.members), 40), np.nan)
        F[self.stack.vertex_view, self.stack.vertex_subject] = f
        total = mu * np.nansum((F[:, None] - F[None]) ** 2)
        for m, (graph, rows) in enumerate(zip(self.graphs, self.members, strict=True)):
            H, w = np.repeat(graph.incidence.toarray(), graph.copies, axis=1), np.repeat(edge_weights[m], graph.copies)
            Dv = np.diag((H @ w) ** -0.5)
            L = np.eye(len(rows)) - Dv @ H @ np.diag(w / H.sum(axis=0)) @ H.T @ Dv
            total += np.sum((F[m, rows] - self.y[rows]) ** 2) + a[m] ** 2 * F[m, rows] @ L @ F[m, rows] + lam * w @ w
        return total

    def objective_of(self, solution, mu, lam, **changed):
        found = {"f": solution.vertex_scores, "edge_weights": solution.edge_weights, "a": solution.view_weights}
        return self.dense_objective(**found | changed, mu=mu, lam=lam)

    def solve(self, settings, max_iter=200, tol=1e-6, stack=None):
        mu, lam = np.array(settings, dtype=float).T
        found = {}
        for batch in batches(mu, lam):
            y = np.tile(self.y[:, None], len(batch))
            found |= zip(batch, solve_vahc(stack or self.stack, y, mu[batch], lam[batch], max_iter, tol), strict=True)
        return [found[number] for number in range(len(mu))]


@pytest.fixture(scope="module")
def problem():
    return Problem()


@pytest.fixture(scope="module")
def solutions(problem):
    return problem.solve(SETTINGS)


def numerical_gradient(function, x, step):
    return np.array([function(x + bump) - function(x - bump) for bump in step * np.eye(len(x))]) / (2 * step)


def test_the_reported_objective_is_the_dense_one_and_never_rises(problem, solutions):
    for (mu, lam), solution in zip(SETTINGS, solutions, strict=True):
        expected = problem.objective_of(solution, mu, lam)
        np.testing.assert_allclose(solution.history[-1], expected, rtol=1e-10)
        assert np.all(np.diff(solution.history) <= 1e-12 * expected)
        np.testing.assert_allclose(solution.view_weights.sum(), 1)
        for graph, weights in zip(problem.graphs, solution.edge_weights, strict=True):
            assert weights.min() >= 0
            assert (graph.incidence @ weights).min() > 0
            np.testing.assert_allclose(weights @ graph.copies, 1)


def test_every_setting_converges_near_where_a_far_longer_run_ends(problem, solutions):
    for solution, longer in zip(solutions, problem.solve(SETTINGS, tol=1e-10), strict=True):
        assert solution.converged
        assert solution.history[-2] - solution.history[-1] <= 1e-6 * solution.history[-1]
        np.testing.assert_allclose(solution.history[-1], longer.history[-1], rtol=1e-3)


def test_running_out_of_rounds_is_not_convergence(problem):
    (solution,) = problem.solve([(1, 1)], max_iter=2)
    assert (len(solution.history), solution.converged) == (2, False)


@pytest.mark.parametrize("mu", [0, 0.3, 1e4])
def test_the_scores_and_view_weights_make_the_dense_objective_stationary(problem, mu):
    (solution,) = problem.solve([(mu, 100)], tol=1e-14)
    slopes = numerical_gradient(lambda f: problem.objective_of(solution, mu, 100, f=f), solution.vertex_scores, 1e-2)
    assert np.abs(slopes).max() < 1e-6
    # At the minimum over the simplex, every view weight has the same partial derivative.
    slopes = numerical_gradient(lambda a: problem.objective_of(solution, mu, 100, a=a), solution.view_weights, 1e-3)
    np.testing.assert_allclose(slopes, slopes.mean(), rtol=1e-6)


@pytest.mark.parametrize(("lam", "from_uniform"), [(0.1, False), (10, False), (1000, True)])
def test_a_general_solver_finds_no_better_hyperedge_weights(problem, lam, from_uniform):
    """With a small lam there are many local minima, so it starts from ours, where it may revive what we dropped."""
    (solution,) = problem.solve([(1, lam)])
    scores = np.split(solution.vertex_scores, problem.stack.vertex_starts[1:-1])
    for graph, f, a, ours in zip(problem.graphs, scores, solution.view_weights, solution.edge_weights, strict=True):
        H, copies = graph.incidence.toarray(), graph.copies

        def cost(w, H=H, copies=copies, f=f, a=a):
            """Of each row of `w`, once it is scaled onto the simplex."""
            w = w / (w @ copies)[..., None]
            pooled = f / np.sqrt(w * copies @ H.T) @ H
            return a**2 * (f @ f - (w * pooled**2) @ (copies / H.sum(axis=0))) + lam * w**2 @ copies

        def slopes(w, cost=cost):
            return cost(w + 1e-60j * np.eye(len(w))).imag / 1e-60  # a complex step has no cancellation

        start = np.ones(len(ours)) if from_uniform else ours / ours.mean()
        best = minimize(cost, start, jac=slopes, bounds=[(1e-40, None)] * len(ours), options={"gtol": 1e-9})
        assert cost(ours) - best.fun < 1e-4 * solution.history[-1]
    assert from_uniform or not np.concatenate(solution.edge_weights).all()


def test_fusion_is_the_weighted_mean_over_a_subjects_views(problem):
    (solution,) = problem.solve([(0.01, 10)])
    for subject in range(40):
        own = problem.stack.vertex_subject == subject
        weights = solution.view_weights[problem.stack.vertex_view[own]]
        np.testing.assert_allclose(solution.scores[subject], np.average(solution.vertex_scores[own], weights=weights))


def test_problems_in_a_batch_do_not_affect_each_other(problem, solutions):
    for setting, together in zip(SETTINGS, solutions, strict=True):
        np.testing.assert_array_equal(problem.solve([setting])[0].scores, together.scores)


def test_the_order_of_vertices_and_hyperedges_plays_no_part(problem, solutions):
    graphs = [Hypergraph(graph.incidence[::-1, ::-1], graph.copies[::-1]) for graph in problem.graphs]
    backwards = ViewStack.of(graphs[::-1], [rows[::-1] for rows in problem.members[::-1]], 40)
    for solution, other in zip(solutions, problem.solve(SETTINGS, stack=backwards), strict=True):
        np.testing.assert_allclose(other.scores, solution.scores, atol=1e-8)


def test_without_labels_every_score_is_zero(problem):
    for solution in solve_vahc(problem.stack, np.zeros((40, 2)), np.ones(2), np.array([0.0, 1.0]), 200, 1e-6):
        assert solution.converged
        assert not solution.scores.any()


def test_a_view_without_energy_keeps_its_weight():
    weights = best_view_weights(np.full((3, 1), 1 / 3), np.array([[0.0], [1.0], [3.0]]))
    np.testing.assert_allclose(weights.ravel(), [1 / 3, 1 / 2, 1 / 6])
