"""Time and memory of a whole run of vahl and vahl_plus, against the size of the simulated cohort.

python benchmarks/cohort_size.py [MULTIPLE ...]
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from processes import VIEWALIGN, measured
from viewalign.simulate.adni1 import simulate_adni1

CONFIG = """
subjects: {table: subjects.csv}
modalities:
  MRI: {table: mri.csv}
  PET: {table: pet.csv}
  CSF: {table: csf.csv, ratios: [[TAU, ABETA], [PTAU, ABETA]]}
tasks: {everyone: {positive: [AD, pMCI], negative: [sMCI, NC]}}
methods: [vahl_plus, vahl]
evaluation: {folds: 3, repeats: 1, inner_folds: 2}
grids: {vahl: {mu: [0.1, 10], lam: [0.01, 1, 100, 10000]}}
"""

for multiple in map(float, sys.argv[1:] or [1, 10]):
    with tempfile.TemporaryDirectory() as name:
        folder, cohort = Path(name), simulate_adni1(fraction=multiple)
        cohort.write(folder)
        (folder / "config.yaml").write_text(CONFIG)
        usage = measured([*VIEWALIGN, "run", "config.yaml", "--cores", "1"], folder)
        per_fold = pd.read_csv(folder / "results/figures/run_times.everyone.tsv", sep="\t", index_col=0).seconds
        print(
            f"{len(cohort.subjects)} subjects: {usage.seconds:.0f} CPU s in all; an outer fold takes "
            f"{per_fold['vahl']:.1f} s for vahl and {per_fold['vahl_plus']:.1f} s for vahl_plus; "
            f"the largest process has {usage.largest_gb:.2f} GB"
        )
