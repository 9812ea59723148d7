import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import brier_score_loss, roc_auc_score

from support import TASKS, as_frames, graded_cohort, incomplete_cohort, kind_study, outcomes
from viewalign import VAHLPlus


def with_a_copy_and_a_marker(n=500):
    """PET repeats MRI, and CSF tells something new."""
    X, _ = incomplete_cohort(n, shift=0)
    old, new = np.random.default_rng(1).normal(size=(2, n, 1))
    X = 0.4 * X + np.hstack([np.tile(old, 10), np.tile(new, 2)])
    return as_frames(X, outcomes((old + new)[:, 0] / np.sqrt(2)) | {"score": old[:, 0]})


@pytest.mark.parametrize("kind", TASKS)
def test_a_new_marker_adds_and_a_copy_of_an_old_one_does_not(kind):
    evaluation = {"folds": 5, "repeats": 1, "inner_folds": 2}
    results = kind_study(kind, *with_a_copy_and_a_marker(), added_value=True, baseline=["MRI"], evaluation=evaluation)
    table = results.added_value[kind]
    assert table.added.unique().tolist() == ["PET", "CSF", "PET, CSF"] and set(table.over) == {"MRI"}
    marker, copy = (table[table.added == name] for name in ("CSF", "PET"))
    assert marker["mean"].iloc[0] > 0.05 and marker.low.iloc[0] > 0 > marker.high.iloc[-1]
    assert copy.low.iloc[0] < 0 and abs(copy["mean"].iloc[0]) < 0.03


def test_the_figures_are_those_of_refitting_by_hand_on_the_same_folds():
    subjects, modalities = as_frames(*graded_cohort(180))
    subjects["age"] = np.random.default_rng(0).normal(70, 5, 180)
    results = kind_study("two_classes", subjects, modalities, added_value=True, baseline=["age"])
    folds = results.splits["two_classes"].set_index("subject_id").fold
    y, X = subjects.label[folds.index] == "AD", subjects[["age"]].join(modalities["CSF"]).loc[folds.index]

    def by_fold(columns):
        for fold in (1, 2, 3):
            model, judged = VAHLPlus(columns).fit(X[folds != fold], y[folds != fold]), (folds == fold) & X.x10.notna()
            probability = model.predict_proba(X[judged])[:, 1]
            yield roc_auc_score(y[judged], probability), brier_score_loss(y[judged], probability)

    without, with_it = (np.array(list(by_fold({"age": ["age"]} | more))) for more in ({}, {"CSF": ["x10", "x11"]}))
    found, gains = results.added_value["two_classes"].query("added == 'CSF'"), with_it - without
    margins = stats.t.ppf(0.975, 2) * gains.std(axis=0, ddof=1) * np.sqrt(1 / 3 + 1 / 2)
    expected = [without.mean(axis=0), with_it.mean(axis=0), gains.mean(axis=0) + margins]
    np.testing.assert_allclose(found[["without", "with", "high"]].T, expected, atol=1e-6)
    assert found.metric.tolist() == ["AUC", "Brier"] and set(found.subjects) == {X.x10.count()}


def test_covariates_reach_the_refits_and_never_the_primary_model_or_its_tables():
    subjects, modalities = as_frames(*graded_cohort(120))
    subjects["MMSE"] = subjects.memory + np.random.default_rng(0).normal(0, 0.3, 120)
    plain, given = (
        kind_study("numeric", subjects, modalities, controls=False, **more)
        for more in ({}, {"covariates": ["MMSE"], "added_value": True})
    )
    pd.testing.assert_frame_equal(given.predictions, plain.predictions)
    assert given.models["numeric"].features == plain.models["numeric"].features and not plain.added_value
    table = given.added_value["numeric"].query("metric == 'R2' and complete")
    assert table.over.tolist() == ["MMSE, PET, CSF", "MMSE, MRI, CSF", "MMSE, MRI, PET", "MMSE"]
    assert table.without.min() > 0.9


@pytest.mark.parametrize("settings", [{}, {"harmonize": {"site": "site", "keep": ["score"]}, "adjust_on": ["NC"]}])
def test_a_baseline_column_that_is_regressed_out_elsewhere_keeps_its_worth(settings):
    subjects, modalities = with_a_copy_and_a_marker(300)
    subjects["site"] = np.arange(300) % 3
    more = {"added_value": True, "baseline": ["score", "site"], "regress_out": ["score"]}
    table = kind_study("time_to_event", subjects, modalities, **more, **settings).added_value["time_to_event"]
    assert table.query("metric == 'C'").without.min() > 0.64
