"""Template-space grey matter maps and PET scans that carry a simulated cohort's regional values."""

from pathlib import Path

import nibabel as nib
import numpy as np
import pandas as pd

from viewalign.core.files import replacing
from viewalign.imaging.atlas import AAL_CEREBRUM
from viewalign.simulate.adni1 import SimulatedCohort
from viewalign.simulate.heads import template_head

SPACING = 4.0  # mm
TYPICAL_ICV = 1.5e6  # cubic millimetres
HEAD_SIZE_SPREAD = 0.09  # the SD of its logarithm
VOXEL_NOISE = 0.05  # an SD, as a share of the voxel's value


def write_image_cohort(cohort: SimulatedCohort, folder: Path, seed: int = 0) -> None:
    """Writes gm/<ID>.nii.gz and pet/<ID>.nii.gz in place of those tables, and adds an ICV column."""
    rng = np.random.default_rng(seed)
    head = template_head()
    assert head.grey is not None
    grey, uptake = (head.t1.like(image).at_spacing(SPACING) for image in (head.grey, head.uptake))
    labels = head.t1.like(np.where(head.labels <= AAL_CEREBRUM, head.labels, 0)).nearest(grey.points())
    head_size = pd.Series(rng.lognormal(0, HEAD_SIZE_SPREAD, len(cohort.subjects)), cohort.subjects.index)
    dose = pd.Series(rng.uniform(1000, 3000, len(cohort.subjects)), cohort.subjects.index)
    for name, subfolder, typical, scale in (("MRI", "gm", grey, head_size), ("PET", "pet", uptake, dose)):
        table = cohort.modalities[name]
        for subject, relative in (table / table.mean()).iterrows():
            regional = np.append(1, relative)[labels]  # 1 outside the regions
            noisy_scale = rng.normal(scale[subject], VOXEL_NOISE * scale[subject], labels.shape)
            data = typical.data * regional * noisy_scale
            image = nib.Nifti1Image(data, grey.affine, dtype=np.int16)
            with replacing(folder / subfolder / f"{subject}.nii.gz") as scratch:
                nib.save(image, scratch)
    subjects = cohort.subjects.assign(ICV=(TYPICAL_ICV * head_size).round().astype(int))
    SimulatedCohort(subjects, {"CSF": cohort.modalities["CSF"]}).write(folder)
