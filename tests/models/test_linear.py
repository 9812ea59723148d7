import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

from support import MODALITIES, as_cohort, graded_cohort, target_of
from viewalign import VAHL
from viewalign.core.target import Classes, TimeToEvent, TwoClasses
from viewalign.models.base import Trial
from viewalign.models.rivals.elastic_net import elastic_net_logistic
from viewalign.models.rivals.linear import Cox, Ridge, plain_linear

X, COLUMNS = graded_cohort()
Z = np.nan_to_num((X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0))


def test_cox_is_scikit_survivals_even_with_tied_times():
    target = TimeToEvent(COLUMNS["years"].round(1), event=COLUMNS["dementia"] == "yes")
    expected = CoxPHSurvivalAnalysis(alpha=10).fit(Z, Surv.from_arrays(target.event, target.values)).predict(Z)
    np.testing.assert_allclose(Cox(C=0.1).train(X, target, as_cohort(X)).prediction(X).scores, expected, atol=1e-5)


def test_ridge_solves_the_normal_equations():
    y = COLUMNS["memory"]
    expected = y.mean() + Z @ np.linalg.solve(Z.T @ Z + 10 * np.eye(12), Z.T @ y)
    found = Ridge(C=0.1).train(X, target_of("numeric", COLUMNS), as_cohort(X)).prediction(X)
    np.testing.assert_allclose(found.scores, expected, atol=1e-6)


@pytest.mark.parametrize("count", [2, 3])
def test_the_controls_model_has_a_column_a_class_even_for_two(count):
    y = target_of("classes", COLUMNS).values % count
    odds = np.exp(plain_linear(Z, Classes(y, names=tuple("abc"[:count]))).scores(Z))
    expected = LogisticRegression(class_weight="balanced", tol=1e-8).fit(Z, y).predict_proba(Z)
    np.testing.assert_allclose(odds / odds.sum(axis=1, keepdims=True), expected, atol=1e-6)


def test_vahl_takes_each_class_against_the_rest():
    known, grid = target_of("classes", COLUMNS).rows(np.arange(100)), [{"mu": 0.1}, {"mu": 10}]
    targets = [known, *(TwoClasses((known.values == number).astype(int)) for number in range(3))]
    trials = [Trial(np.arange(100), target, np.arange(100, 150), grid) for target in targets]
    together, *apart = VAHL(MODALITIES).run_trials(X, trials, {})
    for point in range(2):
        np.testing.assert_allclose(together[point].scores.T, [each[point].scores for each in apart], atol=1e-9)


@pytest.mark.parametrize(("n_classes", "width"), [(2, 500), (3, 8)])
def test_the_elastic_net_finds_what_saga_does_in_the_end(n_classes, width):
    rng = np.random.default_rng(0)
    y, weights = rng.integers(n_classes, size=40), rng.uniform(0.5, 2, 40)
    Z = rng.normal(size=(40, width)) + y[:, None] * (np.arange(width) < 3)
    slopes, intercepts = elastic_net_logistic(Z, np.eye(n_classes)[y], weights, 0.5, 0.3)
    saga = LogisticRegression(C=0.5, l1_ratio=0.3, solver="saga", tol=1e-6, max_iter=50_000, random_state=0)
    saga.fit(Z, y, weights)
    np.testing.assert_allclose(slopes.T, saga.coef_, atol=2e-3)
    np.testing.assert_allclose(intercepts, saga.intercept_, atol=2e-3)
    assert (slopes == 0).any()
