"""A job's log, which ends with the cause of any failure."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from viewalign.core.progress import MESSAGE

LONGEST_MESSAGE = 300  # bytes
FAILED = "The job failed.\n"
STDOUT, STDERR = 1, 2


@contextmanager
def output_to(log: Path) -> Iterator[None]:
    """Sends all output to the `log`, even that of compiled libraries."""
    stdout, stderr = os.dup(STDOUT), os.dup(STDERR)
    with (
        log.open("w", encoding="utf-8", buffering=1) as file,
        redirect_stdout(file),
        redirect_stderr(file),
    ):
        os.dup2(file.fileno(), STDOUT)
        os.dup2(file.fileno(), STDERR)
        try:
            yield
        finally:
            os.dup2(stdout, STDOUT)
            os.dup2(stderr, STDERR)
            os.close(stdout)
            os.close(stderr)


def fail(cause: str) -> None:
    """Within `output_to`: end the job, with the `cause` in its log and on standard error."""
    print(FAILED + cause)
    sys.exit(cause)


def progress_in(log: Path) -> str:
    """How far a running job has come, if that is the last line of its log; or else ""."""
    try:
        with log.open("rb") as file:
            file.seek(max(log.stat().st_size - LONGEST_MESSAGE, 0))
            last = file.read().decode(errors="replace").rstrip().rpartition("\n")[2]
    except OSError:  # the job has yet to start
        return ""
    return last.removesuffix(" done") if MESSAGE.fullmatch(last) else ""


def cause_in(log: Path) -> str:
    """What `fail` wrote there; "" if the job was killed, or never started."""
    text = log.read_text("utf-8", errors="replace") if log.is_file() else ""
    return text.rpartition(FAILED)[2].strip() if FAILED in text else ""
