"""`predict --out` loses nothing."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from viewalign.cli import main

RELEASED = Path(__file__).parents[1] / "released/format1"


def predict(out, *options):
    given = [RELEASED / "model.npz", "--table", f"MRI={RELEASED / 'mri.csv'}", "--subjects", RELEASED / "subjects.csv"]
    return CliRunner().invoke(main, ["predict", *map(str, given), "--out", str(out), *options])


@pytest.mark.parametrize("name", ["subjects.csv", "model.npz", "config.yaml"])
def test_another_file_is_replaced_only_by_force(tmp_path, name):
    out = Path(shutil.copy(RELEASED / name, tmp_path))
    assert "is not an earlier output" in predict(out).output
    assert out.read_bytes() == (RELEASED / name).read_bytes()
    assert predict(out, "--force").exit_code == 0 and out.read_text().startswith("subject_id\tscore")


def test_its_own_output_is_replaced_from_this_release_and_the_first(tmp_path):
    out = shutil.copy(RELEASED / "scores.tsv", tmp_path)
    assert [predict(out).exit_code, predict(out).exit_code] == [0, 0]
