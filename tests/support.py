"""Tiny cohorts and studies for the tests."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import yaml

MODALITIES = {"MRI": [0, 1, 2, 3, 4, 5], "PET": [6, 7, 8, 9], "CSF": [10, 11]}


def incomplete_cohort(n=120, seed=0, shift=1.0, share=0.5):
    """X with MRI for all and PET and CSF for about 60%, and y."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) < share * n).astype(int)
    X = rng.normal(size=(n, 12)) + shift * y[:, None] * np.tile([1, 0.5], 6)
    for name in ("PET", "CSF"):
        X[np.ix_(rng.random(n) < 0.4, MODALITIES[name])] = np.nan
    return X, y


def write_study(folder, n=60, **settings):
    """Tables and a config for a study that runs in seconds. Returns the config's path."""
    folder.mkdir(parents=True, exist_ok=True)
    X, y = incomplete_cohort(n)
    ids = pd.Index([f"P{number:03d}" for number in range(n)], name="subject_id")
    pd.DataFrame({"label": np.where(y, "AD", "NC")}, ids).to_csv(folder / "subjects.csv")
    for name, file in (("MRI", "mri.csv"), ("CSF", "csf.csv")):
        columns = MODALITIES[name]
        pd.DataFrame(X[:, columns], ids, [f"x{column}" for column in columns]).dropna().to_csv(folder / file)
    config = {
        "subjects": {"table": "subjects.csv"},
        "modalities": {"MRI": {"table": "mri.csv"}, "CSF": {"table": "csf.csv"}},
        "tasks": {"AD_vs_NC": {"positive": ["AD"], "negative": ["NC"]}},
        "methods": ["vahl", "logistic"],
        "evaluation": {"folds": 3, "repeats": 1, "inner_folds": 2},
        "grids": {"vahl": {"mu": [0.1, 10], "lam": [100]}, "logistic": {"C": [0.1, 1], "l1_ratio": [0]}},
    }
    path = folder / "config.yaml"
    path.write_text(yaml.safe_dump(config | settings, sort_keys=False))
    return path


def edit_config(path, **settings):
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | settings, sort_keys=False))


def viewalign(*arguments, cwd=None, check=True):
    """Run the command as a user would. Both output streams end up in `stdout`."""
    command = [sys.executable, "-c", "from viewalign.cli import main; main()", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900)
    assert not check or done.returncode == 0, done.stdout
    return done


def run_study(config, *options):
    """Returns the jobs that ran, each named by its log: `evaluate/AD_vs_NC/vahl/1`."""
    output = viewalign("run", config, "--cores", "2", *options, cwd=config.parent).stdout
    return set(re.findall(r"^ +log: logs/(.+)\.log$", output, re.MULTILINE))


def read_tsv(path):
    return pd.read_csv(path, sep="\t", dtype={"subject_id": str})
