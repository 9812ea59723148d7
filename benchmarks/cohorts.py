"""Cohorts as arrays, for the benchmarks."""

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.simulate.adni1 import simulate_adni1


def simulated(positive, negative, fraction=1):
    """X, y and the modalities' columns, for the simulated ADNI-1 cohort."""
    cohort = simulate_adni1(fraction=fraction)
    csf = cohort.modalities["CSF"]
    tables = cohort.modalities | {"CSF": csf.assign(tau_ratio=csf.TAU / csf.ABETA, ptau_ratio=csf.PTAU / csf.ABETA)}
    labels = cohort.subjects.label[cohort.subjects.label.isin([*positive, *negative])]
    features = {name: Features.from_frame(table) for name, table in tables.items()}
    arrays = Cohort(labels.index.to_numpy(str)).with_features(features)
    return arrays.X, np.isin(labels, positive).astype(int), arrays.columns
