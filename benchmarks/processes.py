"""The CPU time and memory of a command, with all the processes that it starts."""

import contextlib
import ctypes
import os
import subprocess
import sys
import threading
from dataclasses import dataclass

import psutil

PR_SET_CHILD_SUBREAPER = 36
VIEWALIGN = [sys.executable, "-P", "-c", "from viewalign.cli import main; main()"]


@dataclass
class Usage:
    seconds: float = 0.0
    largest_gb: float = 0.0  # of one process
    together_gb: float = 0.0  # of all at one moment, sampled twice a second; shared pages count once

    def __str__(self):
        return f"{self.seconds:.1f} CPU s, {self.largest_gb:.2f} GB in one process and {self.together_gb:.2f} GB in all"


def watch_memory(usage, ended):
    while not ended.wait(0.5):
        with contextlib.suppress(psutil.Error):
            total = sum(each.memory_full_info().pss for each in psutil.Process().children(recursive=True))
            usage.together_gb = max(usage.together_gb, total / 2**30)


def measured(command, folder, source=None):
    """Run it in `folder`, with viewalign from the folder `source` if one is given."""
    # The server that jobs are forked from outlives the run by a moment. Adopting it makes its jobs count.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    usage, ended = Usage(), threading.Event()
    threading.Thread(target=watch_memory, args=(usage, ended), daemon=True).start()
    with (folder / "output.txt").open("w") as output:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
        with contextlib.suppress(ChildProcessError):
            while True:
                pid, status, used = os.wait4(-1, 0)
                if pid == process.pid and status:
                    sys.exit((folder / "output.txt").read_text())
                usage.seconds += used.ru_utime + used.ru_stime
                usage.largest_gb = max(usage.largest_gb, used.ru_maxrss / 2**20)
    ended.set()
    return usage
