"""The diagnosis under another name, and fits that failed."""

import numpy as np
import pytest

from support import main_auc, quick_study, study_frames
from viewalign import InputError

SUBJECTS, MODALITIES = study_frames(80, shift=0)
CASE, MRI = (SUBJECTS.label == "AD").to_numpy(), MODALITIES["MRI"]
ONE_CHANGED = CASE ^ (np.arange(80) == 5)
ROW = np.arange(80)


def study(mri, subjects=SUBJECTS, **settings):
    return quick_study(subjects, {"MRI": mri}, **settings)


@pytest.mark.parametrize(
    ("code", "settings"),
    [
        (ONE_CHANGED.astype(int), {}),
        (np.where(CASE, 3, 1 + (ROW % 7 == 0)), {}),
        (np.where(CASE, 2, 1 + 2 * (ROW % 2)), {}),  # no order of the levels gives the class
        (np.where(CASE, ROW % 2, 2 + ROW % 2), {"categorical": ["DX"]}),
        (np.where(ROW < 30, np.nan, ONE_CHANGED), {}),
        (1 + ONE_CHANGED, {"divide_by": "x0"}),
        (ONE_CHANGED.astype(int), {"columns": ["x*", "D*"]}),
    ],
)
def test_a_code_that_nearly_gives_the_label_is_refused(code, settings):
    with pytest.raises(InputError, match=r"column 'DX'.*diagnosis in another form"):
        study({"table": MRI.assign(DX=code), **settings})


def test_named_exactly_it_stays_and_is_named_beside_the_answer():
    results = study({"table": MRI.assign(amyloid=ONE_CHANGED), "columns": ["x*", "amyloid"]})
    assert main_auc(results)["vahl_plus"] > 0.95 and any("'amyloid' alone gives" in text for text in results.warnings)


def test_an_ordinary_rating_stays_unremarked():
    rating = np.random.default_rng(0).binomial(4, 0.3 + 0.3 * CASE)
    assert not any("rating" in text for text in study(MRI.assign(rating=rating), methods=["zero"]).warnings)


def test_a_measurement_that_nearly_separates_stays_and_is_named():
    results = study(MRI.assign(ADAS=MRI.x0 - 4 * CASE), methods=["zero"])
    assert "each of 'ADAS (MRI)' alone nearly separates" in results.warnings[0]


@pytest.mark.parametrize("settings", [{"covariates": ["MMSE"]}, {"regress_out": ["MMSE"]}])
def test_a_covariate_is_a_feature_only_if_columns_names_it(settings):
    mmse = np.random.default_rng(0).normal(size=80)
    mri, subjects = MRI.assign(mmse=mmse), SUBJECTS.assign(MMSE=mmse)
    unasked, asked = (study(table, subjects, **settings) for table in (mri, {"table": mri, "columns": ["x*", "MMSE"]}))
    assert ["mmse" in results.models["AD_vs_NC"].features["MRI"] for results in (unasked, asked)] == [False, True]
    assert any("a covariate, site or group" in text for text in unasked.warnings)


def test_a_method_that_gives_everyone_one_score_has_failed_and_is_not_at_chance(tmp_path):
    dummy = {"name": "dummy", "estimator": "sklearn.dummy.DummyClassifier"}
    results = study(MRI, methods=[dummy, "zero"])
    assert results.metrics.query("method == 'dummy'")[["mean", "low", "high"]].isna().all(axis=None)
    assert results.fold_metrics.query("method == 'dummy'").AUC.isna().all() and main_auc(results)["availability"] == 0.5
    assert "dummy failed" in results.warnings[0] and "0.500" not in repr(results)
    results.write_report(tmp_path / "report.html")


def test_vahl_plus_with_nothing_to_learn_from_has_failed(tmp_path):
    results = study(MRI * 0 + 1)
    assert "vahl_plus failed" in results.warnings[0]
    results.write_report(tmp_path / "report.html")


def test_with_no_skill_vahl_plus_still_ranks_but_claims_nothing():
    scores = [study(study_frames(80, shift=0, seed=seed)[1]["MRI"]).predictions for seed in range(1, 4)]
    for table in scores:
        assert table.query("method == 'vahl_plus'").groupby("fold").score.nunique().min() > 20
    assert np.median([table.query("method == 'vahl_plus'").score.abs().median() for table in scores]) < 0.3
