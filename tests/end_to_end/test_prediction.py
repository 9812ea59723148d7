"""A study with a table, images, covariates and a second cohort; then its model on new subjects."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

from support import edit_config, read_tsv, run_workflow, write_image_study
from viewalign.cli import main
from viewalign.core.errors import InputError
from viewalign.orchestration.config_file import make_plan


def write_two_cohorts(folder):
    config = write_image_study(folder)
    rng = np.random.default_rng(3)
    subjects, mri = (pd.read_csv(folder / name, index_col=0) for name in ("subjects.csv", "mri.csv"))
    subjects = subjects.assign(age=rng.normal(70, 5, 60).round(), sex=rng.choice(["F", "M"], 60))
    mri = np.exp(mri / 4).assign(gene=rng.choice(["a", "b", "c"], 60), visit="bl").round(5)
    second = subjects.index[::4]
    for name, table in (("subjects", subjects), ("mri", mri)):
        table.drop(second).to_csv(folder / f"{name}.csv")
        table.loc[second].to_csv(folder / f"new_{name}.csv")
    (folder / "new").mkdir()
    for subject in second[second < "P030"]:
        shutil.move(folder / f"pet/{subject}.nii.gz", folder / "new")
    modalities = yaml.safe_load(config.read_text())["modalities"]
    modalities["MRI"] |= {"where": {"visit": "bl"}, "categorical": "gene", "ratios": [["x0", "x1"]]}
    new = {"MRI": {"table": "new_mri.csv", "exclude": "visit"}, "PET": {"images": "new/{subject}.nii.gz"}}
    external = {"subjects": {"table": "new_subjects.csv"}, "modalities": new}
    edit_config(
        config,
        modalities=modalities,
        methods=["vahl_plus"],
        controls=False,
        regress_out=["age", "sex"],
        external=external,
    )
    return config


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    config = write_two_cohorts(tmp_path_factory.mktemp("two"))
    run_workflow(config)
    (config.parent / "atlas.nii").unlink()  # the model must stand alone
    return config.parent


@pytest.fixture
def predict(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)

    def predict(change=lambda table: table, *options, model="results/models/AD_vs_NC.npz"):
        change(pd.read_csv("new_mri.csv")).to_csv(tmp_path / "mri.csv", index=False)
        arguments = [
            model,
            "--table",
            f"MRI={tmp_path}/mri.csv",
            "--subjects",
            "new_subjects.csv",
            "--out",
            f"{tmp_path}/out.tsv",
        ]
        done = CliRunner().invoke(main, ["predict", *arguments, *options], catch_exceptions=False)
        return done.output if done.exit_code else read_tsv(tmp_path / "out.tsv").set_index("subject_id")

    return predict


def test_predict_gives_the_external_validations_scores_and_the_report_their_auc(folder, predict):
    external = read_tsv(folder / "results/external/AD_vs_NC.tsv").set_index("subject_id")
    scored = predict(lambda table: table, "--images", "PET=new/{subject}.nii.gz")
    pd.testing.assert_frame_equal(scored, external.drop(columns="y_true"))
    assert scored.modalities.value_counts().to_dict() == {"MRI+PET": 8, "MRI": 7}
    assert scored["class"].eq("AD").equals(scored.score > 0) and scored.score_PET.notna().sum() == 8
    reported = read_tsv(folder / "results/figures/external_metrics.AD_vs_NC.tsv").set_index("metric").loc["AUC"]
    assert reported.low <= reported["mean"] == pytest.approx(roc_auc_score(external.y_true, external.score))
    for name in ("calibration.AD_vs_NC.svg", "added_value.AD_vs_NC.tsv", "weights.AD_vs_NC.PET.brain.svg"):
        assert (folder / "results/figures" / name).exists()


def test_a_score_depends_on_neither_the_batch_nor_the_tables_layout(predict):
    everyone = predict()
    alone = predict(lambda table: table.iloc[[3], ::-1].drop(columns="visit").rename(columns=str.upper))
    pd.testing.assert_frame_equal(alone, everyone.iloc[[3]], check_dtype=False)


def test_wrong_units_are_flagged(predict):
    assert not predict().out_of_range.any()
    for factor in (1000, 0.001):
        scored = predict(lambda table, factor=factor: table.assign(x3=table.x3 * factor))
        assert scored.out_of_range.all() and set(scored.out_of_range_features) == {"MRI: x3"}


def test_misuse_gets_a_message(predict, tmp_path):
    assert "lacks the columns 'x2'" in predict(lambda table: table.drop(columns="x2"))
    assert "Did you mean 'PET'" in predict(lambda table: table, "--table", "PTE=new_mri.csv")
    assert "would overwrite an input" in predict(lambda table: table, "--out", "new_subjects.csv")
    assert "not a viewalign model" in predict(model="new_mri.csv")
    np.savez(tmp_path / "future.npz", format_version=99)
    assert "model format 99" in predict(model=str(tmp_path / "future.npz"))


def test_the_model_holds_no_pickle_and_no_id(folder):
    with np.load(folder / "results/models/AD_vs_NC.npz", allow_pickle=False) as stored:
        assert [name for name, array in stored.items() if array.dtype.kind not in "fi"] == ["description"]
        assert "P0" not in str(stored["description"]) and str(folder) not in str(stored["description"])


def test_a_subject_in_both_cohorts_is_an_error(tmp_path):
    config = write_two_cohorts(tmp_path)
    with (tmp_path / "new_subjects.csv").open("a") as file:
        file.write("sub-P001,AD,70,F\n")
    with pytest.raises(InputError, match="external: 'sub-P001' are in both cohorts"):
        make_plan(config)
