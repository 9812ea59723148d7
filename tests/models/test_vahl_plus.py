import numpy as np
import pytest
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from viewalign.models.plus.fusion import Fusion
from viewalign.models.plus.learners import (
    HypergraphLearner,
    KernelLearner,
    LinearLearner,
    hyperedges,
    smooth,
)

from support import MODALITIES, incomplete_cohort
from viewalign import VAHLPlus
from viewalign.models.plus.ridge import PENALTIES, Response, ridge
from viewalign.models.plus.training import calibrate
from viewalign.preprocessing.confounding import orthonormal, without_effects


def plain(y, people=None):
    return Response(y - y.mean(), np.empty((len(y), 0)), np.arange(len(y)) if people is None else people)


def test_the_penalty_is_the_one_that_leaving_out_whole_people_chooses():
    rng = np.random.default_rng(0)
    people = rng.permutation(np.repeat(np.arange(30), rng.integers(1, 5, 30)))
    traits = rng.normal(size=(30, 40))
    X, y = (
        traits[people] + 0.1 * rng.normal(size=(len(people), 40)),
        (traits[:, :9].sum(axis=1) + rng.normal(0, 3, 30))[people],
    )
    models = [Ridge(penalty * np.sum((X - X.mean(axis=0)) ** 2)) for penalty in PENALTIES]
    errors = [
        np.mean((cross_val_predict(model, X, y, groups=people, cv=LeaveOneGroupOut()) - y) ** 2) for model in models
    ]
    expected = models[np.argmin(errors)].fit(X, y).coef_
    by_person, by_row = (ridge(X, plain(y, who))[:-1] for who in (people, None))
    np.testing.assert_allclose(by_person / by_person[0], expected / expected[0], rtol=1e-6)
    assert not np.allclose(by_row / by_row[0], expected / expected[0], rtol=0.01)


@pytest.mark.parametrize("width", [5, 80])
def test_the_linear_learner_is_scikit_learns_leave_one_out_ridge(width):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, width)) + rng.normal(size=(40, 1))
    y = (X[:, 0] + rng.normal(size=40) > 0).astype(float)
    expected = RidgeCV(PENALTIES * np.sum((X - X.mean(axis=0)) ** 2)).fit(X, y - y.mean())
    found, wanted = ridge(X, plain(y)), np.append(expected.coef_, expected.intercept_)
    np.testing.assert_allclose(found / np.linalg.norm(found), wanted / np.linalg.norm(wanted), atol=1e-8)


def test_fixed_effects_are_fitted_with_no_penalty_and_left_out_of_the_slopes():
    rng = np.random.default_rng(0)
    pattern = (np.arange(80) < 30).astype(float)[:, None]
    X = rng.normal(size=(80, 5)) + 2 * pattern
    y = X[:, 0] + 3 * pattern[:, 0] + rng.normal(size=80)
    effects = orthonormal(pattern)
    slopes = ridge(X, Response(without_effects(y - y.mean(), effects), effects, np.arange(80)))[:-1]
    total = np.sum(without_effects(X - X.mean(axis=0), effects) ** 2)
    # A column that is scaled up this far is in effect not penalised.
    candidates = [Ridge(penalty * total).fit(np.hstack([X, 1e5 * pattern]), y).coef_[:-1] for penalty in PENALTIES]
    assert min(np.abs(slopes / slopes[0] - each / each[0]).max() for each in candidates) < 1e-6


def test_the_kernel_learner_follows_kernel_ridge_on_a_ring():
    X = np.random.default_rng(0).normal(size=(300, 2))
    y = (np.linalg.norm(X, axis=1) > 1.2).astype(int)
    known = X[:200], plain(y[:200])
    learners = LinearLearner.fit(*known), KernelLearner.fit(*known, weigh_features=False), HypergraphLearner.fit(*known)
    scores = np.column_stack([learner.score(X[200:]) for learner in learners])
    reference = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.25).fit(X[:200], y[:200]).predict(X[200:])
    assert np.corrcoef(scores[:, 1], reference)[0, 1] > 0.98
    assert [roc_auc_score(y[200:], column) > 0.95 for column in scores.T] == [False, True, True]


def test_smoothing_solves_its_linear_system():
    rng = np.random.default_rng(0)
    edges, target = hyperedges(rng.normal(size=(60, 3)), [5, 20]), rng.normal(size=60)
    walk = (edges.T @ edges).toarray()
    np.testing.assert_allclose(
        smooth(edges, target),
        np.linalg.solve(2 * np.eye(60) - walk / walk.sum(axis=1, keepdims=True), target),
        atol=1e-5,
    )


def test_fusion_gives_the_true_log_likelihood_ratio_for_any_scores_present():
    rng, covariance, gap = (
        np.random.default_rng(0),
        np.array([[1, 0.6, 0], [0.6, 4, 0], [0, 0, 1]]),
        np.array([1, 2, 0]),
    )
    y = rng.integers(2, size=40_000)
    scores = rng.multivariate_normal(np.zeros(3), covariance, len(y)) + np.outer(y - 0.5, gap)
    fusion = Fusion.fit(np.where(rng.random(scores.shape) < 0.3, np.nan, scores), y, shrinkage=0)
    np.testing.assert_allclose(fusion.apply(scores[:20]), scores[:20] @ np.linalg.solve(covariance, gap), atol=0.12)
    np.testing.assert_allclose(fusion.apply(scores[:20] * [np.nan, 1, 1]), scores[:20, 1] / 2, atol=0.12)


def test_probabilities_are_calibrated_and_the_cut_serves_a_rare_class():
    X, y = incomplete_cohort(3600, shift=0.7, share=0.15)
    fitted = VAHLPlus(MODALITIES).fit(X[:600], y[:600])
    probability, shifts = fitted.predict_proba(X[600:])[:, 1], 0.7 * np.tile([1, 0.5], 6)
    truth = expit(np.nansum((X[600:] - shifts / 2) * shifts, axis=1) + np.log(0.15 / 0.85))
    for rows in np.array_split(np.argsort(probability), 5):
        assert abs(probability[rows].mean() - y[600:][rows].mean()) < 0.06
    assert (
        balanced_accuracy_score(y[600:], fitted.predict(X[600:]))
        > balanced_accuracy_score(y[600:], truth > 0.15) - 0.03
    )


@pytest.mark.filterwarnings("ignore:.*have no values")
def test_a_modality_of_noise_is_ignored_and_any_one_modality_is_enough():
    X, y = incomplete_cohort(600)
    X[:, :6] = np.random.default_rng(1).normal(size=(600, 6))
    fitted = VAHLPlus(MODALITIES).fit(X[:300], y[:300])
    alone = {
        name: fitted.decision_function(np.where(np.isin(range(12), columns), X[300:], np.nan))
        for name, columns in MODALITIES.items()
    }
    assert alone["MRI"].std() < 0.3 * alone["PET"].std()
    assert roc_auc_score(y[300:], alone["CSF"]) > 0.65


def repeated_noise(people=60, copies=3):
    """No signal, but each person's rows are nearly the same, so one of them gives away the others."""
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(people), copies)
    X = rng.normal(size=(people, 30))[person] + 0.05 * rng.normal(size=(len(person), 30))
    return X, person % 2, person


def test_with_groups_it_does_not_mistake_recognising_a_person_for_skill():
    X, y, person = repeated_noise()
    strangers = np.random.default_rng(1).normal(size=(200, 30))
    confident, humble = (VAHLPlus().fit(X, y, groups).decision_function(strangers).std() for groups in (None, person))
    assert humble < 0.6 and confident > 1.5


def test_calibration_recovers_a_known_slope_and_leaves_out_the_prior():
    rng = np.random.default_rng(0)
    y = (rng.random(40_000) < 0.2).astype(int)
    found = calibrate(3 * rng.normal(y, 1), y)  # the log likelihood ratio is score / 3 - 1 / 2
    assert (found.slope, found.intercept, found.prior) == pytest.approx((1 / 3, -0.5, np.log(0.25)), abs=0.03)


def test_a_perfect_separation_of_a_few_claims_no_certainty():
    y = np.repeat([0, 1], 8)
    found = calibrate(2.0 * y - 1, y)
    assert expit(found.slope + found.intercept) == pytest.approx(9 / 10, abs=1e-3)


@pytest.mark.parametrize("share", [0.25, 0.75])
def test_a_row_with_no_data_favours_neither_class(share):
    X, y = incomplete_cohort(120, share=share)
    fitted, nothing = VAHLPlus(MODALITIES).fit(X, y), np.full((1, 12), np.nan)
    with pytest.warns(UserWarning, match="no values"):
        assert fitted.decision_function(nothing) == 0 and fitted.predict(nothing) == 0
        assert fitted.predict_proba(nothing)[0, 1] == pytest.approx(share)


def test_random_state_is_taken_as_scikit_learn_takes_it():
    X, y = incomplete_cohort(90)
    states = None, np.random.RandomState(0), np.random.RandomState(0), 1
    unseeded, first, second, other = (VAHLPlus(random_state=each).fit(X, y).decision_function(X) for each in states)
    assert np.array_equal(first, second) and not np.array_equal(first, other)
    assert np.corrcoef(unseeded, first)[0, 1] > 0.8
