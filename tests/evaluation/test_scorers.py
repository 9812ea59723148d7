"""The metrics of several classes, a measurement and a time, against scikit-learn and scikit-survival."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn import metrics
from sksurv import metrics as survival_metrics
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

from support import NEW_KINDS, outcomes, target_of
from viewalign.core.prediction import Prediction
from viewalign.core.target import TimeToEvent
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.scorers.base import Scored
from viewalign.evaluation.scorers.concordance import Pairs

EXTERNAL = Scored(trained=0)


def table(target, prediction, folds=1):
    ids = np.arange(len(target))
    columns = scorer_for(target).columns(target, prediction)
    return pd.DataFrame(columns).assign(repeat=1, fold=ids % folds, subject_id=ids, person=ids)


def scored(kind, n=300, seed=0):
    """A target, and the predictions of a fixed model that sees its severity through noise."""
    rng = np.random.default_rng(seed)
    severity = rng.normal(size=n)
    seen = (severity + rng.normal(size=n)).round(1) / 2
    probability = softmax(np.outer(seen, [-1.5, 0, 1.5]) + rng.normal(0, 0.3, (n, 3)), axis=1)
    predictions = {
        "classes": Prediction(probability, probability),
        "numeric": Prediction(25 - 3 * seen, interval=25 - 3 * seen[:, None] + [-4, 4]),
        "time_to_event": Prediction(seen, 1 - np.exp(-np.outer(np.exp(seen), [0.5, 1]))),
    }
    return target_of(kind, outcomes(severity, seed)), predictions[kind]


def test_several_classes():
    target, prediction = scored("classes")
    y, p, rows = target.values, prediction.probability, table(target, prediction)
    called, pair = p.argmax(axis=1), y > 0
    expected = {
        "ACC": metrics.accuracy_score(y, called),
        "BAC": metrics.balanced_accuracy_score(y, called),
        "AUC": metrics.roc_auc_score(y, p, multi_class="ovr"),
        "Brier": metrics.brier_score_loss(y, p),
        "AUC_MCI": metrics.roc_auc_score(y == 1, p[:, 1]),
        "AUC_MCI_vs_AD": metrics.roc_auc_score(y[pair] == 1, (p[:, 1] / p[:, 1:].sum(axis=1))[pair]),
        "SEN_AD": metrics.recall_score(y == 2, called == 2),
    }
    found = scorer_for(target).measure(rows)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    twice = pd.concat([rows, rows.assign(repeat=2)])
    confusion = scorer_for(target).details(twice, Scored())["confusion"]["count"]
    np.testing.assert_array_equal(confusion, metrics.confusion_matrix(y, called).ravel())


def test_a_measurement():
    target, prediction = scored("numeric")
    y, predicted, scorer = target.values, prediction.scores, scorer_for(target)
    assert scorer.measure(table(target, prediction)) == pytest.approx(
        {
            "R2": metrics.r2_score(y, predicted),
            "MAE": metrics.mean_absolute_error(y, predicted),
            "correlation": stats.pearsonr(y, predicted).statistic,
            "coverage": np.mean(np.abs(y - predicted) <= 4),
        }
    )
    halves = [np.arange(100), np.arange(100, 300)]
    tuning = scorer.tuning_score([target.rows(rows) for rows in halves], [predicted[None, rows] for rows in halves])
    assert tuning == pytest.approx([metrics.r2_score(y, predicted)])


def test_within_sites_a_model_that_only_knows_the_site_explains_nothing():
    target, _ = scored("numeric")
    site = target.values > 25
    rows = table(target, Prediction(np.where(site, 28.0, 22.0))).assign(site=site)
    overall, within = (scorer_for(target).estimates(rows, Scored(1, True, by))["mean"].R2 for by in ((), ("site",)))
    assert overall > 0.5 and within == pytest.approx(0, abs=1e-9)


def test_a_time_to_an_event():
    target, prediction = scored("time_to_event")
    y, scores = Surv.from_arrays(target.event, target.values), prediction.scores
    areas = survival_metrics.cumulative_dynamic_auc(y, y, scores, [1, 2])[0]
    briers = survival_metrics.brier_score(y, y, 1 - prediction.probability, [1, 2])[1]
    assert scorer_for(target).measure(table(target, prediction)) == pytest.approx(
        {
            "C": survival_metrics.concordance_index_censored(target.event, target.values, scores)[0],
            "C_uno": survival_metrics.concordance_index_ipcw(y, y, scores, tau=2)[0],
            **dict(zip(["AUC_1", "AUC_2", "Brier_1", "Brier_2"], [*areas, *briers], strict=True)),
        }
    )


def test_harrells_c_with_times_that_tie_as_visits_do():
    target, prediction = scored("time_to_event", 700)
    visits = TimeToEvent(np.ceil(target.values), event=target.event, horizons=target.horizons)
    expected = survival_metrics.concordance_index_censored(visits.event, visits.values, prediction.scores)[0]
    assert scorer_for(visits).measure(table(visits, prediction))["C"] == pytest.approx(expected)


def test_those_last_seen_at_the_horizon_count_as_free_of_the_event():
    target = TimeToEvent(np.array([1.0, 2, 2, 2]), event=np.array([True, True, False, False]), horizons=(2.0,))
    risks = np.array([0.9, 0.4, 0.5, 0.1])
    found = scorer_for(target).measure(table(target, Prediction(risks, risks[:, None])))
    assert (found["AUC_2"], found["Brier_2"]) == pytest.approx((3 / 4, (0.01 + 0.36 + 0.25 + 0.01) / 4))


def test_the_curves_by_risk_are_kaplan_and_meiers_with_their_numbers_at_risk():
    target, prediction = scored("time_to_event")
    curve = (
        scorer_for(target).details(table(target, prediction), Scored())["survival"].query("risk == 'high' and time > 0")
    )
    high = target.rows(prediction.scores > np.quantile(prediction.scores, 2 / 3))
    times, free, bounds = kaplan_meier_estimator(high.event, high.values, conf_type="log-log")
    steps = np.searchsorted(times, curve.time, "right") - 1
    np.testing.assert_allclose(curve[["event_free", "low", "high"]].T, [free[steps], *bounds[:, steps]], atol=1e-9)
    assert curve.at_risk.tolist() == [np.sum(high.values >= time) for time in curve.time]
    assert curve.at_risk.min() >= 5


def test_true_risks_are_calibrated_however_many_are_censored():
    rng = np.random.default_rng(0)
    hazard = np.exp(rng.normal(size=20_000)) / 3
    onset, last_seen = rng.exponential(1 / hazard), rng.exponential(1.5, len(hazard))
    target = TimeToEvent(np.minimum(onset, last_seen), event=onset < last_seen, horizons=(2.0,))
    rows = table(target, Prediction(hazard, 1 - np.exp(-2 * hazard[:, None])))
    (fit,) = scorer_for(target).calibration(rows, Scored()).values()
    np.testing.assert_allclose(fit.bins.observed, fit.bins.predicted, atol=0.04)
    assert fit.error < 0.01 and fit.observed == pytest.approx(np.mean(onset < 2), abs=0.015)


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_a_tasks_figures_are_fold_means_or_pooled_and_a_person_counts_once(kind):
    target, prediction = scored(kind)
    scorer, rows = scorer_for(target), table(target, prediction, folds=3)
    once = scorer.summarise(rows).set_index("metric")
    np.testing.assert_allclose(once["mean"], scorer.means(rows)["mean"])
    thrice = pd.concat([rows.assign(subject_id=rows.subject_id + 1000 * copy) for copy in range(3)], ignore_index=True)
    pd.testing.assert_frame_equal(scorer.summarise(thrice).set_index("metric"), once, atol=0.006)


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_a_fixed_models_intervals_are_about_as_wide_as_its_figures_vary(kind):
    scorer = scorer_for(scored(kind)[0])
    studies = [table(*scored(kind, 200, seed)) for seed in range(200)]
    spread = pd.DataFrame(map(scorer.measure, studies)).std()
    found = sum(scorer.estimates(rows, EXTERNAL) for rows in studies[:8]) / 8
    assert ((found.high - found.low) / (2 * 1.96 * spread)).between(0.85, 1.45).all()


def test_each_subjects_part_in_the_concordance_is_that_of_counting_every_pair():
    rng = np.random.default_rng(0)
    position, scores, weight = rng.integers(23, size=90), rng.integers(9, size=90), rng.choice([0, 1, 2.5], 90)
    pairs = weight[:, None] * (position[:, None] < position)
    right = pairs * (1 + np.sign(scores[:, None] - scores)) / 2
    expected = [pairs.sum(axis=1), pairs.sum(axis=0), right.sum(axis=0) + right.sum(axis=1)]
    np.testing.assert_allclose(Pairs(position, weight).sums(scores), expected, atol=1e-9)
