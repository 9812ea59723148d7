"""Tiny cohorts and studies for the tests."""

import re
import shlex
import subprocess
import sys

import nibabel as nib
import numpy as np
import pandas as pd
import yaml

from viewalign import run_study
from viewalign.core.cohort import Cohort
from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.orchestration.paths import WORKFLOW

MODALITIES = {"MRI": [0, 1, 2, 3, 4, 5], "PET": [6, 7, 8, 9], "CSF": [10, 11]}


def incomplete_cohort(n=120, seed=0, shift=1.0, share=0.5):
    """X with MRI for all and PET and CSF for about 60%, and y."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) < share * n).astype(int)
    X = rng.normal(size=(n, 12)) + shift * y[:, None] * np.tile([1, 0.5], 6)
    for name in ("PET", "CSF"):
        X[np.ix_(rng.random(n) < 0.4, MODALITIES[name])] = np.nan
    return X, y


def as_cohort(X, modalities=MODALITIES, **more):
    ids = np.array([f"P{number:03d}" for number in range(len(X))])
    return Cohort(ids, {name: X[:, columns] for name, columns in modalities.items()}, **more)


def study_frames(n=60, **cohort):
    """The subjects table, and those of MRI and CSF."""
    X, y = incomplete_cohort(n, **cohort)
    ids = pd.Index([f"P{number:03d}" for number in range(n)], name="subject_id")
    tables = {name: pd.DataFrame(X, ids).add_prefix("x").iloc[:, MODALITIES[name]].dropna() for name in ("MRI", "CSF")}
    return pd.DataFrame({"label": np.where(y, "AD", "NC")}, ids), tables


def quick_study(subjects, modalities, **settings):
    """`run_study` of AD against NC, in a second or so."""
    quick = {
        "tasks": {"AD_vs_NC": {"positive": ["AD"], "negative": ["NC"]}},
        "methods": ["vahl_plus"],
        "evaluation": {"folds": 3, "repeats": 1, "inner_folds": 2},
        "added_value": False,
    }
    return run_study(subjects, modalities, **quick | settings)


TASKS = {
    "two_classes": {"positive": ["AD"], "negative": ["NC"]},
    "classes": {"classes": ["NC", "MCI", "AD"]},
    "numeric": {"target": "memory"},
    "time_to_event": {"time": "years", "event": "dementia", "horizons": [1, 2]},
}
NEW_KINDS = list(TASKS)[1:]


def outcomes(severity, seed=0):
    """The columns that TASKS need, each following a standard normal `severity` with noise of its own."""
    rng, n = np.random.default_rng([seed, 1]), len(severity)
    onset, last_seen = rng.exponential(2 * np.exp(-1.5 * severity)), rng.uniform(0, 8, n)
    return {
        "label": np.array(["NC", "MCI", "AD"])[np.digitize(severity + rng.normal(0, 0.5, n), [-0.5, 0.5])],
        "memory": 25 - 3 * (severity + rng.normal(0, 0.5, n)),
        "years": np.minimum(onset, last_seen),
        "dementia": np.where(onset < last_seen, "yes", "no"),
    }


def target_of(kind, columns):
    """From `outcomes`. Of two classes, MCI counts as NC."""
    stage = pd.Index(["NC", "MCI", "AD"]).get_indexer(columns["label"])
    return {
        "two_classes": TwoClasses(stage // 2),
        "classes": Classes(stage, names=("NC", "MCI", "AD")),
        "numeric": Numeric(columns["memory"]),
        "time_to_event": TimeToEvent(columns["years"], event=columns["dementia"] == "yes", horizons=(1.0, 2.0)),
    }[kind]


def graded_cohort(n=150, seed=0, signal=0.6):
    """X as `incomplete_cohort` has it, and `outcomes`."""
    X, _ = incomplete_cohort(n, seed, shift=0)
    severity = np.random.default_rng([seed, 2]).normal(size=n)
    return X + signal * severity[:, None] * np.tile([1, 0.5], 6), outcomes(severity, seed)


def as_frames(X, columns, prefix="P"):
    """The subjects table, and each modality's."""
    ids = pd.Index([f"{prefix}{number:03d}" for number in range(len(X))], name="subject_id")
    features = pd.DataFrame(X, ids).add_prefix("x")
    return pd.DataFrame(columns, ids), {name: features.iloc[:, own].dropna() for name, own in MODALITIES.items()}


def kind_study(kind, subjects, modalities, **settings):
    """`quick_study` of one of TASKS."""
    return quick_study(subjects, modalities, tasks={kind: TASKS[kind]}, **settings)


def main_metric(results, method="vahl_plus"):
    """Its row for the first task, with `chance` taken off."""
    task = results.findings.tasks[0]
    return task.metrics.set_index(["method", "metric"]).loc[(method, task.main_metric)] - task.chance


def main_auc(results):
    """By method."""
    return results.metrics[results.metrics.metric == "AUC"].set_index("method")["mean"]


def write_study(folder, n=60, **settings):
    """Tables and a config for a study that runs in seconds. Returns the config's path."""
    folder.mkdir(parents=True, exist_ok=True)
    subjects, modalities = study_frames(n)
    for name, table in {"subjects": subjects, **modalities}.items():
        table.to_csv(folder / f"{name.lower()}.csv")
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


def start_viewalign(*arguments, cwd=None):
    """Start the command as a user would, in a process group of its own. Both output streams go to `stdout`."""
    command = [sys.executable, "-c", "from viewalign.cli import main; main()", *map(str, arguments)]
    return subprocess.Popen(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    )


def viewalign(*arguments, cwd=None, check=True):
    process = start_viewalign(*arguments, cwd=cwd)
    output, _ = process.communicate(timeout=1200)
    assert not check or process.returncode == 0, output
    return subprocess.CompletedProcess(arguments, process.returncode, output)


NAMESPACES = ["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
SLURM_SANDBOX = ["unshare", *NAMESPACES, WORKFLOW / "tests/cluster/slurm_sandbox.sh"]


def run_workflow(config, *options):
    """Returns the jobs that ran, each named by its log: `evaluate/AD_vs_NC/vahl/1`."""
    output = viewalign("run", config, "--verbose", "--cores", "2", *options, cwd=config.parent).stdout
    return set(re.findall(r"^ +log: logs/(.+)\.log$", output, re.MULTILINE))


def read_tsv(path):
    return pd.read_csv(path, sep="\t", dtype={"subject_id": str})


ATLAS_AFFINE = nib.affines.from_matvec(2.0 * np.eye(3), [-16, -16, -12])
REGIONS = {1: "Left", 2: "Right", 7: "Thin", 40: "Back"}


def block_atlas():
    labels = np.zeros((16, 16, 12), np.int16)
    labels[2:7, 8:14, 2:10], labels[10:15, 8:14, 2:10], labels[2:8, 7, 2:10], labels[4:12, 2:6, 2:10] = REGIONS
    return labels


def save_image(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    nib.save(nib.Nifti1Image(np.asarray(data, np.float32), ATLAS_AFFINE), path)
    return path


def write_image_study(folder, **settings):
    """`write_study`, with template-space PET images for the first 30 subjects, and an atlas of four blocks."""
    pet = {"images": "pet/{subject}.nii.gz", "kind": "pet", "space": "template", "reference": "Back"} | settings
    modalities = {"MRI": {"table": "mri.csv"}, "PET": pet}
    config = write_study(
        folder, modalities=modalities, methods=["logistic"], atlas={"image": "atlas.nii", "labels": "atlas.tsv"}
    )
    save_image(folder / "atlas.nii", block_atlas())
    pd.DataFrame({"index": list(REGIONS), "name": list(REGIONS.values())}).to_csv(
        folder / "atlas.tsv", sep="\t", index=False
    )
    rng = np.random.default_rng(0)
    for number in range(30):
        save_image(folder / f"pet/P{number:03d}.nii.gz", rng.uniform(1, 2, block_atlas().shape))
    return config


def code_blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", (WORKFLOW / page).read_text(), re.MULTILINE | re.DOTALL)


def shown_commands(page):
    """The arguments of each `viewalign` command in a page's shell blocks."""
    lines = "".join(code_blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.strip().startswith("viewalign ")]
