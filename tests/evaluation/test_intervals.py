import numpy as np
import pandas as pd
import pytest
from scipy import stats

from viewalign.core.folds import draw_folds
from viewalign.core.prediction import Prediction
from viewalign.core.target import TwoClasses
from viewalign.evaluation.scorers import TwoClassScorer
from viewalign.evaluation.scorers.auc import auc
from viewalign.evaluation.scorers.base import Scored

SCORER, EXTERNAL = TwoClassScorer(), Scored(trained=0)


def table(y, scores, fold=1, **more):
    ids = np.arange(len(y))
    return pd.DataFrame(SCORER.columns(TwoClasses(y), Prediction(scores))).assign(
        repeat=1, fold=fold, subject_id=ids, person=ids, **more
    )


def width(rows, metric, scored):
    found = SCORER.estimates(rows, scored).loc[metric]
    return found.high - found.low


@pytest.mark.parametrize("right", [0, 13, 20])
def test_a_fixed_models_sensitivity_has_wilsons_interval(right):
    rows = table(np.repeat([1, 0], 20), np.where(np.arange(40) < right, 1.0, -1.0))
    expected = stats.binomtest(right, 20).proportion_ci(method="wilson")
    assert SCORER.estimates(rows, EXTERNAL).loc["SEN"].tolist() == pytest.approx([right / 20, *expected], abs=1e-6)


def test_a_fixed_models_auc_interval_has_the_width_of_the_aucs_own_spread():
    rng, y = np.random.default_rng(0), np.repeat([1, 0], [60, 140])
    aucs = auc(y, rng.normal(y, 1, (4000, 200)))
    typical = rng.normal(y, 1, (50, 200))
    scores = typical[np.argmin(np.abs(auc(y, typical) - aucs.mean()))]
    assert width(table(y, scores), "AUC", EXTERNAL) == pytest.approx(2 * 1.96 * aucs.std(), rel=0.06)


def test_with_no_signal_the_cross_validated_intervals_cover_chance():
    rng, y, covered = np.random.default_rng(0), np.repeat([1, 0], 50), []
    folds = draw_folds(y, 5, [0])
    for _ in range(200):
        X, scores = rng.normal(size=(100, 20)), np.zeros(100)
        for fold in range(1, 6):
            cases, controls = (X[(folds != fold) & (y == label)].mean(axis=0) for label in (1, 0))
            scores[folds == fold] = (X[folds == fold] - (cases + controls) / 2) @ (cases - controls)
        found = SCORER.estimates(table(y, scores, folds), Scored()).loc[["AUC", "SEN", "SPE"]]
        covered.append((found.low < 0.5) & (found.high > 0.5))
    assert pd.DataFrame(covered).mean().between(0.91, 0.99).all()


def test_one_repeat_of_unequal_folds_is_about_as_sure_as_its_number_of_cases():
    y = np.repeat([1, 0], 68)
    scores = np.where(np.arange(136) < 50, 1.0, -1.0)
    assert 0.2 < width(table(y, scores, np.where(np.arange(136) % 68 < 55, 1, 2)), "SEN", Scored()) < 0.25


def test_a_small_fold_that_weighs_as_much_as_a_large_one_widens_the_aucs_interval():
    y = np.arange(200) % 2
    scores = np.random.default_rng(0).normal(y)
    even, uneven = (width(table(y, scores, np.arange(200) < cut), "AUC", Scored()) for cut in (100, 16))
    assert uneven > 1.5 * even


def test_families_whose_members_are_alike_count_for_less():
    rng, family = np.random.default_rng(0), np.arange(240) // 4
    y = family % 2
    alike, unalike = rng.normal(size=60)[family] + y, rng.normal(size=240) + y
    ratios = [
        width(table(y, scores, group=family), "AUC", Scored()) / width(table(y, scores), "AUC", Scored())
        for scores in (alike, unalike)
    ]
    assert ratios == pytest.approx([2, 1], rel=0.15)
