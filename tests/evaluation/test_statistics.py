import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

from viewalign.core.prediction import Prediction
from viewalign.core.target import TwoClasses
from viewalign.evaluation.comparison import compare
from viewalign.evaluation.scorers import TwoClassScorer
from viewalign.evaluation.scorers.base import Scored
from viewalign.evaluation.scorers.calibration import reliability
from viewalign.evaluation.statistics import corrected_test, holm, mcnemar, permutation_p

SCORER = TwoClassScorer()


def predictions(repeats=1):
    rng = np.random.default_rng(0)
    y = np.tile([0, 1], 50)
    base = pd.DataFrame(
        {"task": "t", "fold": np.arange(100) // 20, "subject_id": range(100), "person": range(100), "y_true": y}
    )
    methods = [
        base.assign(method=name, score=rng.normal(size=100) + shift * (y - 0.3)) for name, shift in (("a", 2), ("b", 1))
    ]
    table = pd.concat(
        [method.assign(repeat=repeat) for method in methods for repeat in range(repeats)], ignore_index=True
    )
    return table.assign(y_pred=(table.score > 0).astype(int))


def fold_aucs(table):
    return np.array([metrics.roc_auc_score(fold.y_true, fold.score) for _, fold in table.groupby(["repeat", "fold"])])


def test_metrics_agree_with_scikit_learn_even_with_tied_scores():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=80)
    scores = (rng.normal(size=80) + y).round()
    called = (scores > 0).astype(int)
    assert SCORER.measure(pd.DataFrame(SCORER.columns(TwoClasses(y), Prediction(scores)))) == pytest.approx(
        {
            "ACC": metrics.accuracy_score(y, called),
            "SEN": metrics.recall_score(y, called),
            "SPE": metrics.recall_score(y, called, pos_label=0),
            "BAC": metrics.balanced_accuracy_score(y, called),
            "PPV": metrics.precision_score(y, called),
            "NPV": metrics.precision_score(y, called, pos_label=0),
            "AUC": metrics.roc_auc_score(y, scores),
        }
    )


def test_calls_are_counted_as_the_subjects_got_them_and_the_auc_fold_by_fold():
    rows = pd.DataFrame({"fold": [1, 1, 2, 2, 2, 2], "y_true": [1, 0, 1, 0, 0, 0], "score": [1, -1, 1, 2, 2, -1]})
    summary = SCORER.summarise(
        rows.assign(y_pred=rows.score > 0, subject_id=range(6), person=range(6), repeat=1)
    ).set_index("metric")
    assert summary["mean"][["SPE", "BAC", "PPV", "AUC"]].tolist() == pytest.approx(
        [2 / 4, 3 / 4, 2 / 4, (1 + 1 / 3) / 2]
    )
    assert summary.sd["SPE"] == pytest.approx(np.std([1, 1 / 3], ddof=1))


def test_the_corrected_test_is_a_t_test_with_a_wider_error():
    values = np.random.default_rng(0).normal(0.3, 1, 30)
    t = stats.ttest_1samp(values, 0).statistic / np.sqrt(1 + 30 / 9)
    result = corrected_test(np.append(values, np.nan), n_folds=10)
    assert result.p == pytest.approx(2 * stats.t.sf(abs(t), 29))
    assert result.high == pytest.approx(values.mean() * (1 + 2.04523 / t), rel=1e-5)


def test_known_answers():
    np.testing.assert_allclose(holm([0.01, 0.04, np.nan, 0.03, 0.005]), [0.03, 0.06, np.nan, 0.06, 0.02])
    assert mcnemar(np.array([1] * 8 + [0], bool), np.array([0] * 6 + [1, 1, 0], bool)) == pytest.approx(2 / 64)
    assert permutation_p(0.8, [0.5, 0.8, 0.9, 0.4]) == 0.6
    assert np.isnan(permutation_p(np.nan, [np.nan] * 99))


def test_a_comparison_is_the_first_method_less_the_other_pair_by_pair():
    table = predictions(repeats=2)
    a, b = table[table.method == "a"], table[table.method == "b"]
    differences = fold_aucs(a) - fold_aucs(b)
    both = pd.concat([a, b.sample(frac=1, random_state=0), b.assign(method="c")], ignore_index=True)
    row = compare(both, SCORER, "a", ["b", "c"]).iloc[0]
    assert row["AUC difference"] == pytest.approx(differences.mean()) and differences.mean() > 0.05
    margin = stats.t.ppf(0.975, 9) * differences.std(ddof=1) * np.sqrt(1 / 10 + 1 / 4)
    assert (row.low, row.high) == pytest.approx((differences.mean() - margin, differences.mean() + margin))
    first, second = ((rows.y_true == rows.y_pred).to_numpy()[:100] for rows in (a, b))
    assert row["McNemar p"] == pytest.approx(stats.binomtest(sum(first & ~second), sum(first != second)).pvalue)
    assert (row["p (Holm)"], row["McNemar p (Holm)"]) == pytest.approx((2 * row.p, 2 * row["McNemar p"]))


def test_repeats_are_never_counted_as_new_subjects():
    once, often = (compare(predictions(repeats), SCORER, "a", ["b"]).iloc[0] for repeats in (1, 50))
    assert often["McNemar p"] == once["McNemar p"]
    assert often.high - often.low > 0.4 * (once.high - once.low)


def test_methods_are_compared_on_the_subjects_that_they_share():
    table = predictions()
    partial = table[(table.method == "a") & (table.subject_id % 4 < 2)].assign(method="part")
    row = compare(pd.concat([table, partial], ignore_index=True), SCORER, "a", ["part"]).iloc[0]
    assert (row.subjects, row["AUC difference"], row["McNemar p"]) == (50, 0, 1)
    assert row[["low", "high", "p"]].isna().all()  # the same difference in every fold gives no interval


def test_a_person_who_is_listed_three_times_counts_once():
    once = predictions()
    thrice = pd.concat([once.assign(subject_id=once.subject_id + 100 * copy) for copy in range(3)], ignore_index=True)
    pd.testing.assert_frame_equal(compare(thrice, SCORER, "a", ["b"]), compare(once, SCORER, "a", ["b"]))
    first, second = (SCORER.summarise(table[table.method == "a"]) for table in (thrice, once))
    pd.testing.assert_frame_equal(first, second, atol=0.01)


def test_a_subgroups_figures_agree_with_scikit_learn_and_ignore_shifts_between_folds():
    table = predictions().query("method == 'a'")
    found = SCORER.estimates(table.assign(score=table.score + 100 * table.fold), Scored(0.5, is_part=True))["mean"]
    specificity, sensitivity = metrics.recall_score(table.y_true, table.y_pred, average=None)
    assert sensitivity > specificity + 0.1
    assert found[["AUC", "SEN", "SPE"]].tolist() == pytest.approx([fold_aucs(table).mean(), sensitivity, specificity])


def test_the_roc_curve_is_that_of_the_subjects_and_passes_through_their_calls():
    table = predictions().query("method == 'b'")
    curve, found = SCORER.curves(table)["roc"], SCORER.measure(table)
    assert np.trapezoid(curve, curve.index) == pytest.approx(metrics.roc_auc_score(table.y_true, table.score), abs=0.01)
    at = round(100 * (1 - found["SPE"]))
    assert curve.iloc[at - 1] <= found["SEN"] <= curve.iloc[at + 1]


def test_calibration_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    probability = rng.random(200)
    y = (rng.random(200) < probability**2).astype(int)
    found = reliability(y, probability, pd.DataFrame({"person": range(200), "repeat": 1}), trained=0)
    observed, predicted = calibration_curve(y, probability, n_bins=10, strategy="quantile")
    np.testing.assert_allclose(found.bins[["predicted", "observed"]].T, [predicted, observed])
    assert found.brier == pytest.approx(metrics.brier_score_loss(y, probability))
    assert found.brier_of_prevalence == pytest.approx(metrics.brier_score_loss(y, np.full(200, y.mean())))


def test_the_test_of_calibration_keeps_its_level_and_sees_overconfidence():
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.1, 0.9, 300)

    def p(probability):
        rows = pd.DataFrame({"person": range(300), "repeat": 1})
        return reliability((rng.random(300) < truth).astype(int), probability, rows, trained=0).p

    assert 0.01 <= np.mean([p(truth) < 0.05 for _ in range(200)]) <= 0.1
    assert p(truth**3 / (truth**3 + (1 - truth) ** 3)) < 1e-4
