"""The short cut to "nothing to be done" is taken only when nothing has changed."""

import os
import shutil

import pytest

from support import edit_config, write_image_study, write_study
from viewalign.config.loading import load_config
from viewalign.core.records import save_record
from viewalign.orchestration import paths
from viewalign.orchestration.manifest import MANIFEST, Manifest
from viewalign.orchestration.unchanged import inputs_digest, record_run, unchanged_run


@pytest.fixture
def finished(tmp_path, monkeypatch):
    study, results = write_study(tmp_path), tmp_path / "results"
    save_record(Manifest({}, {"metrics.tsv": ""}, {}, {}), results / MANIFEST)
    for file in (results / "metrics.tsv", results / paths.RECORDS_MARK, tmp_path / "code/module.py"):
        file.parent.mkdir(exist_ok=True)
        file.write_text("1")
    monkeypatch.setattr(paths, "PACKAGE", tmp_path / "code")
    monkeypatch.syspath_prepend(tmp_path / "code")
    record_run(results, inputs_digest(study, load_config(study), []), ["Found"])
    return study


def is_unchanged(study, *options):
    inputs = inputs_digest(study, load_config(study), options)
    return bool(inputs and unchanged_run(study.parent / "results", inputs))


def edit_in_place(path):
    before = path.stat()
    path.write_text(path.read_text().replace("1", "2"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: edit_in_place(folder / "csf.csv"),
        lambda folder: edit_in_place(folder / "subjects.csv"),
        lambda folder: edit_in_place(folder / "code/module.py"),
        lambda folder: edit_config(folder / "config.yaml", seed=1),
        lambda folder: (folder / "code/numpy-9.0.dist-info").mkdir(),
        lambda folder: (folder / "results/metrics.tsv").unlink(),
        lambda folder: (folder / "results" / paths.RECORDS_MARK).unlink(),
        lambda folder: (folder / "results" / paths.UNFINISHED).touch(),
        lambda folder: shutil.rmtree(folder / "results/work"),
    ],
)
def test_any_change_is_left_to_the_workflow(finished, change):
    assert is_unchanged(finished) and is_unchanged(finished, "--cores", "2")
    change(finished.parent)
    assert not is_unchanged(finished)


def test_so_are_other_options_and_inputs_that_it_cannot_see(finished, tmp_path):
    assert not is_unchanged(finished, "--cores", "2", "--forceall")
    own = write_study(tmp_path / "own", methods=[{"name": "own", "estimator": "mine.Model"}])
    each = write_study(tmp_path / "each", modalities={"MRI": {"table": "{subject}.csv"}})
    for study in (own, each, write_image_study(tmp_path / "images")):
        assert inputs_digest(study, load_config(study), []) is None
