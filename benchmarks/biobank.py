"""Time and memory of vahl_plus on a simulated biobank of 200 features, from its tables to the report, on one core.

python benchmarks/biobank.py [SUBJECTS ...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from biobank_cohort import simulate_biobank
from processes import VIEWALIGN, measured
from requests_and_use import compare_with_use

CONFIG = """
subjects: {table: subjects.csv, site: site}
modalities: {MRI: {table: MRI.csv}, blood: {table: blood.csv}, PET: {table: PET.csv}}
tasks: {AD_vs_NC: {positive: [AD], negative: [NC]}}
methods: [vahl_plus]
covariates: [age, sex]
subgroups: [sex, site]
added_value: false
evaluation: {folds: 3, repeats: 1}
"""


def write_study(folder, subjects):
    (y, tables), rng = simulate_biobank(subjects), np.random.default_rng(0)
    columns = {
        "label": np.where(y, "AD", "NC"),
        "age": rng.normal(65, 7, subjects).round(1),
        "sex": rng.choice(["F", "M"], subjects),
        "site": rng.choice(list("ABCDEFGH"), subjects),
    }
    for name, table in {"subjects": pd.DataFrame(columns, y.index), **tables}.items():
        table.to_csv(folder / f"{name}.csv")
    (folder / "config.yaml").write_text(CONFIG)


if __name__ == "__main__":
    for subjects in map(int, sys.argv[1:] or [2_000, 10_000, 20_000, 100_000]):
        with tempfile.TemporaryDirectory() as name:
            write_study(Path(name), subjects)
            usage = measured([*VIEWALIGN, "run", "config.yaml", "--cores", "1"], Path(name))
            print(f"{subjects:7} subjects: {usage}", flush=True)
            compare_with_use(Path(name) / "config.yaml", usage)
