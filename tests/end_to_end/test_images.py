import nibabel as nib
import numpy as np
import pytest

from support import block_atlas, read_tsv, run_workflow, save_image, viewalign, write_image_study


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

    (batch,) = (job for job in run_workflow(prepare(exclude_subjects=["P007"])) if job.startswith("template_scans"))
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
