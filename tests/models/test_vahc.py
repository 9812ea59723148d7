"""The sparse solver against a plain dense transcription of its objective."""

from itertools import product

import numpy as np
import pytest

from support import MODALITIES, incomplete_cohort
from viewalign.core.views import find_views
from viewalign.models.layout import Layout
from viewalign.models.vahl.hypergraph.builders import SparseHyperedges
from viewalign.models.vahl.vahc.laplacian import Laplacian
from viewalign.models.vahl.vahc.solver import solve_vahc
from viewalign.models.vahl.vahc.stack import ViewStack
from viewalign.models.vahl.vahc.steps import update_edge_weights, update_scores, update_view_weights

SETTINGS = list(product([0, 1e-3, 1, 1e4], [1e-3, 10, 1e4]))


class Problem:
    def __init__(self):
        X, labels = incomplete_cohort(40)
        layout = Layout.resolve(MODALITIES, 12)
        views = find_views(layout.has(X), 5)
        builder = SparseHyperedges((1e-3, 1e-2, 1.0), 1e-3)
        self.members = list(views.values())
        self.graphs = [builder.build(X[np.ix_(rows, layout.columns(view))]) for view, rows in views.items()]
        self.stack = ViewStack(self.graphs, self.members, 40)
        self.y = np.where(np.arange(40) < 30, 2.0 * labels - 1, 0)
        self.targets = self.y[self.stack.vertex_subject, None]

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

    def per_copy(self, weights):
        return np.split((weights / self.stack.copies).ravel(), self.stack.edge_starts[1:])

    def random_state(self):
        rng = np.random.default_rng(0)
        weights = rng.uniform(0.5, 2, self.stack.copies.shape)
        weights /= self.stack.sum_edges_by_view(weights)[self.stack.edge_view]
        return rng.normal(size=self.targets.shape), weights, rng.dirichlet(np.ones(self.stack.n_views))[:, None]

    def solve(self, settings, max_iter=20):
        mu, lam = np.array(settings, dtype=float).T
        return solve_vahc(self.stack, np.tile(self.y[:, None], len(mu)), mu, lam, max_iter, 1e-6)


@pytest.fixture(scope="module")
def problem():
    return Problem()


def numerical_gradient(function, x, step):
    bumps = step * np.eye(x.size).reshape(-1, *x.shape)
    return np.array([function(x + bump) - function(x - bump) for bump in bumps]) / (2 * step)


@pytest.mark.parametrize("mu", [0, 0.3, 1e4])
def test_the_scores_make_the_dense_objective_stationary(problem, mu):
    start, weights, a = problem.random_state()
    f = update_scores(Laplacian(problem.stack, weights), a, problem.targets, np.array([mu]), start)
    gradient = numerical_gradient(
        lambda f: problem.dense_objective(f, problem.per_copy(weights), a.ravel(), mu, 1), f.ravel(), 1e-2
    )
    assert np.abs(gradient).max() < 1e-7 * (1 + mu) ** 0.5


def test_the_weights_gradient_is_the_numerical_one(problem):
    f, weights, _ = problem.random_state()
    ones = np.ones(problem.stack.n_views)
    expected = numerical_gradient(
        lambda w: problem.dense_objective(f.ravel(), problem.per_copy(w), ones, 0, 0), weights, 1e-6
    )
    _, gradient = Laplacian(problem.stack, weights).energy_and_gradient(f)
    np.testing.assert_allclose(gradient.ravel(), expected, atol=1e-5)


@pytest.mark.parametrize("lam", [0, 1, 1e4])
def test_each_weight_step_lowers_the_dense_objective(problem, lam):
    f, weights, a = problem.random_state()
    moved, energy = update_edge_weights(Laplacian(problem.stack, weights), f, a, np.array([lam]))
    best_a = update_view_weights(a, energy)

    def objective(weights, a):
        return problem.dense_objective(f.ravel(), problem.per_copy(weights), a.ravel(), 0, lam)

    assert objective(weights, a) > objective(moved.weights, a) > objective(moved.weights, best_a)
    # At the minimum over the simplex, every view weight has the same partial derivative.
    slopes = numerical_gradient(lambda a: objective(moved.weights, a), best_a, 1e-3)
    np.testing.assert_allclose(slopes, slopes.mean(), rtol=1e-6)


def test_the_reported_objective_is_the_dense_one_and_never_rises(problem):
    for (mu, lam), solution in zip(SETTINGS, problem.solve(SETTINGS), strict=True):
        expected = problem.dense_objective(
            solution.vertex_scores, solution.edge_weights, solution.view_weights, mu, lam
        )
        np.testing.assert_allclose(solution.history[-1], expected, rtol=1e-10)
        assert np.all(np.diff(solution.history) <= 1e-12 * expected)
        assert solution.converged or len(solution.history) == 20
        np.testing.assert_allclose(solution.view_weights.sum(), 1)
        for graph, weights in zip(problem.graphs, solution.edge_weights, strict=True):
            assert weights.min() > 0
            np.testing.assert_allclose(weights @ graph.copies, 1)


def test_fusion_is_the_weighted_mean_over_a_subjects_views(problem):
    (solution,) = problem.solve([(0.01, 10)])
    for subject in range(40):
        own = problem.stack.vertex_subject == subject
        weights = solution.view_weights[problem.stack.vertex_view[own]]
        np.testing.assert_allclose(solution.scores[subject], np.average(solution.vertex_scores[own], weights=weights))


def test_problems_in_a_batch_do_not_affect_each_other(problem):
    for setting, together in zip(SETTINGS, problem.solve(SETTINGS), strict=True):
        np.testing.assert_allclose(problem.solve([setting])[0].scores, together.scores, atol=1e-8)


def test_a_view_without_energy_keeps_its_weight():
    weights = update_view_weights(np.full((3, 1), 1 / 3), np.array([[0.0], [1.0], [3.0]]))
    np.testing.assert_allclose(weights.ravel(), [1 / 3, 1 / 2, 1 / 6])
