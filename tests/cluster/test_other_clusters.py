"""A real one-node Slurm that is set up as other people's are."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import SLURM_SANDBOX, edit_config, write_study

# It stands in for a job's Python in its first attempt.
FIRST_ATTEMPT = """
import os, sys, time
from pathlib import Path

mark = Path({mark!r})
if sys.orig_argv[-1].endswith("table_features.py") and not mark.exists():
    mark.touch()
    {action}
"""


@pytest.fixture
def submit(tmp_path):
    config = write_study(tmp_path)
    edit_config(config, tasks={}, modalities={"MRI": {"table": "mri.csv"}})

    def submit(*options, slurm="", first_attempt=None, **environment):
        (tmp_path / "slurm").mkdir()
        (tmp_path / "slurm/more.conf").write_text(slurm.replace("; ", "\n") + "\n")
        if first_attempt:
            code = FIRST_ATTEMPT.format(mark=str(tmp_path / "tried"), action=first_attempt)
            (tmp_path / "site").mkdir()
            (tmp_path / "site/sitecustomize.py").write_text(code)
            environment["PYTHONPATH"] = str(tmp_path / "site")
        command = [Path(sys.executable).with_name("viewalign"), "submit", config, "--cores", "2", *options]
        done = subprocess.run(
            [*SLURM_SANDBOX, tmp_path / "slurm", "timeout", "-k", "10", "200", *command],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | environment,
        )
        assert done.returncode in (0, 1) and "Traceback" not in done.stdout, done.stdout
        records = tmp_path / "slurm/jobs.txt"
        lines = records.read_text().splitlines() if records.exists() else []
        return done, [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines]

    return submit


def test_the_options_join_a_sites_profile_and_the_partitions_limit_with_no_home(submit, tmp_path):
    (tmp_path / "profile.yaml").write_text("slurm-jobname-prefix: site\ndefault-resources: {slurm_partition: short}\n")
    done, (job,) = submit(
        "--account=my_lab",
        slurm="PartitionName=short Nodes=ALL State=UP MaxTime=3; EnforcePartLimits=ALL",
        SNAKEMAKE_PROFILE=str(tmp_path / "profile.yaml"),
        HOME=str(tmp_path / "mri.csv"),
    )
    assert done.returncode == 0 and (tmp_path / "results/features/MRI.tsv").exists(), done.stdout
    assert (job["Account"], job["Partition"], job["TimeLimit"], job["Name"][:5]) == ("my_lab", "short", "3", "site_")


def test_a_refused_account_is_named_as_slurms_reason(submit):
    done, jobs = submit(
        "--account=other_lab",
        "--partition=ours",
        slurm="PartitionName=ours Nodes=ALL State=UP AllowAccounts=my_lab; EnforcePartLimits=ALL",
    )
    assert done.returncode == 1 and not jobs
    assert re.search(r"Error: tables.*Invalid account", done.stdout), done.stdout


def test_a_job_that_could_never_start_is_cancelled_with_the_reason(submit):
    done, _ = submit("--partition=short", "--time-limit=1h", slurm="PartitionName=short Nodes=ALL State=UP MaxTime=2")
    assert done.returncode == 1 and "would never start job 1 (PartitionTimeLimit)" in done.stdout


def test_a_job_that_is_killed_for_time_gets_more_within_the_limit(submit):
    shorten = (
        "os.system(f\"scontrol update job {os.environ['SLURM_JOB_ID']} TimeLimit=0:01 EndTime=now+1\"); time.sleep(200)"
    )
    done, (killed, again) = submit(
        "--partition=compute",
        "--time-limit=6m",
        "--default-resources",
        "slurm_account=my_lab",
        first_attempt=shorten,
    )
    assert done.returncode == 0 and "with TIMEOUT, at runtime=4" in done.stdout, done.stdout
    assert (killed["JobState"], again["TimeLimit"], again["Account"]) == ("TIMEOUT", "6", "my_lab")


def test_a_job_that_is_killed_for_memory_gets_more_and_one_that_slurm_forgets_ends_the_wait(submit):
    done, (killed, again) = submit(
        "--partition=compute",
        "--slurm-init-seconds-before-status-checks=20",
        slurm="JobAcctGatherType=jobacct_gather/linux; JobAcctGatherFrequency=1; JobAcctGatherParams=OverMemoryKill; "
        "MinJobAge=2",
        first_attempt="held = b'1' * 1_200_000_000; time.sleep(200)",
    )
    asked = re.search(r"with OUT_OF_MEMORY, at mem_mb=(\d+)", done.stdout)
    assert done.returncode == 0 and asked, done.stdout
    assert f"mem={asked[1]}M" in killed["Tres"] and f"mem={2 * int(asked[1])}M" in again["Tres"]


def test_a_job_that_fails_by_itself_is_not_submitted_again(submit):
    done, jobs = submit("--partition=compute", first_attempt="os._exit(3)")
    assert done.returncode == 1 and len(jobs) == 1 and "Slurm ended job 1 with FAILED" in done.stdout
