"""Intervals, two thresholds and the next test, where the truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm

from support import MODALITIES, as_cohort, as_frames, incomplete_cohort, quick_study
from viewalign import VAHLPlus
from viewalign.core.folds import Split, draw_folds
from viewalign.core.target import Numeric, TwoClasses
from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.decisions import decision_summary
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.models.plus.next_test import expected_gains, next_tests
from viewalign.models.plus.uncertainty import intervals

SHIFTS = np.array([0.3] * 6 + [0] * 4 + [1.0] * 2)  # PET is noise


def shifted(n, seed):
    """Complete X, X with gaps, and y."""
    rng = np.random.default_rng([seed, 7])
    y = rng.integers(2, size=n)
    X = rng.normal(size=(n, 12)) + y[:, None] * SHIFTS
    return X, np.where(np.isnan(incomplete_cohort(n, seed)[0]), np.nan, X), y


@pytest.fixture(scope="module")
def fitted():
    return VAHLPlus(MODALITIES, sensitivity=0.95, specificity=0.85).fit(*shifted(900, 0)[1:]).model_


def test_the_intervals_cover_the_true_risk_given_all_modalities():
    complete, X, _ = shifted(500, 99)
    truth, covered = expit((complete - SHIFTS / 2) @ SHIFTS), []
    for seed in range(8):
        model = VAHLPlus(MODALITIES).fit(*shifted(200, seed)[1:]).model_
        low, high = intervals(model, X, model.prediction(X))
        covered.append((low <= truth) & (truth <= high))
    for rows in (np.isnan(X[:, 10]), ~np.isnan(X[:, 10])):
        assert 0.92 < np.mean(covered, axis=0)[rows].mean() < 0.995


def test_each_modalitys_information_is_about_its_true_squared_separation(fitted):
    found = fitted.evidence.information(np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]], bool))[:, 0]
    assert found == pytest.approx([0.54, 0, 2, 2.54], abs=0.3)


def test_the_thresholds_reach_about_what_they_aim_at_in_new_subjects(fitted):
    _, X, y = shifted(6000, 1)
    zone = fitted.prediction(X).zone
    assert [np.mean(zone[y == 1] > 0), np.mean(zone[y == 0] < 2)] == pytest.approx([0.95, 0.85], abs=0.035)


def test_the_next_test_is_the_informative_one_for_the_unsure_and_gains_what_was_expected(fitted):
    complete, _, y = shifted(6000, 2)
    mri, with_csf = (np.where(np.isin(range(12), kept), complete, np.nan) for kept in (range(6), [*range(6), 10, 11]))
    before, after = fitted.prediction(mri), fitted.prediction(with_csf)
    gains = expected_gains(fitted, fitted.used(mri), before)[:, 2]
    gained = 1.0 * ((after.scores > 0) == y) - ((before.scores > 0) == y)
    for rows in np.array_split(np.argsort(np.abs(before.scores)), 3):
        assert gains[rows].mean() == pytest.approx(gained[rows].mean(), abs=0.04)
    tests = pd.Series(next_tests(fitted, fitted.used(mri), before)[0])
    assert set(tests[np.abs(before.scores) < 1]) == {"CSF"}
    assert set(next_tests(fitted, fitted.used(mri), replace(before, scores=before.scores + 20))[0]) == {"none"}
    assert set(next_tests(fitted, fitted.used(with_csf), after)[0]) == {"none"}


def test_a_held_out_folds_labels_reach_neither_its_zones_nor_its_next_tests():
    _, X, y = shifted(120, 3)
    folds = draw_folds(y, 3, [0])
    experiment = MethodExperiment(VAHLPlus(), as_cohort(X), at_hand=["MRI"])
    split = Split(folds, 2, [0])
    first, flipped = (
        cross_validate(experiment, TwoClasses(labels), split)[0].prediction
        for labels in (y, np.where(folds == 1, 1 - y, y))
    )
    assert len(set(first.zone)) == 3 and np.array_equal(first.zone, flipped.zone)
    assert np.array_equal(first.rehearsal.gain, flipped.rehearsal.gain)


def test_the_zones_figures_and_the_net_benefit_of_a_worked_example():
    counts = {("negative", 1): 2, ("intermediate", 1): 8, ("positive", 1): 30}
    counts |= {("negative", 0): 42, ("intermediate", 0): 12, ("positive", 0): 6}
    rows = pd.DataFrame([key for key, count in counts.items() for _ in range(count)], columns=["zone", "y_true"])
    risks = rows.zone.map({"negative": 0.055, "intermediate": 0.405, "positive": 0.835})
    found = decision_summary(rows.assign(probability=risks, repeat=1, person=rows.index, subject_id=rows.index), 0)
    expected = {"SEN": 38 / 40, "SPE": 54 / 60, "PPV": 30 / 36, "NPV": 42 / 44, "ACC": 72 / 80, "intermediate": 0.2}
    assert found.metrics.set_index("metric")["mean"].to_dict() == pytest.approx(expected)
    assert found.metrics.iloc[-1][["low", "high"]].tolist() == pytest.approx([0.1334, 0.2888], abs=1e-4)  # Wilson's
    at_a_fifth = found.net_benefit.set_index("threshold").loc[0.2]
    assert at_a_fifth.tolist() == pytest.approx([0.38 - 0.18 / 4, 0.4 - 0.6 / 4, 0])


def study_of(X, y, **settings):
    return quick_study(*as_frames(X, {"label": np.where(y, "AD", "NC")}), controls=False, **settings)


def test_the_report_shows_what_the_thresholds_reach_and_whom_to_test(tmp_path):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=900)
    X = rng.normal(size=(900, 12)) + y[:, None] * np.array([0.5] * 6 + [0] * 4 + [1.0] * 2)
    results = study_of(X, y, thresholds={"sensitivity": 0.97})
    results.write_report(tmp_path / "report.html", tmp_path)
    reached = pd.read_csv(tmp_path / "thresholds.AD_vs_NC.tsv", sep="\t").set_index("metric")["mean"]
    assert reached[["SEN", "SPE"]].tolist() == pytest.approx([0.97, 0.9], abs=0.02)
    curve = pd.read_csv(tmp_path / "next_test.AD_vs_NC.tsv", sep="\t")
    ends = norm.cdf(np.sqrt([1.5, 3.5]) / 2)
    assert curve["by next_test"].iloc[[0, -1]].tolist() == pytest.approx(ends, abs=0.035)
    assert curve.kept[10] > 0.5 and curve["at random"].iloc[-1] == pytest.approx(curve["by next_test"].iloc[-1])
    assert (tmp_path / "net_benefit.AD_vs_NC.svg").exists()


def test_with_no_signal_most_are_intermediate_and_testing_is_not_said_to_help():
    task = study_of(*incomplete_cohort(300, shift=0)).findings.tasks[0]
    assert task.decisions.metrics.set_index("metric")["mean"]["intermediate"] > 0.65
    assert not task.testing.helps and task.testing.curve.kept.isna().all()


def test_a_measurements_interval_holds_for_one_who_lacks_what_every_training_subject_had():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 12))
    values = 2 * X[:, 0] + X[:, 10] + rng.normal(0, 0.5, 1500)
    model = VAHLPlus().train(X[:300], Numeric(values[:300]), as_cohort(X[:300]))
    low, high = model.prediction(np.where(np.arange(12) < 6, np.nan, X[300:])).interval.T
    assert np.mean((low < values[300:]) & (values[300:] < high)) == pytest.approx(0.95, abs=0.04)
