"""One study with every kind of task, from its tables to its report, model files and external cohort."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.svm import LinearSVC
from sksurv.metrics import concordance_index_censored

from support import NEW_KINDS, TASKS, as_frames, graded_cohort, kind_study, main_metric, quick_study
from viewalign import load_model
from viewalign.core.errors import InputError
from viewalign.core.files import write_tsv
from viewalign.prediction.output import check_outputs

SUBJECTS, MODALITIES = as_frames(*graded_cohort(150))
THEIR_SUBJECTS, THEIR_MODALITIES = as_frames(*graded_cohort(400, seed=1), prefix="Q")
ANSWERS = {
    "classes": ["class", "p_NC", "p_MCI", "p_AD"],
    "numeric": ["score", "low", "high"],
    "time_to_event": ["score", "risk_1", "risk_2"],
}


@pytest.fixture(scope="module")
def results():
    return quick_study(
        {"table": SUBJECTS.assign(sex=np.tile(["F", "M"], 75), centre=np.arange(150) % 3), "site": "centre"},
        MODALITIES,
        tasks=TASKS,
        subgroups=["sex"],
        added_value=True,
        external={"subjects": THEIR_SUBJECTS, "modalities": THEIR_MODALITIES},
    )


def independent_metric(kind, rows):
    if kind == "classes":
        return roc_auc_score(rows.y_true.astype(str), rows[["p_AD", "p_MCI", "p_NC"]], multi_class="ovr")
    if kind == "numeric":
        return r2_score(rows.y_true.astype(float), rows.score)
    return concordance_index_censored(rows.event == 1, rows.time, rows.score)[0]


@pytest.mark.parametrize(("kind", "metric"), [("classes", "AUC"), ("numeric", "R2"), ("time_to_event", "C")])
def test_the_metrics_follow_from_the_predictions_here_and_in_the_external_cohort(results, kind, metric):
    own = "task == @kind and method == 'vahl_plus'"
    rows = results.predictions.query(own)
    by_fold = [independent_metric(kind, part) for _, part in rows.groupby("fold")]
    np.testing.assert_allclose(results.fold_metrics.query(own)[metric], by_fold)
    expected = independent_metric(kind, rows) if kind == "numeric" else np.mean(by_fold)
    assert results.metrics.query(own).set_index("metric")["mean"][metric] == pytest.approx(expected)
    (external,) = [each.metrics.set_index("metric") for each in results.findings.external if each.task == kind]
    assert external["mean"][metric] == pytest.approx(independent_metric(kind, results.external[kind]))
    assert external["mean"][metric] == pytest.approx(expected, abs=0.12)


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_a_stored_model_predicts_as_it_did_and_may_replace_its_own_output(results, kind, tmp_path):
    results.models[kind].save(tmp_path / "model.npz")
    found = load_model(tmp_path / "model.npz").predict(THEIR_MODALITIES)
    pd.testing.assert_frame_equal(found, results.external[kind][found.columns])
    assert found.columns[1 : len(ANSWERS[kind]) + 2].tolist() == [*ANSWERS[kind], "modalities"]
    write_tsv(found, tmp_path / "scores.tsv")
    check_outputs({"--out": tmp_path / "scores.tsv"}, [], force=False)
    write_tsv(results.external[kind], tmp_path / "scores.tsv")
    with pytest.raises(InputError, match="not an earlier output"):
        check_outputs({"--out": tmp_path / "scores.tsv"}, [], force=False)


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_someone_with_no_values_gets_no_answer(results, kind):
    table = THEIR_MODALITIES["MRI"].iloc[:3].copy()
    table.iloc[0] = np.nan
    assert results.models[kind].predict({"MRI": table})[ANSWERS[kind]].count(axis=1).tolist()[:2] == [
        0,
        len(ANSWERS[kind]),
    ]


def test_probabilities_risks_and_intervals_hold_in_the_external_cohort(results):
    found = {each.task: each for each in results.findings.external}
    assert max(fit.error for kind in NEW_KINDS for fit in found[kind].calibration.values()) < 0.08
    assert found["numeric"].metrics.set_index("metric")["mean"]["coverage"] == pytest.approx(0.95, abs=0.035)
    assert (results.external["time_to_event"].eval("risk_2 > risk_1")).all()


def test_the_report_has_each_kinds_own_results_and_no_subject(results, tmp_path):
    results.write_report(tmp_path / "report.html", tmp_path)
    page, figures = (tmp_path / "report.html").read_text(), {path.stem for path in tmp_path.glob("*.svg")}
    own = {"confusion.classes", "predicted.numeric", "survival.time_to_event"}
    assert {*own, *(f"external_{name}" for name in own), "calibration.classes", "calibration.time_to_event"} <= figures
    for kind in TASKS:
        assert all((tmp_path / f"{name}.{kind}.tsv").exists() for name in ("added_value", "by_sex", "within_sites"))
    assert "AUC, NC against AD" in page and "Death without the event counts as censoring" in page
    assert ">nan" not in page and "P001" not in page


def test_two_classes_keep_their_whole_numbers_beside_other_kinds(results, tmp_path):
    write_tsv(results.predictions, tmp_path / "predictions.tsv")
    written = pd.read_csv(tmp_path / "predictions.tsv", sep="\t", dtype=str).query("task == 'two_classes'")
    assert set(written.y_true) == set(written.y_pred) == {"0", "1"} and "probability" not in written


def test_an_external_cohort_in_other_units_is_said_to_do_worse():
    theirs = {"subjects": THEIR_SUBJECTS.assign(memory=THEIR_SUBJECTS.memory + 5), "modalities": THEIR_MODALITIES}
    warnings = " ".join(kind_study("numeric", SUBJECTS, MODALITIES, external=theirs).warnings)
    assert "does worse in the external cohort" in warnings and "prediction intervals hold only" in warnings


@pytest.mark.parametrize(
    ("kind", "estimator"), [("classes", LogisticRegression), ("classes", LinearSVC), ("numeric", LinearRegression)]
)
def test_a_users_own_estimator_serves_its_kind(kind, estimator):
    results = kind_study(kind, SUBJECTS, MODALITIES, methods=[{"name": "own", "estimator": estimator}])
    assert main_metric(results, "own")["mean"] > 0.15 and results.predictions.notna().all(axis=None)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_a_measurements_unit_and_offset_change_nothing(unit):
    grids = {"boosting": {"max_depth": [2], "max_iter": [10]}}
    plain, scaled = (
        kind_study("numeric", subjects, MODALITIES, methods=["vahl_plus", "ridge", "boosting"], grids=grids)
        for subjects in (SUBJECTS, SUBJECTS.assign(memory=(SUBJECTS.memory + 1000) * unit))
    )
    columns = ["score", "low", "high"]
    np.testing.assert_allclose(scaled.predictions[columns] / unit - 1000, plain.predictions[columns], atol=1e-3)
