"""Raw T1 and PET scans measured in an atlas, for real, on small simulated heads. Run with `make test-raw`."""

import shutil

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
import yaml
from nibabel.orientations import axcodes2ornt, ornt_transform
from scipy import ndimage
from scipy.spatial.transform import Rotation

from support import read_tsv, run_workflow
from viewalign import Model, VAHLPlus
from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.target import TwoClasses
from viewalign.imaging.atlas import AAL_VERMIS, aal
from viewalign.imaging.native.anatomy import load_anatomy, save_anatomy
from viewalign.imaging.native.pet import process_pet
from viewalign.imaging.native.t1 import process_t1
from viewalign.imaging.recipe import AtlasSource, Recipe, ScanFile
from viewalign.orchestration.config_file import make_plan
from viewalign.plan.final_models import image_recipe
from viewalign.prediction.frozen import Description
from viewalign.prediction.training import TrainingJob
from viewalign.simulate.heads import pet_of, scanned, template_head, with_atrophy

T1 = Recipe("t1", AtlasSource(), as_volumes=True)
PET = Recipe("pet", AtlasSource(), reference=AAL_VERMIS)
RESOLUTION = 2


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The same head twice, with and without atrophy; and a PET of the whole one. Also the true PET features."""
    folder = tmp_path_factory.mktemp("raw")
    for name, head in (("shrunk", with_atrophy(template_head(), "Hippocampus_L", 0.4)), ("whole", template_head())):
        head = scanned(head, np.random.default_rng(0), RESOLUTION)
        head.t1.save(folder / f"{name}_T1w.nii.gz")
    scan, truth = pet_of(head, np.random.default_rng(1))
    scan.save(folder / "whole_pet.nii.gz")
    head.t1.like(head.brain.astype(np.uint8)).save(folder / "mask.nii.gz")
    (folder / "subjects.csv").write_text("subject_id,label\nwhole,NC\nshrunk,AD\n")
    modalities = {
        "MRI": {"images": "{subject}_T1w.nii.gz", "kind": "t1"},
        "PET": {"images": "{subject}_pet.nii.gz", "kind": "pet"},
    }
    config = {
        "subjects": {"table": "subjects.csv"},
        "modalities": modalities,
        "tasks": {},
        "atlas": "aal",
        "registration": {"resolution": RESOLUTION},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    run_workflow(folder / "config.yaml")
    return folder, ndimage.mean(truth, head.labels, range(1, 91)) / truth[head.labels > 108].mean()


def features(folder, modality):
    return read_tsv(folder / f"results/features/{modality}.tsv").set_index("subject_id")


def test_atrophy_of_the_left_hippocampus_shows_on_the_left(study):
    mri = features(study[0], "MRI")
    change = mri.loc["shrunk"] / mri.loc["whole"] - 1
    assert tuple(mri.columns) == aal().names[:90]
    assert change.idxmin() == "Hippocampus_L"
    assert change["Hippocampus_L"] < -0.15 and abs(change["Hippocampus_R"]) < 0.05


def test_grey_matter_is_a_plausible_share_of_the_intracranial_volume(study):
    assert 0.45 < features(study[0], "MRI").loc["whole"].sum() < 0.8
    assert set(read_tsv(study[0] / "results/qc.tsv").status) == {"passed"}


def test_a_simulated_pet_comes_back(study):
    folder, truth = study
    assert np.median(np.abs(features(folder, "PET").loc["whole"] / truth - 1)) < 0.02


def test_predict_scores_raw_scans_as_it_does_the_studys_features_of_them(study):
    folder, rng = study[0], np.random.default_rng(0)
    ids, y = np.array([f"S{number}" for number in range(40)]), np.arange(40) % 2
    inputs, training = {}, {}
    for name, images in make_plan(folder / "config.yaml").cohort.images.items():
        inputs[name] = image_recipe(images, 0, RESOLUTION)
        values = features(folder, name).loc["whole"].to_numpy() * rng.normal(1 + 0.03 * y[:, None], 0.1, (40, 90))
        training[name] = Features(ids, np.array(images.feature_names), values)
    description = Description("task", TwoClasses.kind, ["NC", "AD"], (), [], "subject_id", inputs, {}, True)
    model = Model(TrainingJob(description, VAHLPlus(), Cohort(ids), TwoClasses(y), {}).run(training, None)[0])

    (new := folder / "new").mkdir()
    for kind in ("T1w", "pet"):
        shutil.copy(folder / f"whole_{kind}.nii.gz", new)
    scans = {"MRI": new / "{subject}_T1w.nii.gz", "PET": new / "{subject}_pet.nii.gz"}
    from_scans = model.predict(images=scans)
    from_tables = model.predict({name: folder / f"results/features/{name}.tsv" for name in scans})
    pd.testing.assert_frame_equal(from_scans, from_tables.query("subject_id == 'whole'").reset_index(drop=True))


def test_another_axis_order_an_oblique_header_and_a_distant_origin_give_the_same_features(study, tmp_path):
    image = nib.load(study[0] / "whole_T1w.nii.gz").as_reoriented(
        ornt_transform(axcodes2ornt("RAS"), axcodes2ornt("PIL"))
    )
    pose = nib.affines.from_matvec(Rotation.from_euler("xz", [15, -20], degrees=True).as_matrix(), [900, -400, 70])
    nib.save(nib.Nifti1Image(np.asarray(image.dataobj)[..., None], pose @ image.affine), tmp_path / "t1.nii")
    record = process_t1(ScanFile(tmp_path / "t1.nii"), T1, resolution=RESOLUTION).record
    np.testing.assert_allclose(record.values, features(study[0], "MRI").loc["whole"], rtol=1e-12)


def test_the_pet_of_a_t1_that_failed_says_so(study, tmp_path):
    save_anatomy(None, tmp_path / "anatomy.npz")
    record, _ = process_pet(ScanFile(study[0] / "whole_pet.nii.gz"), PET, load_anatomy(tmp_path / "anatomy.npz"))
    assert "the subject's T1 failed" in record.failure


def test_a_header_wrong_by_90_degrees_fails(study, tmp_path):
    for name in ("whole_T1w", "mask"):
        image = nib.load(study[0] / f"{name}.nii.gz")
        nib.save(nib.Nifti1Image(np.rot90(image.dataobj, axes=(0, 2)), image.affine), tmp_path / f"{name}.nii")
    record = process_t1(ScanFile(tmp_path / "whole_T1w.nii"), T1, tmp_path / "mask.nii", resolution=3).record
    assert "orientation looks wrong" in record.failure


def test_a_t1_that_cuts_the_cerebrum_fails(study, tmp_path):
    image = nib.load(study[0] / "whole_T1w.nii.gz")
    top = np.nonzero(nib.load(study[0] / "mask.nii.gz").get_fdata())[2].max()
    nib.save(image.slicer[:, :, : top - 15], tmp_path / "t1.nii")
    for accepted in (False, True):
        found = process_t1(ScanFile(tmp_path / "t1.nii"), T1, study[0] / "mask.nii.gz", resolution=3, accepted=accepted)
        assert "of the cerebrum is in view" in found.record.failure
        assert found.record.usable(accepted) == accepted


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:, :, 38:], "of the reference region"),
        (lambda data: data[:, ::-1], "orientation"),
        (lambda data: 0 * data, "empty"),
    ],
)
def test_bad_pets_fail(study, tmp_path, change, message):
    image = nib.load(study[0] / "whole_pet.nii.gz")
    nib.save(nib.Nifti1Image(change(image.get_fdata()), image.affine), tmp_path / "pet.nii")
    anatomy = load_anatomy(study[0] / "results/work/t1/MRI/whole.npz")
    assert message in process_pet(ScanFile(tmp_path / "pet.nii"), PET, anatomy)[0].failure
