"""A study from data frames."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score

from support import quick_study, study_frames
from viewalign import InputError, VAHLPlus


@pytest.fixture(scope="module")
def frames():
    subjects, modalities = study_frames(90, share=0.4)
    return subjects.assign(sex=np.tile(["F", "M", "M"], 30)), modalities


@pytest.fixture(scope="module")
def results(frames):
    evaluation = {"folds": 3, "repeats": 2, "inner_folds": 2, "permutations": 3}
    return quick_study(*frames, subgroups=["sex"], evaluation=evaluation)


def test_it_needs_no_snakemake_and_writes_nothing(tmp_path):
    code = """
import sys
sys.modules["snakemake"] = None
import numpy as np, pandas as pd, viewalign
ids = [f"P{number}" for number in range(40)]
subjects = pd.DataFrame({"label": ["AD", "NC"] * 20}, ids)
mri = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), ids)
tasks = {"t": {"positive": "AD", "negative": "NC"}}
print(viewalign.run_study(subjects, {"MRI": mri}, tasks=tasks, methods="zero", evaluation={"folds": 2, "repeats": 1}))
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "zero classified AD against NC" in done.stdout, done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_fold_is_the_public_estimator_fitted_on_the_other_folds(frames, results):
    subjects, modalities = frames
    X, y = pd.concat(modalities.values(), axis=1), (subjects.label == "AD").astype(int)
    fold = results.predictions.query("method == 'vahl_plus' and repeat == 2 and fold == 3")
    model = VAHLPlus({name: list(table) for name, table in modalities.items()})
    model.fit(X.drop(fold.subject_id), y.drop(fold.subject_id))
    np.testing.assert_allclose(fold.score, model.decision_function(X.loc[fold.subject_id]), atol=1e-9)
    np.testing.assert_array_equal(fold.y_true, y[fold.subject_id])


def test_each_repeat_has_its_own_folds_which_can_be_given_back(frames, results):
    splits = results.splits["AD_vs_NC"]
    folds = splits.pivot(index="subject_id", columns="repeat", values="fold")
    assert not folds[1].equals(folds[2])
    again = quick_study(*frames, evaluation={"splits": splits, "inner_folds": 2}, n_jobs=2)
    pd.testing.assert_frame_equal(again.predictions, results.predictions)


def test_subgroups_hold_the_right_subjects(frames, results):
    rows = results.predictions.query("method == 'vahl_plus'")
    women = rows[rows.subject_id.map(frames[0].sex) == "F"]
    shown = results.findings.tasks[0].subgroups["sex"].set_index(["method", "group"]).loc["vahl_plus", "F"]
    assert shown.subjects == 30
    assert pytest.approx(recall_score(women.y_true, women.y_pred, average=None)) == (shown.SPE, shown.SEN)


def test_the_calibration_follows_from_the_held_out_scores(results):
    rows, found = results.predictions.query("method == 'vahl_plus'"), results.findings.tasks[0].calibration
    probability = 1 / (1 + np.exp(-rows.score) * 0.6 / 0.4)
    assert found.fits["positive"].brier == pytest.approx(np.mean((probability - rows.y_true) ** 2))


def test_it_shows_its_answer_in_a_notebook_and_writes_the_report(results, tmp_path):
    auc = results.metrics.set_index(["method", "metric"])["mean"]["vahl_plus", "AUC"]
    results.write_report(tmp_path / "report.html")
    for text in (repr(results), results._repr_html_(), (tmp_path / "report.html").read_text()):
        assert f"{auc:.3f} (" in text and "0.25 (3 shuffles)" in text and "figures/" not in text
    results.write_report(tmp_path / "report.html", figures=tmp_path / "figures")
    assert (tmp_path / "figures/roc.AD_vs_NC.svg").exists()


def test_names_stay_text_in_a_notebook(frames):
    results = quick_study(*frames, tasks={"<b>": {"positive": "AD", "negative": "NC"}}, methods=["zero"])
    assert "&lt;b&gt;" in results._repr_html_()


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.iloc[::-1, ::-1],
        lambda table: table.reset_index(),
        lambda table: table.rename_axis(None),
        lambda table: table.rename(index="sub-{}".format).rename_axis("RID"),
        lambda table: table.reindex([f"P{number:03d}" for number in range(90)]).convert_dtypes(),
        lambda table: table.assign(scanned=pd.Timestamp("2020-01-02"), remark="line\nbreak, 'and' \"quotes\""),
    ],
)
def test_other_ways_to_hold_a_table_give_the_same_scores(frames, change):
    subjects, modalities = frames
    changed = {"MRI": modalities["MRI"], "CSF": change(modalities["CSF"])}
    before = changed["CSF"].copy()
    found, expected = (quick_study(subjects, tables, methods=["zero"]).predictions for tables in (changed, modalities))
    pd.testing.assert_frame_equal(found, expected)
    pd.testing.assert_frame_equal(changed["CSF"], before)


def test_a_tables_settings_are_given_as_in_a_config(frames):
    subjects, modalities = frames
    subjects = subjects.rename(columns={"label": "DX"})
    mri = modalities["MRI"].assign(gene=pd.Categorical(np.arange(90) % 3))
    csf = {"table": modalities["CSF"], "columns": ["x10"], "ratios": [["x10", "x11"]]}
    features = quick_study({"table": subjects, "label": "DX"}, {"MRI": mri, "CSF": csf}).models["AD_vs_NC"].features
    assert features["CSF"] == ["x10", "x10/x11"] and features["MRI"][-3:] == ["gene=0", "gene=1", "gene=2"]


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda table: table.reset_index(drop=True), {}, "'MRI': its index is just the row numbers"),
        (lambda table: pd.concat([table, table[:1]]), {}, "subject 'P000' is in rows 1, 91"),
        (lambda table: table.assign(x2=np.inf), {}, "'MRI', subject 'P000', column 'x2': 'inf' is not a finite"),
        (lambda table: table.rename(index="Q{}".format), {}, "only 0 of its 90 IDs"),
        (lambda table: table.set_index("x0", append=True), {}, "several levels"),
        (lambda table: {"images": "{subject}.nii", "kind": "t1"}, {}, "images are measured by `viewalign run`"),
        (lambda table: table.to_numpy(), {}, "modalities.MRI: expected keys"),
        (lambda table: table, {"evaluaton": {}}, "unknown key 'evaluaton'. Did you mean 'evaluation'"),
        (lambda table: table, {"evaluation": {"folds": 50}}, "too few for 50 folds"),
        (lambda table: table, {"tasks": {}}, "give at least one"),
    ],
)
def test_faults_get_the_workflows_messages(frames, change, settings, message):
    with pytest.raises(InputError, match=message):
        quick_study(frames[0], {"MRI": change(frames[1]["MRI"])}, **settings)


def test_notes_are_shown(frames, caplog):
    quick_study(frames[0][5:], frames[1], methods=["zero"])
    assert "MRI: 5 IDs are not in the subjects table" in caplog.text
