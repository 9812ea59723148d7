"""Starting a local job from a process that has already imported the libraries, which take longer than most jobs."""

import multiprocessing
import os
import runpy
import threading
from multiprocessing import forkserver
from multiprocessing.connection import wait
from subprocess import CalledProcessError
from typing import Any

PRELOADED = ["viewalign.orchestration.preloaded"]
# ANTs and PyTorch take their numbers of threads from the environment that Snakemake gives a new process.
IN_A_NEW_PROCESS = ("t1", "pet")
# A status can be read only once, and starting a process reads those of the others. A second reader would get 255.
_ONE_AT_A_TIME = threading.Lock()


def fork_local_jobs() -> None:
    """Replace the way in which Snakemake runs a Python script. Each job still has a process of its own."""
    from snakemake.script import PythonScript

    as_a_command = PythonScript.execute_script
    forkserver.set_forkserver_preload(PRELOADED)

    def execute_script(script: Any, fname: str, edit: bool = False) -> None:
        has_own_software = script.conda_env or script.container_img or script.env_modules
        if has_own_software or script.rulename in IN_A_NEW_PROCESS or not _server_runs():
            as_a_command(script, fname, edit)
            return
        if status := run_forked(fname, script.threads):
            raise CalledProcessError(status, fname)

    PythonScript.execute_script = execute_script


def run_forked(script: str, threads: int) -> int | None:
    """The exit status of a `script`. Several threads may call this at once."""
    job = multiprocessing.get_context("forkserver").Process(target=_run, args=(script, threads))
    with _ONE_AT_A_TIME:
        job.start()
    wait([job.sentinel])
    with _ONE_AT_A_TIME:
        job.join()
    return job.exitcode


def _server_runs() -> bool:
    """It cannot if the temporary folder has too long a path for a socket."""
    try:
        forkserver.ensure_running()
    except OSError:
        return False
    return True


def _run(script: str, threads: int) -> None:
    os.environ["OMP_NUM_THREADS"] = str(threads)  # as Snakemake sets it, for any library that a user's estimator brings
    runpy.run_path(script, run_name="__main__")
