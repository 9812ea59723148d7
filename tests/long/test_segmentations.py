"""A study of FreeSurfer segmentations and amyloid PET, with the base install; then its model on the same images."""

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

import viewalign
from brains import aparc_aseg, painted, write_pet
from support import edit_config, read_tsv, run_workflow, write_study
from viewalign.core.errors import InputError
from viewalign.orchestration.config_file import make_plan
from viewalign.plan.final_models import image_recipe
from viewalign.prediction.scans import Scanner

SUBJECTS, WITH_PET = 24, ("P000", "P001")
MRI = {"images": "fs/{subject}/mri/aparc+aseg.mgz", "kind": "segmentation", "icv": "ICV"}
PET = {"images": "pet/{subject}.nii.gz", "kind": "pet"}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("segmentations")
    config = write_study(folder, SUBJECTS, modalities={"MRI": MRI, "PET": PET}, methods=["vahl_plus"], controls=False)
    subjects, rng, labels = pd.read_csv(folder / "subjects.csv"), np.random.default_rng(0), aparc_aseg()
    subjects.assign(ICV=rng.normal(1.9e6, 2e4, SUBJECTS)).to_csv(folder / "subjects.csv", index=False)
    for subject, label in zip(subjects.subject_id, subjects.label, strict=True):
        rim = (labels.data == 17) & ~ndimage.binary_erosion(labels.data == 17)
        lost = (rng.random(rim.shape) < 0.02) | (rim & (label == "AD"))
        (folder / f"fs/{subject}/mri").mkdir(parents=True)
        data = np.where(lost, 0, labels.data).astype(np.int32)
        nib.save(nib.MGHImage(data, labels.affine), folder / f"fs/{subject}/mri/aparc+aseg.mgz")
    for subject, cortex in zip(WITH_PET, (1.1, 2), strict=True):
        uptake = painted(labels, {"Ventricle": 0.2, "Cerebellum": 1, "ctx": cortex}, 1.6)
        write_pet(folder / f"pet/{subject}.nii.gz", 900 * uptake.data, uptake.affine, TracerName="florbetaben")
    run_workflow(config)
    return folder


def features(study, name):
    return read_tsv(study / f"results/features/{name}.tsv").set_index("subject_id")


def test_volumes_are_over_the_intracranial_volume(study):
    voxels = np.sum(nib.load(study / "fs/P005/mri/aparc+aseg.mgz").get_fdata() == 17)
    icv = pd.read_csv(study / "subjects.csv").ICV[5]
    assert features(study, "MRI").at["P005", "Left-Hippocampus"] == pytest.approx(8 * voxels / icv)


def test_pet_has_its_tracers_composite_and_no_ventricles(study):
    pet = features(study, "PET")
    assert pet.composite.tolist() == pytest.approx([1.1, 2], rel=1e-4)
    assert "Left-Lateral-Ventricle" not in pet and "Left-Lateral-Ventricle" in features(study, "MRI")


def test_the_pets_regions_can_be_opened_beside_it(study):
    names = read_tsv(study / "results/segmentations/PET/labels.tsv").set_index("name")["index"]
    regions, scan = nib.load(study / "results/segmentations/PET/P001.nii.gz"), nib.load(study / "pet/P001.nii.gz")
    np.testing.assert_allclose(regions.affine, scan.affine)
    assert names["Left-Hippocampus"] == 17
    assert set(scan.get_fdata()[regions.get_fdata() == names["ctx-lh-precuneus"]]) == {1800}


def test_the_report_says_how_and_draws_the_weights_on_a_brain(study):
    report = (study / "results/report.html").read_text()
    assert "volumes of the regions in existing segmentations" in report and "(florbetaben)" in report
    assert list((study / "results/figures").glob("*MRI*brain*.svg"))


def test_the_model_measures_images_as_the_study_did(study):
    model = viewalign.load_model(study / "results/models/AD_vs_NC.npz")
    images = {"MRI": study / MRI["images"], "PET": study / PET["images"]}
    tables = {name: study / f"results/features/{name}.tsv" for name in images}
    subjects = study / "subjects.csv"
    pd.testing.assert_frame_equal(model.predict(images=images, subjects=subjects), model.predict(tables))

    scan = nib.load(study / "pet/P000.nii.gz")
    write_pet(study / "fdg/P000.nii.gz", scan.get_fdata(), scan.affine, TracerName="FDG")
    with pytest.raises(InputError, match="its tracer is FDG, where this modality has 'florbetaben'"):
        model.predict(images=images | {"PET": study / "fdg/{subject}.nii.gz"}, subjects=subjects)


@pytest.mark.parametrize(
    ("modalities", "settings", "count"),
    [
        ({"MRI": MRI, "PET": PET | {"window": [50, 70]}}, {}, 90),
        ({"MRI": MRI | {"kind": "t1"}, "PET": PET | {"reference": ["Vermis_7", "pons"]}}, {}, 92),
        ({"MRI": MRI | {"kind": "t1"}, "PET": PET}, {"atlas": "aal"}, 91),
    ],
)
def test_a_model_keeps_the_whole_recipe(study, tmp_path, modalities, settings, count):
    config = study / "other.yaml"
    config.write_text((study / "config.yaml").read_text())
    edit_config(config, modalities=modalities, **settings)
    plans = make_plan(config).cohort.images
    stored = {name: image_recipe(images, 0, 1) for name, images in plans.items()}
    assert Scanner(stored, {}, tmp_path).recipes == {name: images.recipe for name, images in plans.items()}
    assert len(plans["PET"].feature_names) == count


def test_an_external_cohort_is_measured_as_the_main_one_was(study):
    pd.DataFrame({"subject_id": ["E1", "E2"], "label": ["AD", "NC"], "ICV": 2e6}).to_csv(study / "e.csv", index=False)
    labels = aparc_aseg()
    for subject in ("E1", "E2"):
        labels.save(study / f"second/{subject}.nii")
        write_pet(study / f"second/pet/{subject}.nii", labels.data, labels.affine)
    second = {"MRI": {"images": "second/{subject}.nii"}, "PET": {"images": "second/pet/{subject}.nii"}}
    config = study / "external.yaml"
    config.write_text((study / "config.yaml").read_text())
    edit_config(config, external={"subjects": {"table": "e.csv"}, "modalities": second})
    plan = make_plan(config)
    assert plan.external.cohort.recipes == plan.cohort.recipes

    second["PET"]["tracer"] = "FDG"
    edit_config(config, external={"subjects": {"table": "e.csv"}, "modalities": second})
    with pytest.raises(InputError, match="its tracer is 'FDG', and the main cohort's 'florbetaben'"):
        make_plan(config)
