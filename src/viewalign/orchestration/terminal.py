"""The user's terminal, while Snakemake's own output goes to a log."""

import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from viewalign.core.text import printable

STDERR = 2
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
        self._status, self._start, self._lock = "", time.monotonic(), threading.Lock()
        if self.is_interactive:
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
            self._screen.write(CLEAR_LINE * bool(self._status) + "".join(f"{printable(line)}\n" for line in lines))
            self._screen.flush()

    def show_status(self, text: str) -> None:
        """If someone is watching: one line that replaces the last, with a clock. "" takes it away."""
        if self.is_interactive:
            self.say([])
            self._status = text
            self._draw()

    def hidden_text(self) -> str:
        """All that has not been shown."""
        return self._hidden().decode(errors="replace")

    def release(self) -> None:
        """Give standard error back."""
        self.show_status("")
        sys.stderr.flush()
        os.dup2(self._screen.fileno(), STDERR)

    def _hidden(self) -> bytes:
        sys.stderr.flush()
        self._log.seek(0)
        return self._log.read()

    def _tick(self) -> None:
        while True:
            time.sleep(1)
            self._draw()

    def _draw(self) -> None:
        with self._lock:
            if self._status:
                minutes, seconds = divmod(int(time.monotonic() - self._start), 60)
                line = printable(f"{minutes}:{seconds:02d}  {self._status}")
                self._screen.write(CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1])
                self._screen.flush()
