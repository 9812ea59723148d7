"""The same study through Snakemake and through `run_study`, with a user's own estimator beside the config."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

from support import NEW_KINDS, TASKS, edit_config, outcomes, read_tsv, run_workflow, write_study
from viewalign import load_model, run_study

MODULE = """
from sklearn.neighbors import KNeighborsClassifier

from lab_settings import POWER


class Neighbours(KNeighborsClassifier):
    def predict_proba(self, X):
        return super().predict_proba(X) ** POWER
"""
OWN = {"name": "my $neighbours$", "estimator": "lab_models.Neighbours", "grid": {"n_neighbors": [3, 9]}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("both")
    config = write_study(folder, n=90)
    rng = np.random.default_rng(0)
    subjects = pd.read_csv(folder / "subjects.csv").assign(**outcomes(rng.normal(size=90)), age=rng.normal(70, 5, 90))
    subjects[:70].to_csv(folder / "subjects.csv", index=False)
    subjects[70:].to_csv(folder / "second.csv", index=False)
    (folder / "lab_models.py").write_text(MODULE)
    (folder / "lab_settings.py").write_text("POWER = 1")
    edit_config(
        config,
        tasks={"AD_vs_NC": TASKS["two_classes"]} | {kind: TASKS[kind] for kind in NEW_KINDS},
        min_view_size=10,
        controls=False,
        methods=["vahl_plus", "vahl", OWN],
        covariates=["age"],
        regress_out=["age"],
        spectral={"primary": "MRI", "secondary": "CSF", "target": "memory", "p": [2], "r": [1]},
        external={"subjects": {"table": "second.csv"}, "modalities": {"MRI": {"table": "mri.csv"}}},
    )
    run_workflow(config)
    return folder


def test_they_give_the_same_tables_report_and_model(folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    subjects, second, mri, csf = (
        pd.read_csv(folder / f"{name}.csv", index_col=0) for name in ("subjects", "second", "mri", "csf")
    )
    settings = yaml.safe_load((folder / "config.yaml").read_text()) | {
        "subjects": subjects,
        "modalities": {"MRI": mri, "CSF": csf},
        "external": {"subjects": second, "modalities": {"MRI": mri}},
    }
    results = run_study(**settings)
    assert OWN["name"] in set(results.predictions.method)
    tables = {name: getattr(results, name) for name in ("predictions", "metrics", "fold_metrics", "chosen_settings")}
    tables |= {f"spectral/tables/{name}": table for name, table in results.spectral.items()}
    for task in settings["tasks"]:
        tables |= {f"splits/{task}": results.splits[task], f"external/{task}": results.external[task]}
    for name, table in tables.items():
        table.to_csv(tmp_path / "table.tsv", sep="\t", index=False)
        pd.testing.assert_frame_equal(
            read_tsv(tmp_path / "table.tsv"), read_tsv(folder / f"results/{name}.tsv"), atol=1e-9
        )

    results.write_report(tmp_path / "report.html", tmp_path / "figures")
    assert (folder / "results/figures/added_value.time_to_event.tsv").exists()
    for path in (folder / "results/figures").glob("*.tsv"):
        if not path.name.startswith(("run_times", "versions")):
            pd.testing.assert_frame_equal(read_tsv(tmp_path / "figures" / path.name), read_tsv(path), atol=1e-9)
    for task in settings["tasks"]:
        models = results.models[task], load_model(folder / f"results/models/{task}.npz")
        pd.testing.assert_frame_equal(*(model.predict({"MRI": mri[70:]}, second) for model in models))


@pytest.mark.parametrize("module", ["lab_models.py", "lab_settings.py"])
def test_editing_the_estimators_code_reruns_its_jobs_alone(folder, tmp_path, module):
    study = shutil.copytree(folder, tmp_path / "study")
    with (study / module).open("a") as file:
        file.write("\nPOWER = 2\n")
    due = run_workflow(study / "config.yaml", "--dry-run")
    assert due == {
        *(f"evaluate/{task}/my~20~24neighbours~24/1" for task in ("AD_vs_NC", "classes")),
        *(f"{rule}/{task}" for rule in ("final_model", "external") for task in ("AD_vs_NC", *NEW_KINDS)),
        "metrics",
        "report",
    }
