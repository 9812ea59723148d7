"""The wheel, away from the checkout."""

import os
import re
import subprocess
import sys
import zipfile
from itertools import chain

import pytest

from support import code_blocks, read_tsv, shown_commands, viewalign
from viewalign.orchestration.paths import WORKFLOW


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=WORKFLOW, check=True)
    return next(folder.glob("*.whl"))


def test_the_tutorial_works_word_for_word_from_its_installation_on(wheel, tmp_path):
    page, script = "docs/tutorial.md", ["set -e"]
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", (WORKFLOW / page).read_text(), re.MULTILINE | re.DOTALL):
        if language == "sh":
            script.append(block)
        elif language != "text":  # a file, whose first line is its name
            script.append(f"cat > {block.split()[1]} <<'END'\n{block}END")
    settings = {"VIEWALIGN": str(wheel), "PIP_CONSTRAINT": str(WORKFLOW / "constraints.txt")}
    done = subprocess.run(
        ["bash", "-c", "\n".join(script)],
        cwd=tmp_path,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    shown = code_blocks(page, "text")
    assert len(shown) == 3
    for block in shown:
        assert " ".join(block.split()) in " ".join(done.stdout.split()), done.stdout
    folder = tmp_path / "tutorial"
    assert str(folder / "env") in (folder / "results/logs/snakemake.log").read_text()
    assert "Total tau" in (folder / "results/figures/weights.impairment.core.svg").read_text()
    assert (folder / "pages/P333.html").exists() and (folder / "figures/report.docx").exists()


def test_the_wheel_runs_the_commands_that_the_other_pages_show(wheel, tmp_path, monkeypatch):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    output = ""
    for command in chain(*map(shown_commands, ("README.md", "docs/prediction.md", "docs/model_file.md"))):
        output += viewalign(*command, cwd=tmp_path).stdout

    assert "807 simulated subjects" in output
    assert [len(read_tsv(tmp_path / name)) for name in ("scores.tsv", "csf_only.tsv")] == [807, 406]
    assert len(list((tmp_path / "pages").iterdir())) == 406 and (tmp_path / "blank/CSF.csv").exists()
    log = (tmp_path / "study/results/logs/snakemake.log").read_text()
    assert str(tmp_path / "site/viewalign/pipeline/Snakefile") in log
    assert read_tsv(tmp_path / "study/results/predictions.tsv").query("method == 'vahl_plus'").shape[0] == 412
    page = (tmp_path / "study/results/report.html").read_text()
    assert page.index("Simulated data") < page.index("<h1>")


def test_init_overwrites_nothing(study):
    before = study.read_text()
    assert "already exists" in viewalign("init", study.parent, check=False).stdout
    assert study.read_text() == before
