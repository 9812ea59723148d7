"""The wheel, away from the checkout."""

import subprocess
import sys
import zipfile

from support import edit_config, read_tsv, viewalign
from viewalign.study.paths import WORKFLOW


def test_the_wheel_runs_a_starter_study_in_any_folder(tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=WORKFLOW, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    config = tmp_path / "study/config.yaml"

    viewalign("init", "study", cwd=tmp_path)
    assert "807 simulated subjects" in viewalign("check", config).stdout
    edit_config(config, methods=["zero"])
    output = viewalign("run", "study/config.yaml", cwd=tmp_path).stdout

    assert str(tmp_path / "site/viewalign/pipeline/Snakefile") in output
    assert read_tsv(tmp_path / "study/results/predictions.tsv").query("method == 'zero'").shape[0] == 412
    page = (tmp_path / "study/results/report.html").read_text()
    assert page.index("Simulated data") < page.index("<h1>")


def test_init_overwrites_nothing(study):
    before = study.read_text()
    assert "already exists" in viewalign("init", study.parent, check=False).stdout
    assert study.read_text() == before
