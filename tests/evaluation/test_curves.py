"""The ROC band, the calibration line and the features' weights, against known answers."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit, logit

from support import as_cohort
from viewalign import VAHLPlus
from viewalign.core.target import Numeric
from viewalign.evaluation.scorers.base import Scored
from viewalign.evaluation.scorers.calibration import reliability
from viewalign.evaluation.scorers.numeric import NumericScorer
from viewalign.evaluation.scorers.roc import roc_band
from viewalign.models.plus.weights import feature_weights


def rows_of(**columns):
    return pd.DataFrame(columns).reset_index(names="person").assign(repeat=1)


def test_the_roc_band_holds_a_binormal_curve_about_as_often_as_it_says():
    rng, y, at = np.random.default_rng(0), np.repeat([1, 0], [60, 90]), [10, 30]
    truth = stats.norm.cdf(1.2 + stats.norm.ppf([0.1, 0.3]))
    bands = [roc_band(rows_of(y_true=y, score=rng.normal(1.2 * y)), trained=0).iloc[at] for _ in range(250)]
    covered = np.mean([(band.low <= truth) & (truth <= band.high) for band in bands], axis=0)
    assert covered == pytest.approx(0.955, abs=0.03)


def test_the_calibration_line_is_that_of_an_independent_logistic_fit():
    rng = np.random.default_rng(0)
    said = expit(rng.normal(0, 2, 600))
    y, design = rng.binomial(1, expit(0.5 * logit(said) + 0.7)), np.column_stack([np.ones(600), logit(said)])

    def loss(log_odds):
        return np.sum(np.logaddexp(0, log_odds) - y * log_odds)

    both = minimize(lambda each: loss(design @ each), [0, 1]).x
    shift = minimize(lambda each: loss(each + logit(said)), [0]).x[0]
    fitted = expit(design @ both)
    error = np.sqrt(np.linalg.inv(design.T * fitted * (1 - fitted) @ design)[1, 1])
    found = reliability(y, said, rows_of(y_true=y), trained=0)
    slope, intercept = found.line.to_dict("records")
    assert [slope["mean"], slope["high"], intercept["mean"]] == pytest.approx(
        [both[1], both[1] + 1.96 * error, shift], abs=1e-3
    )
    first = stats.binomtest(round(60 * found.bins.observed[0]), 60).proportion_ci(method="wilson")
    assert found.bins.loc[0, ["low", "high"]].tolist() == pytest.approx(list(first))
    assert found.histogram.subjects.sum() == 600 and found.histogram.subjects[0] == np.sum(said < 0.05)

    thrice = reliability(np.tile(y, 3), np.tile(said, 3), pd.concat([rows_of(y_true=y)] * 3), trained=0)
    pd.testing.assert_frame_equal(thrice.line, found.line, atol=1e-3)


def test_with_no_signal_cross_validation_widens_the_slopes_interval_by_the_stated_factor():
    rng = np.random.default_rng(0)
    y, said = rng.integers(2, size=2000), rng.uniform(0.3, 0.7, 2000)
    frozen, refitted = (reliability(y, said, rows_of(y_true=y), trained).line.iloc[0] for trained in (0, 1))
    assert (refitted.high - refitted.low) / (frozen.high - frozen.low) == pytest.approx(2.35**0.5, abs=0.01)


def test_probabilities_that_separate_the_classes_have_no_slope():
    y = np.repeat([0, 1], 20)
    line = reliability(y, 0.2 + 0.6 * y + np.linspace(0, 0.1, 40), rows_of(y_true=y), trained=1).line
    assert line.iloc[0, 1:].isna().all() and line.iloc[1, 1:].notna().all()


def test_a_measurements_calibration_line_is_that_of_least_squares():
    rng = np.random.default_rng(0)
    score = rng.normal(20, 3, 2000)
    observed = 0.6 * score + 9 + rng.normal(size=2000)
    line = NumericScorer().details(rows_of(y_true=observed, score=score), Scored(trained=0))["line"]
    fit = stats.linregress(score, observed)
    assert line["mean"].tolist() == pytest.approx([fit.slope, np.mean(observed - score)])
    assert line.high[0] - fit.slope == pytest.approx(1.96 * fit.stderr, rel=0.1)


def test_a_weight_is_in_the_targets_units_also_for_an_effect_that_is_a_step():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 12))
    values = 3 * X[:, 1] - 4 * np.sign(X[:, 10]) + rng.normal(0, 0.5, 500)
    weights = feature_weights(VAHLPlus().train(X, Numeric(values), as_cohort(X)), X)[:, 0]
    expected = np.zeros(12)
    expected[[1, 10]] = 3, -4 * np.sqrt(2 / np.pi)
    np.testing.assert_allclose(weights, expected, atol=0.25)
