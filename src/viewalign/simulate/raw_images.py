"""A small cohort of raw T1 and PET scans, laid out as BIDS."""

from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.readers.subjects import SIMULATED_COLUMN
from viewalign.simulate.adni1 import SimulatedCohort
from viewalign.simulate.heads import pet_of, scanned, template_head, with_atrophy

ATROPHIED = ("Hippocampus_L", "Hippocampus_R", "Temporal_Inf_L", "Temporal_Inf_R")


def write_raw_cohort(folder: Path, n_subjects: int, spacing: float = 2.0, seed: int = 0) -> None:
    """Write the scans and subjects.csv. `spacing` is the T1s' voxel size in mm.

    Every second subject is a patient, and two in three have a PET.
    """
    rng = np.random.default_rng(seed)
    heads = {"NC": template_head(), "AD": template_head()}
    for region in ATROPHIED:
        heads["AD"] = with_atrophy(heads["AD"], region, share=0.25)
    labels = {f"sub-{number + 1:02d}": "AD" if number % 2 else "NC" for number in range(n_subjects)}
    for number, (subject, label) in enumerate(labels.items()):
        head = scanned(heads[label], rng, spacing)
        scans = {f"anat/{subject}_T1w": head.t1}
        if number % 3 < 2:
            scans[f"pet/{subject}_trc-FDG_pet"], _ = pet_of(head, rng)
        for name, scan in scans.items():
            scan.save(folder / subject / f"{name}.nii.gz")
    subjects = pd.DataFrame({"label": labels, SIMULATED_COLUMN: "yes"}).rename_axis("subject_id")
    SimulatedCohort(subjects, {}).write(folder)
