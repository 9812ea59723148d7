import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from support import MODALITIES, incomplete_cohort
from viewalign import VAHLPlus
from viewalign.models.plus.completion import Completion
from viewalign.models.plus.observations import Observations
from viewalign.models.plus.relevance import standout_chances
from viewalign.models.plus.ridge import ridge
from viewalign.models.plus.variances import Prior, most_likely_variances
from viewalign.preprocessing.ranks import Ranks


def observations(y, effects=None, parts=None):
    rows = np.arange(len(y))
    effects = np.empty((len(y), 0)) if effects is None else effects
    return Observations.of(y[:, None], effects, rows, rows if parts is None else parts)


@pytest.mark.parametrize("width", [5, 80])
@pytest.mark.parametrize("size_of_a_part", [1, 4])
def test_slopes_and_left_out_scores_are_those_of_refitting_scikit_learns_ridge(width, size_of_a_part):
    rng, parts = np.random.default_rng(0), np.arange(40) // size_of_a_part
    X = rng.normal(size=(40, width)) + rng.normal(size=(40, 1))
    X, y = X - X.mean(axis=0), X[:, 0] + rng.normal(size=40)
    fit = ridge(X.__getitem__, width, observations(y, parts=parts), 7.0)
    np.testing.assert_allclose(fit.slopes[:, 0], Ridge(7).fit(X, y).coef_, atol=1e-9)

    class NoIntercept(Ridge):
        def predict(self, X):
            return X @ self.coef_

    expected = cross_val_predict(NoIntercept(7), X, y, groups=parts, cv=LeaveOneGroupOut())
    np.testing.assert_allclose(fit.left_out[:, 0], expected, atol=1e-6)


def test_fixed_effects_are_fitted_with_no_penalty_and_left_out_of_the_slopes():
    rng = np.random.default_rng(0)
    pattern = (np.arange(80) < 30).astype(float)[:, None]
    X = rng.normal(size=(80, 5)) + 2 * pattern
    y = X[:, 0] + 3 * pattern[:, 0] + rng.normal(size=80)
    slopes = ridge(X.__getitem__, 5, observations(y, pattern), 20.0).slopes
    # A column that is scaled up this far is in effect not penalised.
    np.testing.assert_allclose(slopes[:, 0], Ridge(20).fit(np.hstack([X, 1e5 * pattern]), y).coef_[:-1], atol=1e-6)


def test_the_variances_are_where_a_general_optimiser_finds_the_posteriors_peak():
    rng, n = np.random.default_rng(0), 80
    blocks = rng.normal(size=(2, n, 6))
    kernels, y = blocks @ blocks.transpose(0, 2, 1) / 6, blocks[0] @ rng.normal(0, 0.5, 6) + rng.normal(size=n)
    prior, contrasts = Prior(np.log([0.2, 0.2, 0.7]), 2 * np.eye(3)), np.linalg.svd(np.ones((n, 1)))[0][:, 1:]

    def loss(logs):
        covariance = np.tensordot(np.exp(logs[:2]), kernels, 1) + np.exp(logs[2]) * np.eye(n)
        restricted = multivariate_normal(cov=contrasts.T @ covariance @ contrasts).logpdf(contrasts.T @ y)
        return -restricted - multivariate_normal(prior.mean, prior.covariance).logpdf(logs)

    found, _ = most_likely_variances(kernels, y[:, None], np.full((n, 1), n**-0.5), prior, tolerance=1e-4)
    np.testing.assert_allclose(np.log(found), minimize(loss, prior.mean).x, atol=0.02)
    assert found[0] > 5 * found[1]


def test_a_missing_modality_gets_about_its_expected_value():
    rng, modality = np.random.default_rng(0), np.array([0, 0, 1])
    covariance = np.array([[1, 0.3, 0.7], [0.3, 1, 0], [0.7, 0, 1]])
    X, has = rng.multivariate_normal(np.zeros(3), covariance, 4000), np.ones((4000, 2), bool)
    has[::2, 1], X[::2, 2] = False, 0
    completed = Completion.fit(X, has, modality, X[1:99:2]).apply(X, has, modality)
    expected = X[::2, :2] @ np.linalg.solve(covariance[:2, :2], covariance[:2, 2])
    assert np.abs(completed[::2, 2] - expected).mean() < 0.04
    np.testing.assert_array_equal(completed[1::2], X[1::2])


def test_one_feature_among_many_stands_out_and_noise_does_not():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(150, 300)), rng.normal(size=(150, 1))
    chances = standout_chances(X, noise + 0.6 * X[:, [7]], np.eye(150))
    assert chances[7] > 0.95 and np.delete(chances, 7).max() < 0.2
    assert standout_chances(X, noise, np.eye(150)).max() < 0.2


def test_a_rare_sign_lies_no_further_out_than_a_common_one():
    X = np.column_stack([np.arange(200) < 5, np.arange(200) < 100, np.arange(200) ** 3]).astype(float)
    scores = Ranks.fit(X).apply(X)
    assert [*np.ptp(scores[:, :2], axis=0), scores[:, 2].std()] == pytest.approx([2, 2, 1], abs=0.01)


def test_the_kernels_follow_kernel_ridge_on_a_ring():
    X = np.random.default_rng(0).normal(size=(300, 2))
    y = (np.linalg.norm(X, axis=1) > 1.2).astype(int)
    scores = [
        VAHLPlus(learners=[name]).fit(X[:200], y[:200]).decision_function(X[200:])
        for name in ("linear", "kernel", "hypergraph")
    ]
    reference = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.5).fit(X[:200], y[:200]).predict(X[200:])
    assert np.corrcoef(scores[1], reference)[0, 1] > 0.95
    assert [roc_auc_score(y[200:], each) > 0.95 for each in scores] == [False, True, True]


@pytest.mark.parametrize("seed", range(5))
def test_it_ranks_everyone_even_with_no_signal(seed):
    X, y = incomplete_cohort(100, seed, shift=0)
    assert len(np.unique(VAHLPlus(MODALITIES).fit(X[:60], y[:60]).decision_function(X[60:]))) == 40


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
def test_a_modality_of_noise_counts_for_little_and_any_one_modality_is_enough():
    X, y = incomplete_cohort(600)
    X[:, :6] = np.random.default_rng(1).normal(size=(600, 6))
    fitted = VAHLPlus(MODALITIES).fit(X[:300], y[:300])
    alone = {
        name: fitted.decision_function(np.where(np.isin(range(12), columns), X[300:], np.nan))
        for name, columns in MODALITIES.items()
    }
    assert alone["MRI"].std() < 0.5 * alone["PET"].std()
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


@pytest.mark.parametrize("share", [0.25, 0.75])
def test_a_row_with_no_data_favours_neither_class(share):
    X, y = incomplete_cohort(120, share=share)
    fitted, nothing = VAHLPlus(MODALITIES).fit(X, y), np.full((1, 12), np.nan)
    with pytest.warns(UserWarning, match="no values"):
        assert fitted.decision_function(nothing) == 0 and fitted.predict(nothing) == 0
        assert fitted.predict_proba(nothing)[0, 1] == pytest.approx(share)
