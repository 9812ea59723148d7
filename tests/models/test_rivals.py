"""Each rival against an independent solver or a known answer."""

import cvxpy as cp
import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from support import MODALITIES, incomplete_cohort
from viewalign import (
    IMSF,
    ISFS,
    MSC,
    Availability,
    Boosting,
    ElasticNetLogistic,
    KNNImputedSVM,
    MultiKernelSVM,
    SubsetEnsemble,
    ZeroImputedSVM,
)
from viewalign.models.layout import Layout
from viewalign.models.registry import simplex_grid
from viewalign.models.rivals.group_lasso import joint_fit, view_subtasks
from viewalign.models.rivals.imputers import LowRankImputer, RegularisedEMImputer
from viewalign.models.rivals.isfs import bilevel_fit
from viewalign.models.rivals.msc import complete
from viewalign.models.vahl.hypergraph.builders import NeighbourHyperedges

X, y = incomplete_cohort(90, share=0.4)
Z = np.nan_to_num((X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0))
SIGN, BALANCE = 2 * y - 1, len(y) / 2 / np.bincount(y)[y]
LAYOUT = Layout.resolve(MODALITIES, 12)
TASKS = list(view_subtasks(Z, y, LAYOUT.has(X), LAYOUT).values())


def minimum(cost, constraints=()):
    return cp.Problem(cp.Minimize(cost), list(constraints)).solve()


def test_the_linear_svm():
    w, b = cp.Variable(12), cp.Variable()
    minimum((cp.sum_squares(w) + b**2) / 2 + 0.1 * BALANCE @ cp.square(cp.pos(1 - cp.multiply(SIGN, Z @ w + b))))
    np.testing.assert_allclose(ZeroImputedSVM(C=0.1).fit(X, y).decision_function(X), Z @ w.value + b.value, atol=2e-3)


def test_the_elastic_net():
    w, b = cp.Variable(12), cp.Variable()
    minimum(cp.sum_squares(w) / 4 + cp.norm1(w) / 2 + 0.1 * BALANCE @ cp.logistic(-cp.multiply(SIGN, Z @ w + b)))
    np.testing.assert_allclose(
        ElasticNetLogistic(C=0.1).fit(X, y).decision_function(X), Z @ w.value + b.value, atol=0.02
    )


def test_the_multi_kernel_svm_solves_the_dual_for_its_kernel():
    rows = ~np.isnan(X).any(axis=1)
    scaled, sign = (X[rows] - X[rows].mean(axis=0)) / X[rows].std(axis=0), SIGN[rows]
    kernel = 1 + sum(
        weight * scaled[:, c] @ scaled[:, c].T / len(c)
        for weight, c in zip((0.2, 0.7, 0.1), MODALITIES.values(), strict=True)
    )
    cost = rows.sum() / 2 / np.bincount(y[rows])[y[rows]]
    a = cp.Variable(rows.sum(), nonneg=True)
    minimum(cp.quad_form(a, np.outer(sign, sign) * kernel + np.diag(0.5 / cost)) / 2 - cp.sum(a))
    fitted = MultiKernelSVM(MODALITIES, weights=(0.2, 0.7, 0.1)).fit(X, y)
    np.testing.assert_allclose(fitted.decision_function(X[rows]), kernel @ (a.value * sign), atol=2e-3)
    assert len(simplex_grid(3)) == 67 and np.allclose(np.sum(simplex_grid(5), axis=1), 1)


def test_nearest_neighbours_weigh_by_inverse_distance():
    fitted = KNNImputedSVM(k=2).fit([[0, 10], [4, 30], [50, 0], [60, 5]], [0, 1, 0, 1])
    np.testing.assert_allclose(
        fitted._filled(np.array([[1, np.nan]])), fitted.scaling_.apply(np.array([[1, 15]])), atol=1e-7
    )


def test_low_rank_imputation_recovers_a_low_rank_matrix():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(120, 2)) @ rng.normal(size=(2, 20))
    holed = np.where(rng.random(truth.shape) < 0.2, np.nan, truth)
    assert np.abs(LowRankImputer(2).fit(holed[:100]).transform(holed) - truth).mean() < 0.005


def test_em_finds_the_maximum_likelihood_regression_where_mean_filling_is_biased():
    rng = np.random.default_rng(0)
    pairs = rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 4000)
    seen = pairs[:, 0] < 0.8
    holed = np.where(seen[:, None] | [True, False], pairs, np.nan)
    expected = np.polyval(np.polyfit(*pairs[seen].T, 1), pairs[~seen, 0])  # the closed form for one gap
    np.testing.assert_allclose(RegularisedEMImputer().fit(holed).transform(holed)[~seen, 1], expected, rtol=0.02)


def test_em_stays_sound_with_more_features_than_subjects():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(60, 3)) @ rng.normal(size=(3, 100)) / 2 + 0.3 * rng.normal(size=(60, 100))
    holed = truth.copy()
    holed[::2, 70:] = np.nan
    error = RegularisedEMImputer().fit(holed[:40]).transform(holed[40:]) - truth[40:]
    assert np.mean(error[::2, 70:] ** 2) < 0.35 * np.var(truth)


@pytest.mark.parametrize("logistic", [False, True])
def test_the_group_lasso(logistic):
    W, b, lam = cp.Variable((len(TASKS), 12)), cp.Variable(len(TASKS)), cp.Parameter(nonneg=True)
    margins = [cp.multiply(task.y, task.X @ W[m, task.columns] + b[m]) for m, task in enumerate(TASKS)]
    losses = [cp.logistic(-margin) if logistic else cp.square(1 - margin) / 2 for margin in margins]
    cost = sum(task.weights @ loss for task, loss in zip(TASKS, losses, strict=True)) + lam * cp.sum(cp.norm(W, axis=0))
    slopes = np.zeros(W.shape)
    for m, task in enumerate(TASKS):
        slopes[m, task.columns] = (task.weights * (task.y - task.weights @ task.y)) @ task.X / (2 if logistic else 1)
    lam.value = 0.2 * np.linalg.norm(slopes, axis=0).max()
    best = minimum(cost)
    W.value, b.value = joint_fit(TASKS, 12, 0.2, logistic)
    assert cost.value == pytest.approx(best, rel=1e-5)
    assert [joint_fit(TASKS, 12, fraction, logistic)[0].any() for fraction in (0.99, 1)] == [True, False]


def test_imsf_gives_an_unseen_pattern_the_nearest_seen_ones_model():
    seen = np.isnan(X[:, 6]) | np.isnan(X[:, 10])
    fitted = IMSF(MODALITIES).fit(X[seen], y[seen])
    everything = X[~seen][:3]
    partial = [np.where(np.isin(range(12), MODALITIES[name]), np.nan, everything) for name in ("PET", "CSF")]
    assert len(fitted.patterns_) == 3
    np.testing.assert_array_equal(fitted.decision_function(everything), fitted.decision_function(partial[0]))


def test_isfs_ends_where_neither_half_can_be_improved():
    source = np.repeat([0, 1, 2], [6, 4, 2])
    b, a, history = bilevel_fit(TASKS, source, 0.1)

    def misfit(m, coefficients):
        task = TASKS[m]
        return (
            task.weights
            @ cp.square((task.X - task.weights @ task.X) @ coefficients[task.columns] - task.y + task.weights @ task.y)
            / 2
        )

    loss = sum(misfit(m, a[m, source] * b).value for m in range(len(TASKS)))
    lam, free_b, free_a = (history[-1] - loss) / np.abs(b).sum(), cp.Variable(12), cp.Variable(a.shape)
    over_b = minimum(
        sum(misfit(m, cp.multiply(a[m, source], free_b)) for m in range(len(TASKS))) + lam * cp.norm1(free_b)
    )
    over_a = minimum(
        sum(misfit(m, cp.multiply(free_a[m, source], b)) for m in range(len(TASKS))), [cp.norm1(free_a, axis=1) <= 1]
    )
    assert (over_b, over_a) == pytest.approx((history[-1], loss), rel=1e-3)
    assert np.all(np.diff(history) <= 1e-9)


@pytest.mark.parametrize("method", [ISFS(MODALITIES, fraction=0.3), MSC(MODALITIES, fraction=0.6)])
def test_selection_finds_the_planted_features(method):
    noise, labels = incomplete_cohort(300, shift=0)
    noise[:, [1, 7]] += 2 * labels[:, None]
    assert np.flatnonzero(method.fit(noise, labels).selected_).tolist() == [1, 7]


def test_nuclear_norm_completion():
    matrix, free = X[:25], cp.Variable((25, 12))
    known, given = ~np.isnan(matrix), np.nan_to_num(matrix)
    minimum(cp.sum_squares(cp.multiply(known, free - given)) / 2 + 0.2 * np.linalg.norm(given, 2) * cp.normNuc(free))
    np.testing.assert_allclose(complete(matrix, 0.2, tol=1e-7), free.value, atol=5e-3)


@pytest.mark.parametrize("fusion", ["equal", "error"])
def test_the_ensemble_fuses_one_discriminant_a_view(fusion):
    pair = X[:, [0, 10]]
    votes, weights = np.zeros((2, 3, len(y)))
    for m, (column, rows) in enumerate([(0, np.full(len(y), True)), (1, ~np.isnan(pair[:, 1]))]):
        cases, controls = (pair[rows & (y == label), column] for label in (1, 0))
        odds = (
            (pair[:, column] - (cases.mean() + controls.mean()) / 2)
            * (cases.mean() - controls.mean())
            / ((cases.var() + controls.var()) / 2)
        )
        error = (np.mean(odds[rows & (y == 1)] < 0) + np.mean(odds[rows & (y == 0)] > 0)) / 2
        votes[m], weights[m] = np.nan_to_num(expit(odds) - 0.5), rows * (0.5 - error if fusion == "error" else 1)
    fitted = SubsetEnsemble({"A": [0], "B": [1]}, fusion=fusion).fit(pair, y)
    assert [view for view, *_ in fitted.members_] == [("A",), ("B",), ("A", "B")]
    del fitted.members_[2]
    np.testing.assert_allclose(fitted.decision_function(pair), np.average(votes, axis=0, weights=weights), atol=1e-6)


def test_boosting_learns_an_interaction_with_missingness():
    rng = np.random.default_rng(0)
    data = rng.normal(size=(600, 2))
    data[rng.random(600) < 0.4, 1] = np.nan
    labels = (data[:, 0] > 0) ^ np.isnan(data[:, 1])
    assert Boosting().fit(data[:400], labels[:400]).score(data[400:], labels[400:]) > 0.9


def test_the_availability_control_sees_patterns_and_no_values():
    labels = np.isnan(X[:, 6]) ^ np.isnan(X[:, 10])
    scores = Availability(MODALITIES).fit(X, labels).decision_function(X)
    assert roc_auc_score(labels, scores) == 1
    np.testing.assert_array_equal(Availability(MODALITIES).fit(0 * X, labels).decision_function(0 * X), scores)


def test_euclidean_hyperedges_are_the_nearest_and_share_ties():
    (star,) = NeighbourHyperedges([2]).stars(np.array([[0.0], [1], [3], [-3], [9]]), None)
    np.testing.assert_array_equal(star.toarray()[[0, 4]], [[0, 1, 0.5, 0.5, 0], [0, 1, 1, 0, 0]])
