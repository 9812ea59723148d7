"""Which jobs each kind of change reruns. Most are listed by a dry run; the last tests run them."""

import os
import shutil
import signal
import time

import pandas as pd
import pytest
import yaml

from support import block_atlas, edit_config, run_workflow, save_image, start_viewalign, viewalign, write_image_study
from viewalign.orchestration.paths import WORKFLOW

SUMMARIES = {"metrics", "report"}
VAHL, LOGISTIC = "evaluate/AD_vs_NC/vahl/1", "evaluate/AD_vs_NC/logistic/1"


def hypergraphs(*views):
    return {f"hypergraphs/AD_vs_NC/{view}" for view in views}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    config = write_image_study(tmp_path_factory.mktemp("reruns"))
    modalities = yaml.safe_load(config.read_text())["modalities"] | {"CSF": {"table": "csf.csv"}}
    edit_config(
        config,
        modalities=modalities,
        methods=["vahl", "logistic"],
        controls=False,
        views=[["MRI"], ["PET"], ["MRI", "CSF"]],
    )
    run_workflow(config)
    return config.parent


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "study") / "config.yaml"


def due(study):
    return run_workflow(study, "--dry-run")


def change_csf(study):
    table, before = study.parent / "csf.csv", (study.parent / "csf.csv").stat()
    (pd.read_csv(table, index_col=0) ** 3).to_csv(table)
    os.utime(table, ns=(before.st_atime_ns, before.st_mtime_ns - 10**15))


def add_subject(study):
    with (study.parent / "subjects.csv").open("a") as file:
        file.write("P100,AD\n")
    save_image(study.parent / "pet/P100.nii.gz", 1.5 + block_atlas() / 100)


def test_moving_or_touching_everything_reruns_nothing(study):
    for path in study.parent.rglob("*"):
        if "results" not in path.parts:
            os.utime(path)
    assert due(study) == set()


def test_a_new_method(study):
    edit_config(study, methods=["vahl", "logistic", "vahl_unaligned"])
    assert due(study) == {"evaluate/AD_vs_NC/vahl_unaligned/1"} | SUMMARIES


def test_a_new_task(study):
    edit_config(study, tasks=yaml.safe_load(study.read_text())["tasks"] | {"new": {"positive": "NC", "negative": "AD"}})
    own = {
        job.replace("AD_vs_NC", "new")
        for job in {VAHL, LOGISTIC, "splits/AD_vs_NC"} | hypergraphs("MRI", "PET", "MRI+CSF")
    }
    assert due(study) == own | SUMMARIES


def test_a_changed_table_under_an_old_date(study):
    change_csf(study)
    assert due(study) == {"features/CSF", VAHL, LOGISTIC} | hypergraphs("MRI+CSF") | SUMMARIES


def test_a_changed_image_under_its_old_date(study):
    before = (study.parent / "pet/P004.nii.gz").stat()
    os.utime(
        save_image(study.parent / "pet/P004.nii.gz", 1.0 + block_atlas()), ns=(before.st_atime_ns, before.st_mtime_ns)
    )
    (batch,) = due(study) - ({"qc", "features/PET", VAHL, LOGISTIC} | hypergraphs("PET") | SUMMARIES)
    assert batch.startswith("scan_batch/PET/")


@pytest.mark.parametrize(
    ("settings", "jobs"),
    [
        ({"hypergraph": {"betas": [1]}}, {VAHL} | hypergraphs("MRI", "PET", "MRI+CSF")),
        ({"grids": {"vahl": {"mu": [0.1, 10], "lam": [100]}, "logistic": {"C": [1]}}}, {LOGISTIC}),
        (
            {"evaluation": {"folds": 3, "repeats": 2, "inner_folds": 2}},
            {VAHL[:-1] + "2", LOGISTIC[:-1] + "2", "splits/AD_vs_NC"},
        ),
    ],
)
def test_a_changed_setting(study, settings, jobs):
    edit_config(study, **settings)
    assert due(study) == jobs | SUMMARIES


@pytest.mark.parametrize(
    ("module", "jobs"),
    [
        (None, set()),
        ("report/methods.py", {"report"}),
        ("report/templates/report.html", {"report", "qc"}),
        ("models/rivals/logistic.py", {LOGISTIC} | SUMMARIES),
        ("models/vahl/hypergraph/events.py", {VAHL} | hypergraphs("MRI", "PET", "MRI+CSF") | SUMMARIES),
    ],
)
def test_a_reinstalled_or_changed_library(study, tmp_path, monkeypatch, module, jobs):
    for name in ("src", "scripts", "workflow", "envs", "profiles"):
        shutil.copytree(WORKFLOW / name, tmp_path / name, copy_function=shutil.copy)
    shutil.copy(WORKFLOW / "Snakefile", tmp_path)
    if module:
        with (tmp_path / "src/viewalign" / module).open("a") as file:
            file.write("CHANGED = True\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src"))
    assert due(study) == jobs


def test_without_snakemakes_records_nothing_is_trusted(study):
    shutil.rmtree(study.parent / "results/.snakemake")
    assert due(study) >= {"features/MRI", "features/PET", VAHL, LOGISTIC}


def test_after_changes_and_a_kill_the_results_are_those_of_a_fresh_run_beside_it(study, tmp_path):
    change_csf(study)
    add_subject(study)
    edit_config(study, evaluation={"folds": 3, "repeats": 2, "inner_folds": 2})
    fresh = shutil.copytree(study.parent, tmp_path / "fresh", ignore=shutil.ignore_patterns("results"))
    beside = start_viewalign("run", fresh / "config.yaml", "--cores", "1", cwd=tmp_path)

    doomed = start_viewalign("run", study, "--verbose", "--cores", "1", cwd=tmp_path)
    for line in doomed.stdout:
        if "log: logs/evaluate/" in line:
            break
    # Snakemake marks a job's outputs as incomplete just after it starts the job, long before any is written.
    while doomed.poll() is None and not any((study.parent / "results/.snakemake/incomplete").glob("*")):
        time.sleep(0.01)
    os.killpg(doomed.pid, signal.SIGSTOP)
    assert "Another run is using" in viewalign("run", study, cwd=tmp_path, check=False).stdout
    os.killpg(doomed.pid, signal.SIGKILL)
    doomed.communicate()
    (study.parent / f"results/work/runs/{line.split('evaluate/')[1].strip().removesuffix('.log')}.json").write_text(
        '[{"task": "AD_'
    )

    assert not [job for job in run_workflow(study) if job.startswith(("features", "scan_batch"))]
    measured = [
        line
        for log in (study.parent / "results/logs/scan_batch/PET").iterdir()
        if log.stat().st_mtime > study.stat().st_mtime
        for line in log.read_text().splitlines()
        if line.startswith("Measuring")
    ]
    assert len(measured) == 1 and "P100" in measured[0]
    assert beside.communicate()[0] and beside.returncode == 0
    for name in ("predictions.tsv", "metrics.tsv", "features/PET.tsv", "qc.tsv"):
        assert (study.parent / "results" / name).read_bytes() == (fresh / "results" / name).read_bytes()
