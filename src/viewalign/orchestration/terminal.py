"""The user's terminal, while Snakemake's own output goes to a log."""

import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from viewalign.core.text import printable
from viewalign.orchestration.job_log import STDERR

FIRST_WAIT, LONGEST_WAIT = 30, 1800  # seconds between the status lines of a log; each wait is twice the last
CLEAR_LINE = "\r\x1b[K"


class Terminal:
    """From its making until `release`, only what it is told to `say` reaches standard error.

    The file descriptor itself is redirected, as jobs and their libraries write to it from other processes.
    """

    def __init__(self) -> None:
        sys.stderr.flush()
        self._screen = os.fdopen(os.dup(STDERR), "w", encoding=sys.stderr.encoding, errors="backslashreplace")
        self._log: IO[bytes] = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (until the results folder is known to be ours)
        os.dup2(self._log.fileno(), STDERR)
        self.log_path: Path | None = None
        self.is_interactive = self._screen.isatty() and os.environ.get("TERM") != "dumb"
        self._status: Callable[[], str] | None = None
        self._start, self._lock = time.monotonic(), threading.Lock()
        threading.Thread(target=self._tick, daemon=True).start()

    def log_to(self, path: Path) -> None:
        """Keep the hidden output in this file, from the start."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self._hidden())
        self._log, self.log_path = path.open("a+b"), path
        os.dup2(self._log.fileno(), STDERR)

    def say(self, lines: Iterable[str]) -> None:
        """Show these, in place of any status."""
        with self._lock:
            cleared = CLEAR_LINE if self._status and self.is_interactive else ""
            self._screen.write(cleared + "".join(f"{printable(line)}\n" for line in lines))
            self._screen.flush()

    def show_status(self, status: Callable[[], str] | None) -> None:
        """What `status` says, after a clock. On a screen it is one line that keeps changing. None takes it away."""
        self.say([])
        self._status = status
        if self.is_interactive:
            self._draw()

    def hidden_text(self) -> str:
        """All that has not been shown."""
        return self._hidden().decode(errors="replace")

    def release(self) -> None:
        """Give standard error back."""
        self.show_status(None)
        sys.stderr.flush()
        os.dup2(self._screen.fileno(), STDERR)

    def _hidden(self) -> bytes:
        sys.stderr.flush()
        self._log.seek(0)
        return self._log.read()

    def _tick(self) -> None:
        wait = FIRST_WAIT
        while True:
            time.sleep(1 if self.is_interactive else wait)
            wait = min(2 * wait, LONGEST_WAIT)
            self._draw()

    def _draw(self) -> None:
        with self._lock:
            if status := self._status:
                minutes, seconds = divmod(int(time.monotonic() - self._start), 60)
                line = printable(f"{minutes}:{seconds:02d}  {status()}")
                width = shutil.get_terminal_size().columns - 1
                self._screen.write(CLEAR_LINE + line[:width] if self.is_interactive else f"{line}\n")
                self._screen.flush()
