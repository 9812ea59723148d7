"""What users stored with a released version still opens, and means the same. Never rewrite these samples."""

from pathlib import Path

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from support import read_tsv
from viewalign import InputError, load_model
from viewalign.config.loading import load_config

FORMAT_1 = Path(__file__).with_name("format1")


def scores(model, scans=FORMAT_1):
    images = {"PET": scans / "{subject}.nii.gz"}
    return model.predict({"MRI": FORMAT_1 / "mri.csv"}, FORMAT_1 / "subjects.csv", images=images)


def test_a_format_1_model_gives_the_scores_and_columns_that_it_gave():
    expected = read_tsv(FORMAT_1 / "scores.tsv").assign(out_of_range_features="")
    found = scores(load_model(FORMAT_1 / "model.npz"))
    pd.testing.assert_frame_equal(found[expected.columns], expected, check_dtype=False, atol=1e-9)
    assert (found.problem == "").all() and found[["low", "high", "zone", "next_test"]].isna().all(axis=None)


def test_a_format_1_model_is_not_written_again_as_it_holds_subjects(tmp_path):
    with pytest.raises(InputError, match="holds its training subjects"):
        load_model(FORMAT_1 / "model.npz").save(tmp_path / "model.npz")
    assert not list(tmp_path.iterdir())


def test_a_format_1_model_doubts_what_is_unsound_and_has_a_card_templates_and_pages(tmp_path):
    model, mri = load_model(FORMAT_1 / "model.npz"), pd.read_csv(FORMAT_1 / "mri.csv", index_col=0)
    subjects = pd.read_csv(FORMAT_1 / "subjects.csv", index_col=0)
    mri.loc["P000", "x3"], subjects.loc["P004", "sex"] = 1e4, "Female"
    found = model.predict({"MRI": mri}, subjects, pages=tmp_path, prevalence=0.1).set_index("subject_id")
    assert "x3 = 10000" in found.problem["P000"] and "'female'" in found.problem["P004"]
    np.testing.assert_allclose(found.probability, expit(found.score + np.log(1 / 9)))
    assert "format 1" in (tmp_path / "P000.html").read_text()
    assert "holds each training subject's features" in " ".join(model.describe().split())
    assert [path.name for path in model.write_templates(tmp_path)] == ["MRI.csv", "PET.csv", "subjects.csv"]


def test_a_format_1_model_still_averages_frames_alike(tmp_path):
    model, scan = load_model(FORMAT_1 / "model.npz"), nib.load(FORMAT_1 / "P000.nii.gz")
    tilt = np.linspace(-0.5, 0.5, scan.shape[0])[:, None, None]
    frames = np.stack([scan.get_fdata() + tilt, scan.get_fdata() - tilt], axis=-1)
    nib.save(nib.Nifti1Image(frames, scan.affine), tmp_path / "P000.nii.gz")
    pd.testing.assert_frame_equal(scores(model, tmp_path), scores(model), atol=1e-4)


def test_a_first_release_config_opens():
    config = load_config(FORMAT_1 / "config.yaml")
    assert config.regress_out == ["age", "sex"] and config.external.modalities["PET"].reference == ["Back"]
