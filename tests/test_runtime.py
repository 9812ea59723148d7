import logging
import subprocess
import sys
from types import SimpleNamespace

import pytest
import yaml

from viewalign.core import progress
from viewalign.core.records import save_record
from viewalign.orchestration.job_log import progress_in
from viewalign.orchestration.manifest import MANIFEST, Manifest
from viewalign.orchestration.paths import WORKFLOW
from viewalign.orchestration.runtime import running


def test_long_work_shows_progress_and_a_failure_its_cause_outside_the_log(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN", 0)
    monkeypatch.setattr(logging.getLogger("viewalign"), "handlers", [])
    (tmp_path / "logs").mkdir()
    save_record(Manifest({"out": "abc"}, {}, {}, {}), MANIFEST)
    job = SimpleNamespace(log=["logs/fit.log"], output=["out"], params=SimpleNamespace(job=1, fingerprint="abc"))
    reached = []
    with pytest.raises(SystemExit, match="ZeroDivisionError: division by zero"), running(job, int):
        for number in progress.progress([1, 0], "folds"):
            reached.append(progress_in(tmp_path / "logs/fit.log"))
            list(progress.progress(iter("ab"), "rows"))
            reached.append(progress_in(tmp_path / "logs/fit.log"))
            print(1 / number)
    assert reached == ["", "0 of 2 folds, then 2 rows", "1 of 2 folds", "1 of 2 folds, then 2 rows"]
    assert not capfd.readouterr().err
    assert "Traceback" in (tmp_path / "logs/fit.log").read_text()


@pytest.mark.parametrize(
    ("environment", "pins"), [("viewalign", "constraints.txt"), ("imaging", "constraints-imaging.txt")]
)
def test_conda_environments_have_the_pinned_versions(environment, pins):
    pinned = {line.split(" ;")[0] for line in (WORKFLOW / pins).read_text().splitlines() if ">= '3.12'" not in line}
    assert set(yaml.safe_load((WORKFLOW / f"envs/{environment}.yaml").read_text())["dependencies"][-1]["pip"]) <= pinned


def test_checking_a_study_of_tables_needs_none_of_the_slow_libraries(study):
    code = "import sys; from viewalign.cli import main; main(standalone_mode=False); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "check", study], capture_output=True, text=True, check=True)
    assert "Cost: roughly" in done.stdout
    assert not {"sklearn", "scipy.stats", "nibabel", "snakemake"} & set(done.stdout.split())


def test_planning_imports_no_compiler_and_no_plotting_library():
    code = "import sys, viewalign.orchestration.startup; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "viewalign.plan.study" in loaded and not {"numba", "matplotlib", "tensorly"} & set(loaded)
