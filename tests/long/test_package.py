"""The wheel, away from the checkout."""

import subprocess
import sys
import zipfile
from itertools import chain

from support import read_tsv, shown_commands, viewalign
from viewalign.orchestration.paths import WORKFLOW


def test_the_wheel_runs_the_commands_that_the_docs_show_in_any_folder(tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=WORKFLOW, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    output = ""
    for command in chain(*map(shown_commands, ("README.md", "docs/prediction.md", "docs/model_file.md"))):
        output += viewalign(*command, cwd=tmp_path).stdout

    assert "807 simulated subjects" in output
    assert [len(read_tsv(tmp_path / name)) for name in ("scores.tsv", "csf_only.tsv")] == [807, 406]
    assert len(list((tmp_path / "pages").iterdir())) == 406 and (tmp_path / "blank/CSF.csv").exists()
    assert str(tmp_path / "site/viewalign/pipeline/Snakefile") in output
    assert read_tsv(tmp_path / "study/results/predictions.tsv").query("method == 'vahl_plus'").shape[0] == 412
    page = (tmp_path / "study/results/report.html").read_text()
    assert page.index("Simulated data") < page.index("<h1>")


def test_init_overwrites_nothing(study):
    before = study.read_text()
    assert "already exists" in viewalign("init", study.parent, check=False).stdout
    assert study.read_text() == before
