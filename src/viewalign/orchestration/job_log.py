"""A job's log, which ends with the cause of any failure."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TextIO

FAILED = "The job failed.\n"
STDOUT, STDERR = 1, 2


@contextmanager
def output_to(log: Path) -> Iterator[TextIO]:
    """Sends all output to the `log`, even that of compiled libraries. Yields standard error as it was."""
    stdout, stderr = os.dup(STDOUT), os.dup(STDERR)
    with (
        log.open("w", encoding="utf-8", buffering=1) as file,
        os.fdopen(stderr, "w", errors="backslashreplace") as before,
        redirect_stdout(file),
        redirect_stderr(file),
    ):
        os.dup2(file.fileno(), STDOUT)
        os.dup2(file.fileno(), STDERR)
        try:
            yield before
        finally:
            os.dup2(stdout, STDOUT)
            os.dup2(stderr, STDERR)
            os.close(stdout)


def fail(cause: str) -> None:
    """Within `output_to`: end the job, with the `cause` in its log and on standard error."""
    print(FAILED + cause)
    sys.exit(cause)


def cause_in(log: Path) -> str:
    """What `fail` wrote there; "" if the job was killed, or never started."""
    text = log.read_text("utf-8", errors="replace") if log.is_file() else ""
    return text.rpartition(FAILED)[2].strip() if FAILED in text else ""
