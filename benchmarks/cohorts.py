"""Cohorts as arrays, for the benchmarks."""

import numpy as np

from viewalign.core.features import Features, design_matrix
from viewalign.simulate.adni1 import simulate_adni1


def features_of(table):
    return Features(table.index.to_numpy(str), table.columns.to_numpy(str), table.to_numpy())


def simulated(positive, negative, fraction=1):
    """X, y and the modalities' columns, for the simulated ADNI-1 cohort."""
    cohort = simulate_adni1(fraction=fraction)
    csf = cohort.modalities["CSF"]
    tables = cohort.modalities | {"CSF": csf.assign(tau_ratio=csf.TAU / csf.ABETA, ptau_ratio=csf.PTAU / csf.ABETA)}
    labels = cohort.subjects.label[cohort.subjects.label.isin([*positive, *negative])]
    X, columns = design_matrix({name: features_of(table) for name, table in tables.items()}, labels.index.to_numpy(str))
    return X, np.isin(labels, positive).astype(int), columns
