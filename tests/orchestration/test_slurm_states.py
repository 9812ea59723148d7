"""Judging a job that Slurm has forgotten, with stand-ins for its commands; and the forms of a time limit."""

import pytest

from viewalign.core.errors import InputError
from viewalign.orchestration.slurm_requests import minutes_of
from viewalign.orchestration.slurm_states import forgotten_status, queue


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def command(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return command


@pytest.mark.parametrize(
    ("sacct", "log", "state"),
    [
        ("echo 'CANCELLED by 0'", "", "CANCELLED"),
        ("exit 1", "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 10:00 DUE TO TIME LIMIT ***", "TIMEOUT"),
        ("exit 1", "slurmstepd: error: Detected 1 oom_kill event in StepId=7.0", "OUT_OF_MEMORY"),
        ("exit 1", "", "COMPLETED"),
    ],
)
def test_a_forgotten_job_is_judged_by_the_accounts_or_its_log(command, tmp_path, sacct, log, state):
    command("sacct", sacct)
    (tmp_path / "7.log").write_text(log)
    assert forgotten_status("7", tmp_path / "7.log").state == state


def test_a_controller_that_does_not_answer_is_not_an_empty_queue(command):
    command("squeue", "exit 1")
    assert queue("run", []) is None
    command("squeue", "true")
    assert queue("run", []) == {}


def test_the_forms_of_a_time_limit():
    forms = {"90": 90, "90m": 90, "12h": 720, "2d": 2880, "30:00": 30, "12:30:00": 750, "2-01:00:00": 2940}
    assert {text: minutes_of(text) for text in forms} == forms
    with pytest.raises(InputError, match="no time limit"):
        minutes_of("a day")
