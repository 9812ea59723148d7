"""What a run prints."""

import os
import pty
import subprocess
import sys
from pathlib import Path

from support import edit_config, read_tsv, viewalign
from viewalign.orchestration.messages import closing
from viewalign.report.conclusion import Conclusion

BROKEN = """
import os
from sklearn.linear_model import LogisticRegression

class Broken(LogisticRegression):
    def fit(self, X, y):
        os.write(1, b"chatter of a compiled library")
        {fault}
"""


def test_a_run_says_what_it_found_and_the_answer_and_a_rerun_says_it_again(study):
    edit_config(study, methods=["logistic"], controls=False)
    output = viewalign("run", study, cwd=study.parent).stdout
    auc = read_tsv(study.parent / "results/metrics.tsv").set_index("metric").loc["AUC"]
    answer = f"with an AUC of {auc['mean']:.3f} (95% CI {auc.low:.3f} to {auc.high:.3f})"
    lines = output.splitlines()
    assert lines[0].startswith("Found 60 subjects, with MRI") and lines[1] == "Task AD_vs_NC: 30 AD and 30 NC."
    assert answer in output and "7 of 7 steps done." in lines and len(lines) < 15
    assert lines[-1] == f"Report: {study.parent / 'results/report.html'}"
    assert "localrule evaluate" in (study.parent / "results/logs/snakemake.log").read_text()
    log = (study.parent / "results/logs/snakemake.log").read_text()
    again = viewalign("run", study, cwd=study.parent).stdout
    assert "Nothing to be done" in again and answer in again and again.splitlines()[:2] == lines[:2]
    assert (study.parent / "results/logs/snakemake.log").read_text() == log  # it was not even started
    assert answer in viewalign("run", study, "--verbose", cwd=study.parent).stdout


def with_broken_method(study, fault):
    (study.parent / "broken.py").write_text(BROKEN.format(fault=fault))
    evaluation = {"folds": 3, "repeats": 2, "inner_folds": 2}
    edit_config(study, methods=[{"name": "own", "estimator": "broken.Broken"}], controls=False, evaluation=evaluation)


def test_a_failure_in_several_jobs_gives_its_cause_once(study):
    with_broken_method(study, "raise ValueError('no luck')")
    done = viewalign("run", study, "--keep-going", cwd=study.parent, check=False)
    assert done.returncode == 1 and done.stdout.count("no luck") == 1 and "run the same command again" in done.stdout
    assert "chatter" not in done.stdout and "Traceback" not in done.stdout and len(done.stdout.splitlines()) < 12
    for repeat in (1, 2):
        assert "chatter" in (study.parent / f"results/logs/evaluate/AD_vs_NC/own/{repeat}.log").read_text()


def test_on_a_terminal_progress_is_one_line_and_a_killed_job_is_explained(study):
    with_broken_method(study, "os.kill(os.getpid(), 9)")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", "from viewalign.cli import main; main()", "run", study]
    with subprocess.Popen(command, cwd=study.parent, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        output = subprocess.run(["cat"], stdin=ours, capture_output=True).stdout.decode()  # it ends with an I/O error
    assert process.returncode == 1 and "\r\x1b[K0:" in output and "steps done.\r\n" not in output
    assert output.count("ended without a message") == 1 and "too little memory" in output


def test_a_temporary_folder_that_is_too_deep_for_a_socket_stops_no_run(study, monkeypatch):
    deep = study.parent / ("t" * 120)
    deep.mkdir()
    monkeypatch.setenv("TMPDIR", str(deep))
    edit_config(study, tasks={})
    assert viewalign("run", study, cwd=study.parent).stdout.endswith(f"Results: {study.parent / 'results'}\n")


def test_an_unknown_option_gets_one_line(study):
    done = viewalign("run", study, "--no-such-option", cwd=study.parent, check=False)
    assert done.returncode == 2 and done.stdout.count("\n") == 1 and "--no-such-option" in done.stdout


def test_many_tasks_and_warnings_are_cut_short_and_counted():
    lines = closing(Conclusion(True, ["answer"] * 30, [], ["doubt"] * 50), Path("report.html"))
    assert len(lines) <= 18 and lines.count("Warning: doubt") == 7
    assert "There are 25 more tasks, which the report has." in lines and "43 more warnings" in lines[-3]
