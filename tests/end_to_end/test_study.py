"""One tiny study, run for real."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from support import edit_config, read_tsv, run_workflow, viewalign, write_study
from viewalign import VAHL
from viewalign.orchestration.paths import WORKFLOW


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    config = write_study(tmp_path_factory.mktemp("study") / "a {folder} with 'quotes'")
    run_workflow(config)
    return config.parent


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "moved") / "config.yaml"


def test_the_results_agree_with_each_other(finished):
    results = finished / "results"
    predictions, metrics = read_tsv(results / "predictions.tsv"), read_tsv(results / "metrics.tsv")
    assert " ".join(predictions) == "task method repeat fold subject_id y_true y_pred score"
    assert " ".join(metrics) == "task method metric mean sd low high"
    splits = read_tsv(results / "splits/AD_vs_NC.tsv").set_index("subject_id").fold
    for method in ("vahl", "logistic"):
        rows = predictions[predictions.method == method]
        assert rows.set_index("subject_id").fold.sort_index().equals(splits)
        aucs = [roc_auc_score(fold.y_true, fold.score) for _, fold in rows.groupby("fold")]
        reported = metrics.set_index(["method", "metric"]).loc[method, "AUC"]
        assert (reported["mean"], reported.sd) == pytest.approx((np.mean(aucs), np.std(aucs, ddof=1)))
        assert reported["mean"] > 0.7
    assert {path.name for path in (results / "hypergraphs/AD_vs_NC").iterdir()} == {"MRI.npz", "CSF.npz", "MRI+CSF.npz"}


def test_the_workflow_gives_what_the_library_gives(finished):
    results = finished / "results"
    rows = read_tsv(results / "predictions.tsv").query("method == 'vahl'").set_index("subject_id").sort_index()
    X = pd.concat(
        [read_tsv(results / f"features/{name}.tsv").set_index("subject_id") for name in ("MRI", "CSF")], axis=1
    )
    chosen = read_tsv(results / "chosen_settings.tsv").query("method == 'vahl' and fold == 2")
    model = VAHL({"MRI": slice(6), "CSF": slice(6, 8)}, **dict(zip(chosen.setting, chosen.value, strict=True)))
    model.fit(X, rows.y_true.mask(rows.fold == 2, -1))
    np.testing.assert_allclose(model.scores_[rows.fold == 2], rows.score[rows.fold == 2], atol=1e-8)


def test_the_report_names_no_subject_and_no_folder(finished):
    page = (finished / "results/report.html").read_text()
    text = "".join(line for line in page.splitlines() if "base64" not in line)
    assert "AD_vs_NC" in text
    assert "P00" not in text and str(finished.parent) not in text and "Simulated" not in text


def test_on_fixed_splits_flipped_labels_leave_their_folds_scores_identical(finished, copy):
    splits = read_tsv(shutil.copy(finished / "results/splits/AD_vs_NC.tsv", copy.parent / "splits.tsv"))
    edit_config(copy, evaluation={"splits": "splits.tsv", "inner_folds": 2})
    subjects = pd.read_csv(copy.parent / "subjects.csv")
    subjects["label"] = subjects.label.mask(splits.fold == 1, subjects.label.map({"AD": "NC", "NC": "AD"}))
    subjects.to_csv(copy.parent / "subjects.csv", index=False)
    run_workflow(copy)
    before, after = (read_tsv(folder / "results/predictions.tsv") for folder in (finished, copy.parent))
    held_out = before.fold == 1
    assert after.y_true[held_out].equals(1 - before.y_true[held_out])
    assert after.score[held_out].equals(before.score[held_out])
    assert not after.score[~held_out].equals(before.score[~held_out])


def test_plain_snakemake_finds_nothing_to_do_and_inherits_nothing_from_the_demo(finished):
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--configfile", finished / "config.yaml"]
    done = subprocess.run(command, cwd=WORKFLOW, capture_output=True, text=True, check=True)
    assert "Nothing to be done" in done.stdout + done.stderr


@pytest.mark.parametrize("command", ["check", "run"])
def test_bad_input_gets_one_plain_message(study, command):
    table = study.parent / "csf.csv"
    table.write_text(table.read_text() + "P999,1,2,3\n")
    done = viewalign(command, study, cwd=study.parent, check=False)
    assert done.returncode == 1
    assert "csf.csv, row" in done.stdout and "Traceback" not in done.stdout
    assert not (study.parent / "results").exists()
