import numpy as np
import pytest
from scipy.special import softmax
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.models.calibration import Belief, fit_link

VAGUE = Belief(1.0, 100.0)


def link(scores, target, belief=VAGUE):
    return fit_link(scores.reshape(len(target), -1), np.ones((len(target), 1), bool), target, belief)


def test_two_classes_get_a_known_slope_with_the_prior_left_out():
    rng = np.random.default_rng(0)
    y = (rng.random(40_000) < 0.2).astype(int)
    found = link(3 * rng.normal(y, 1), TwoClasses(y))  # the log likelihood ratio is score / 3 - 1 / 2
    assert (found.slope, found.intercept, found.prior) == pytest.approx((1 / 3, -0.5, np.log(0.25)), abs=0.03)


def test_a_perfect_separation_of_a_few_claims_no_certainty():
    y = np.repeat([0, 1], 8)
    found = link(2.0 * y - 1, TwoClasses(y)).prediction(np.ones((1, 1)), np.ones((1, 1), bool))
    assert found.probability == pytest.approx(17 / 18, abs=1e-3)


def test_scores_that_point_the_wrong_way_keep_their_order():
    y = np.tile([0, 1], 50)
    assert 0 < link(np.random.default_rng(0).normal(-y), TwoClasses(y), Belief(1.0, 0.5)).slope < 0.3


def test_several_classes_get_their_true_probabilities():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(20_000, 3))
    truth = softmax(2 * scores + [1, 0, -1], axis=1)
    y = (rng.random((len(truth), 1)) > truth.cumsum(axis=1)).sum(axis=1)
    found = link(scores, Classes(y, names=tuple("abc"))).prediction(scores, np.ones((len(y), 1), bool))
    np.testing.assert_allclose(found.probability, truth, atol=0.03)


def test_risks_are_those_of_scikit_survivals_cox_model():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(200, 1))
    times, event = rng.exponential(np.exp(-scores[:, 0])).round(1), rng.random(200) < 0.7
    found = link(scores, TimeToEvent(times, event=event, horizons=(0.5, 2.0))).prediction(scores, scores > -9)
    curves = CoxPHSurvivalAnalysis().fit(scores, Surv.from_arrays(event, times)).predict_survival_function(scores)
    np.testing.assert_allclose(found.probability, [1 - curve([0.5, 2.0]) for curve in curves], atol=1e-5)


def test_prediction_intervals_hold_their_share_with_and_without_a_modality():
    rng = np.random.default_rng(0)
    scores, has = rng.normal(size=(6000, 1)), rng.random((6000, 1)) < 0.5
    y = 10 + 2 * scores[:, 0] + rng.standard_t(5, 6000) * np.where(has[:, 0], 1, 2.5)
    low, high = fit_link(scores[:2000], has[:2000], Numeric(y[:2000]), VAGUE).prediction(scores, has).interval.T
    inside = ((low < y) & (y < high))[2000:]
    assert [inside[has[2000:, 0] == side].mean() for side in (True, False)] == pytest.approx([0.95, 0.95], abs=0.02)
