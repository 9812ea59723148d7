"""Nothing that is out of date stands where a current result would."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from support import edit_config, read_tsv, run_workflow, viewalign, write_image_study, write_study
from viewalign.core.errors import InputError
from viewalign.core.files import file_digest
from viewalign.imaging.batches import measure_scans
from viewalign.orchestration.config_file import make_plan
from viewalign.orchestration.jobs import Jobs
from viewalign.orchestration.manifest import Manifest
from viewalign.orchestration.outdated import set_aside

TASKS = {"first": {"positive": "AD", "negative": "NC"}, "second": {"positive": "NC", "negative": "AD"}}
BROKEN = """
from sklearn.svm import SVC

class Broken(SVC):
    def fit(self, X, y):
        raise RuntimeError("no luck")
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    config = write_study(tmp_path_factory.mktemp("stale"), tasks=TASKS, methods=["vahl_plus"], controls=False)
    run_workflow(config)
    for name in ("models/mine.npz", "figures/mine.svg"):
        (config.parent / "results" / name).write_text("the user's own")
    return config.parent


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "study") / "config.yaml"


def files(folder):
    hidden = ("work", "logs", ".snakemake")
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {str(path) for path in paths if path.parts[0] not in hidden}


def test_a_finished_run_leaves_no_mark(finished):
    assert not [name for name in files(finished / "results") if "outdated" in name.lower() or "OUT_OF" in name]


def test_what_is_no_longer_in_the_study_moves_and_the_users_files_stay(study):
    results = study.parent / "results"
    model = (results / "models/second.npz").read_bytes()
    edit_config(study, tasks={"first": TASKS["first"]}, modalities={"MRI": {"table": "mri.csv"}})
    run_workflow(study, "--dry-run")
    assert (results / "models/second.npz").exists()
    assert "were moved to outdated/" in viewalign("run", study, cwd=study.parent).stdout
    gone = {"models/second.npz", "splits/second.tsv", "features/CSF.tsv"}
    assert files(results / "outdated") == gone | {"WHY_OUTDATED.txt"}
    assert (results / "outdated/models/second.npz").read_bytes() == model
    assert {"models/mine.npz", "figures/mine.svg", "report.html"} <= files(results)
    assert not (gone | {"figures/roc.second.svg", "OUT_OF_DATE.txt"}) & files(results)


@pytest.mark.parametrize("from_the_first_release", [False, True])
def test_with_no_task_left_no_report_is_left(study, from_the_first_release):
    results = study.parent / "results"
    if from_the_first_release:
        (results / "work/manifest.json").unlink()
    edit_config(study, tasks={})
    run_workflow(study)
    in_place = {name for name in files(results) if not name.startswith("outdated/")}
    assert in_place == {"features/MRI.tsv", "features/CSF.tsv", "models/mine.npz", "figures/mine.svg"}
    assert {"report.html", "metrics.tsv", "figures/roc.first.svg"} <= files(results / "outdated")


def test_after_a_failure_what_is_out_of_date_says_so(study):
    results = study.parent / "results"
    (study.parent / "broken.py").write_text(BROKEN)
    edit_config(study, methods=["vahl_plus", {"name": "broken", "estimator": "broken.Broken"}])
    assert "no luck" in viewalign("run", study, cwd=study.parent, check=False).stdout
    assert {"outdated/report.html", "outdated/metrics.tsv", "OUT_OF_DATE.txt", "splits/first.tsv"} <= files(results)
    assert not {"report.html", "metrics.tsv", "figures/answer.tsv"} & files(results)

    edit_config(study, methods=["vahl_plus"])
    assert {job.partition("/")[0] for job in run_workflow(study)} == {"metrics", "final_model", "report"}
    assert not (results / "outdated").exists() and not (results / "OUT_OF_DATE.txt").exists()


def test_a_run_that_cannot_start_says_that_the_results_may_be_old(study):
    with (study.parent / "csf.csv").open("a") as file:
        file.write("P999,1,2,3\n")
    assert viewalign("run", study, cwd=study.parent, check=False).returncode == 1
    assert "may be out of date" in (study.parent / "results/OUT_OF_DATE.txt").read_text()


def test_an_earlier_outdated_file_is_not_overwritten(tmp_path):
    for version in ("old", "new"):
        set_aside(tmp_path, Manifest({}, {"report.html": "abc"}, {}, {}))
        (tmp_path / "report.html").write_text(version)
        set_aside(tmp_path, Manifest({}, {}, {}, {}))
    assert [(tmp_path / f"outdated/report{number}.html").read_text() for number in ("", ".2")] == ["old", "new"]


def test_a_table_that_is_edited_during_a_run_is_not_stored_as_the_old_one(tmp_path):
    config = write_study(tmp_path, tasks={})
    table, original = tmp_path / "csf.csv", (tmp_path / "csf.csv").read_bytes()
    command = [sys.executable, "-c", "from viewalign.cli import main; main()", "run", config, "--cores", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if "Found 60 subjects" in line)
        (pd.read_csv(table, index_col=0) * 2).to_csv(table)
        assert "csf.csv has changed since this run began" in run.stderr.read()
    table.write_bytes(original)
    run_workflow(config)
    assert read_tsv(tmp_path / "results/features/CSF.tsv").x10.tolist() == pytest.approx(
        pd.read_csv(table).x10.tolist()
    )


def test_nor_is_an_image(tmp_path):
    stage = Jobs(make_plan(write_image_study(tmp_path))).images.scan_batch
    job = stage.job({"modality": "PET", "batch": 0})
    first, second, *_ = job.scans.values()
    shutil.copy(second.file.path, first.file.path)
    with pytest.raises(InputError, match="has changed since this run began"):
        measure_scans(job.scans, job.recipe, tmp_path / "store")
    assert not list(tmp_path.glob("store/*"))


def test_nor_is_code_or_a_plan_that_a_cluster_job_makes_anew():
    Manifest({"out": "abc"}, {}, {pd.__file__: file_digest(Path(pd.__file__))}, {}).require_code()
    changed = Manifest({"out": "abc"}, {}, {pd.__file__: "as it was"}, {})
    changed.require_job(["log", "out"], "abc")
    for check in (changed.require_code, lambda: changed.require_job(["out"], "other")):
        with pytest.raises(InputError, match="has changed since this run began"):
            check()
