import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from viewalign.evaluation.statistics import (
    compare,
    corrected_test,
    holm,
    intervals,
    mcnemar,
    permutation_p,
    within_subgroup,
)


def predictions(repeats=1):
    rng = np.random.default_rng(0)
    y = np.tile([0, 1], 50)
    base = pd.DataFrame({"task": "t", "fold": np.arange(100) // 20, "subject_id": np.arange(100), "y_true": y})
    methods = [
        base.assign(method=name, score=rng.normal(size=100) + shift * (y - 0.5)) for name, shift in (("a", 2), ("b", 1))
    ]
    table = pd.concat(
        [method.assign(repeat=repeat) for method in methods for repeat in range(repeats)], ignore_index=True
    )
    return table.assign(y_pred=(table.score > 0).astype(int))


def test_the_corrected_test_is_a_t_test_with_a_wider_error():
    values = np.random.default_rng(0).normal(0.3, 1, 30)
    t = stats.ttest_1samp(values, 0).statistic / np.sqrt(1 + 30 / 9)
    result = corrected_test(np.append(values, np.nan), n_folds=10)
    assert result["p"] == pytest.approx(2 * stats.t.sf(abs(t), 29))
    assert result["high"] == pytest.approx(values.mean() * (1 + 2.04523 / t), rel=1e-5)


def test_known_answers():
    np.testing.assert_allclose(holm([0.01, 0.04, np.nan, 0.03, 0.005]), [0.03, 0.06, np.nan, 0.06, 0.02])
    assert mcnemar(np.array([1] * 8 + [0], bool), np.array([0] * 6 + [1, 1, 0], bool)) == pytest.approx(2 / 64)
    assert permutation_p(0.8, [0.5, 0.8, 0.9, 0.4]) == 0.6
    assert np.isnan(permutation_p(np.nan, [np.nan] * 99))


def test_repeats_are_never_counted_as_new_subjects():
    once, often = (compare(predictions(repeats), "a", ["b"]).iloc[0] for repeats in (1, 50))
    assert often["McNemar p"] == once["McNemar p"]
    assert often.high - often.low > 0.4 * (once.high - once.low)


def test_methods_are_compared_on_the_subjects_that_they_share():
    table = predictions()
    partial = table[(table.method == "a") & (table.subject_id % 4 < 2)].assign(method="part")
    row = compare(pd.concat([table, partial]), "a", ["part"]).iloc[0]
    assert (row.subjects, row["AUC difference"], row.p, row["McNemar p"]) == (50, 0, 1, 1)


def test_a_perfect_score_still_has_an_interval():
    table = predictions()
    row = intervals(table.assign(score=table.y_true)).query("metric == 'AUC'").iloc[0]
    assert (row["mean"], row.low, row.high) == pytest.approx((1, 0.025 ** (1 / 50), 1))


def test_a_subgroups_auc_ignores_shifts_between_folds():
    table = predictions().query("method == 'a'")
    expected = np.mean([roc_auc_score(fold.y_true, fold.score) for _, fold in table.groupby("fold")])
    assert within_subgroup(table.assign(score=table.score + 100 * table.fold))["AUC"] == pytest.approx(expected)
