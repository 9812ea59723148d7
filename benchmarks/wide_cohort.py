"""Time and memory of vahl_plus on 500 simulated subjects with many features: from tables to the report, and `predict`.

python benchmarks/wide_cohort.py [FEATURES ...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from processes import VIEWALIGN, measured
from requests_and_use import compare_with_use

SUBJECTS = 500
CONFIG = """
subjects: {table: subjects.csv}
modalities: {proteome: {table: proteome.csv}}
tasks: {AD_vs_NC: {positive: [AD], negative: [NC]}}
methods: [vahl_plus]
evaluation: {folds: 3, repeats: 1}
"""
COMMANDS = {
    "run": ["run", "config.yaml", "--cores", "1"],
    "predict": ["predict", "results/models/AD_vs_NC.npz", "--table", "proteome=proteome.csv", "--out", "scores.tsv"],
}


def write_study(folder, features):
    """One feature in a hundred is raised by the disease, and one value in fifty is missing."""
    rng, ids = np.random.default_rng(0), pd.Index([f"P{number}" for number in range(SUBJECTS)], name="subject_id")
    y, X = rng.integers(2, size=SUBJECTS), rng.normal(20, 1, (SUBJECTS, features))
    X[:, : features // 100] += 0.35 * y[:, None]
    X[rng.random(X.shape) < 0.02] = np.nan
    pd.DataFrame(X.round(4), ids).add_prefix("protein_").to_csv(folder / "proteome.csv")
    pd.DataFrame({"label": np.where(y, "AD", "NC")}, ids).to_csv(folder / "subjects.csv")
    (folder / "config.yaml").write_text(CONFIG)


for features in map(int, sys.argv[1:] or [5_000, 50_000]):
    with tempfile.TemporaryDirectory() as name:
        write_study(Path(name), features)
        for work, command in COMMANDS.items():
            usage = measured([*VIEWALIGN, *command], Path(name))
            print(f"{features:7} features, {work:8} {usage}", flush=True)
            if work == "run":
                compare_with_use(Path(name) / "config.yaml", usage)
