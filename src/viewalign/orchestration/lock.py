"""One run at a time in a results folder, with nothing to clean up after a crash."""

import fcntl
import os
import shutil
from pathlib import Path

from viewalign.core.errors import InputError


def claim(records: Path) -> None:
    """The system releases this lock when its process dies, so any of Snakemake's that remain are stale."""
    handle = os.open(records / "running", os.O_CREAT | os.O_RDWR, 0o666)  # open until this process ends
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(f"Another run is using {records.parent}. Wait for it, or set another `results:`.") from None
    except OSError:  # a file system without locks; Snakemake's own still guard it
        return
    shutil.rmtree(records / "locks", ignore_errors=True)
