"""A study that starts from raw scans, on a real Slurm, in real conda environments, with no network."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from support import SLURM_SANDBOX, edit_config, read_tsv, run_workflow, shown_commands, viewalign, write_study
from viewalign.models.registry import METHODS
from viewalign.orchestration.paths import WORKFLOW
from viewalign.simulate.heads import pet_of, scanned, template_head

BUILD_ENVIRONMENTS, SUBMIT = shown_commands("docs/cluster.md")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One subject has raw scans. Too few for a view, they leave vahl's scores as the tables alone give them."""
    folder = tmp_path_factory.mktemp("cluster")
    config = write_study(folder)
    edit_config(config, methods=["vahl", "vahl_plus"], controls=False)
    head = scanned(template_head(), np.random.default_rng(0), 2)
    head.t1.save(folder / "P000_T1w.nii.gz")
    pet_of(head, np.random.default_rng(1))[0].save(folder / "P000_pet.nii.gz")
    raw = {
        "T1": {"images": "{subject}_T1w.nii.gz", "kind": "t1"},
        "PET": {"images": "{subject}_pet.nii.gz", "kind": "pet"},
    }
    settings = yaml.safe_load(config.read_text())
    settings |= {"results": "on_slurm", "modalities": settings["modalities"] | raw, "registration": {"resolution": 3}}
    (folder / "raw.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))
    viewalign(*BUILD_ENVIRONMENTS, cwd=folder)
    return folder


def test_the_study_finishes_and_gets_the_local_runs_predictions(folder):
    submit = [Path(sys.executable).with_name("viewalign"), *SUBMIT, "--cores", "2"]
    quick = ["--seconds-between-status-checks", "2"]
    done = subprocess.run(
        [*SLURM_SANDBOX, folder / "slurm", "timeout", "-k", "10", "1500", *submit, *quick],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    jobs = (folder / "slurm/jobs.txt").read_text().splitlines()
    assert all("JobState=COMPLETED" in job and "Partition=compute" in job and "Account=my_lab" in job for job in jobs)
    assert 5 < len(jobs) < len(list((folder / "on_slurm/logs").rglob("*.log")))  # short jobs were grouped
    assert read_tsv(folder / "on_slurm/qc.tsv").status.tolist() == ["passed", "passed"]
    assert read_tsv(folder / "on_slurm/features/PET.tsv").shape == (1, 92)

    run_workflow(folder / "config.yaml")
    local, remote = (
        read_tsv(folder / name / "predictions.tsv").query("method == 'vahl'") for name in ("results", "on_slurm")
    )
    pd.testing.assert_frame_equal(remote, local, atol=1e-9)


def test_each_environment_has_all_that_its_scripts_import(folder):
    """In a run, a missing package would be taken from the host, in whatever version that has."""
    needs = {
        "imaging": [
            "viewalign.imaging.native.t1",
            "viewalign.imaging.native.own_anatomy",
            "viewalign.imaging.native.pet",
            "viewalign.imaging.jobs",
            "deepbet.bet",
        ]
    }
    scripts = [path.read_text() for path in (WORKFLOW / "scripts").glob("*.py") if path.stem not in ("t1", "pet")]
    needs["viewalign"] = [
        line.split()[1] for text in scripts for line in text.splitlines() if line.startswith("from viewalign")
    ]
    needs["viewalign"] += [f"viewalign.models.{entry.home.rpartition('.')[0]}" for entry in METHODS.values()]
    needs["viewalign"] += [
        "viewalign.models.own",
        "openpyxl",
        "pyreadstat",
        "rdata",
        "xlrd",
    ]
    built = {path.read_text(): path.with_suffix("") for path in (folder / "on_slurm/.snakemake/conda").glob("*.yaml")}
    for name, modules in needs.items():
        python = built[(WORKFLOW / f"envs/{name}.yaml").read_text()] / "bin/python"
        code = f"import viewalign.orchestration.runtime, {', '.join(modules)}"
        subprocess.run([python, "-s", "-c", code], env=os.environ | {"PYTHONPATH": str(WORKFLOW / "src")}, check=True)
