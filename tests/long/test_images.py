import re

import nibabel as nib
import numpy as np
import pytest
import yaml

from support import block_atlas, edit_config, read_tsv, run_workflow, save_image, viewalign, write_image_study


def test_a_failed_scan_stops_the_run_until_it_is_excluded_and_the_others_work_is_kept(tmp_path):
    def prepare(**settings):
        config = write_image_study(tmp_path, **settings)
        damaged = tmp_path / "pet/P007.nii.gz"
        damaged.write_bytes(damaged.read_bytes()[:-2000])
        save_image(tmp_path / "pet/P020.nii.gz", 1.0 + 5 * (block_atlas() == 1))
        return config

    results = tmp_path / "results"
    done = viewalign("run", prepare(), cwd=tmp_path, check=False)
    assert done.returncode == 1
    assert "P007: " in done.stdout and "the file is damaged" in done.stdout and "Traceback" not in done.stdout
    assert not (results / "features/PET.tsv").exists()
    assert read_tsv(results / "qc.tsv")[["subject_id", "status"]][:2].to_numpy().tolist() == [
        ["P007", "failed"],
        ["P020", "flagged"],
    ]
    page = (results / "qc.html").read_text()
    assert page.index("P007") < page.index("P020") < page.index("P000")
    assert page.count("data:image/jpeg") == 29

    (batch,) = (job for job in run_workflow(prepare(exclude_subjects=["P007"])) if job.startswith("scan_batch"))
    assert "Measuring" not in (results / f"logs/{batch}.log").read_text()
    features = read_tsv(results / "features/PET.tsv").set_index("subject_id")
    assert features.shape == (29, 4) and "P007" not in features.index
    scan = nib.load(tmp_path / "pet/P011.nii.gz").get_fdata()
    assert features.Right["P011"] == pytest.approx(
        np.mean(scan[block_atlas() == 2]) / np.mean(scan[block_atlas() == 40])
    )
    counts = read_tsv(results / "figures/scans.tsv").set_index("diagnosis")
    assert (counts.excluded.sum(), counts.flagged.sum(), counts.passed.sum()) == (1, 1, 28)
    assert "P007" not in "".join(
        line for line in (results / "report.html").read_text().splitlines() if "base64" not in line
    )


def test_one_run_names_the_failures_of_every_kind_and_modality_and_accepting_overrides(tmp_path):
    config = write_image_study(tmp_path)
    rng = np.random.default_rng(0)
    for number in range(30):
        scale = 255 if number < 12 else 1
        save_image(tmp_path / f"gm/P{number:03d}.nii.gz", scale * rng.uniform(0.4, 0.6, block_atlas().shape))
    (tmp_path / "pet/P003.nii.gz").write_text("not an image")
    save_image(tmp_path / "pet/P004.nii.gz", np.ones((*block_atlas().shape, 3)))
    save_image(tmp_path / "pet/P005.nii.gz", np.zeros(block_atlas().shape))
    modalities = yaml.safe_load(config.read_text())["modalities"]
    modalities["GM"] = {"images": "gm/{subject}.nii.gz", "kind": "gm_map", "space": "template", "modulated": False}
    edit_config(config, modalities=modalities, tasks={})

    done = viewalign("run", config, "--cores", "1", cwd=tmp_path, check=False)
    scaled = [f"P{number:03d}" for number in range(12)]
    named = set(re.findall(r"^  (\w+), (P\d+): .*/\2\.nii\.gz: ", done.stdout, re.MULTILINE))
    assert named == {("PET", "P003"), ("PET", "P004"), ("PET", "P005"), *(("GM", subject) for subject in scaled)}

    modalities["PET"]["exclude_subjects"] = ["P003", "P004", "P005"]
    modalities["GM"]["accept_subjects"] = scaled
    edit_config(config, modalities=modalities)
    run_workflow(config)
    assert (read_tsv(tmp_path / "results/qc.tsv").status == "accepted").sum() == 12
