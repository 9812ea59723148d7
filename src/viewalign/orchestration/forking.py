"""Starting a local job from a process that has already imported the libraries, which take longer than most jobs."""

import multiprocessing
import os
import runpy
from multiprocessing import forkserver
from subprocess import CalledProcessError
from typing import Any

PRELOADED = ["viewalign.orchestration.preloaded"]
# ANTs and PyTorch take their numbers of threads from the environment that Snakemake gives a new process.
IN_A_NEW_PROCESS = ("t1", "pet")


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
        job = multiprocessing.get_context("forkserver").Process(target=_run, args=(fname, script.threads))
        job.start()
        job.join()
        if job.exitcode:
            raise CalledProcessError(job.exitcode, fname)

    PythonScript.execute_script = execute_script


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
