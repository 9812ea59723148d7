"""Turning Snakemake's log records into a run's progress, and into the cause of any failure."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from viewalign.core.text import printable
from viewalign.orchestration.job_log import cause_in, progress_in
from viewalign.orchestration.terminal import Terminal

PROGRESS_LINES, MOST_CAUSES, MOST_REMARKS, MOST_STEPS_SHOWN = 4, 3, 4, 4
# Our Slurm executor's remarks, and those of Snakemake that explain a wait.
REMARKS = ("Note: ", "Creating conda environment")
INTERRUPTED, WINDING_DOWN = "Terminating processes", "Will exit after"  # the second follows a failure or SIGTERM
BAD_OPTION = 2  # argparse's exit status
NOTHING_TO_DO = "Nothing to be done"
UP_TO_DATE = f"{NOTHING_TO_DO}: the results are up to date."
GO_ON = "Mend that and run the same command again. Finished steps are kept."


class Watcher(logging.Handler):
    """Listens to Snakemake's logger, and tells the `terminal` the little that a user needs."""

    current: "Watcher | None" = None  # that of this process, if it was started by `calm_terminal`

    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self.terminal = terminal
        self.has_run = False  # or else Snakemake was asked for something other than the study, such as its graph
        self._running: dict[int, Path | None] = {}  # each job's log
        self._progress, self._quarters = "Starting", 0
        self._causes: list[str] = []
        self._remarks: list[str] = []
        self._silent_failures: list[Path] = []
        self._errors: list[str] = []
        self._is_interrupted = self._is_winding_down = False
        self.opening: list[str] = []
        terminal.show_status(lambda: "reading and checking the inputs")

    def follow(self, log: Path, opening: list[str]) -> None:
        """From here on, with Snakemake's output in the file `log`. Call it once Snakemake has set up its logger.

        `opening` is what a rerun of this study would begin by saying.
        """
        self.opening = opening
        self.terminal.log_to(log)
        logging.getLogger("snakemake.logging").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        """Snakemake names the kind of a record in `event`, and gives its details as further attributes."""
        details, text = vars(record), str(record.msg)
        match details.get("event"):
            case "job_info":
                self.has_run = True
                self._running[details["jobid"]] = Path(details["log"][0]) if details["log"] else None
            case "job_finished":
                self._running.pop(details["job_id"], None)
            case "progress":
                self._advance(details["done"], details["total"])
            case "job_error" if details["log"]:
                self._running.pop(details["jobid"], None)
                self._read_cause(Path(details["log"][0]))
            case "error":
                self._errors.append(text.strip())
            case _ if text.startswith(NOTHING_TO_DO):
                self.has_run = True
            case _ if text.startswith(INTERRUPTED):
                self._is_interrupted = True
            case _ if text.startswith(WINDING_DOWN):
                self._is_winding_down = True
            case _ if text.startswith("Error: "):
                self._say_once(text, self._causes, MOST_CAUSES)
            case _ if text.startswith(REMARKS):
                self._say_once(text, self._remarks, MOST_REMARKS)
        if self._running:
            self.terminal.show_status(self._status)

    def explain_failure(self, status: int) -> None:
        """Say why, unless a job already has, and what to do. `status` is the one that Snakemake exits with."""
        self.terminal.show_status(None)
        log, has_failed = self.terminal.log_path, self._causes or self._silent_failures
        if log is None:
            lines = self.terminal.hidden_text().strip().splitlines()
            self.terminal.say(lines[-1:] if status == BAD_OPTION else lines)
        elif self._is_interrupted or (self._is_winding_down and not has_failed):
            self.terminal.say(["The run was interrupted. Run the same command again to go on from here."])
        elif self._causes:
            self.terminal.say([f"{GO_ON} The whole log is {log}."])
        elif self._silent_failures:
            job_log = self._silent_failures[0]
            text = (
                f"Error: the step {_name_of(job_log)} ended without a message. The usual cause is too little memory: "
                f"try fewer `--cores`. See {job_log.absolute()} and {log}."
            )
            self.terminal.say([text])
        else:
            self.terminal.say([*self._errors[:1], f"The run failed. The whole log is {log}."])

    def _status(self) -> str:
        return f"{self._progress}: {'; '.join(map(_step, list(self._running.values())[:MOST_STEPS_SHOWN]))}"

    def _advance(self, done: int, total: int) -> None:
        self._progress = f"{done} of {total} steps done"
        if not self.terminal.is_interactive and PROGRESS_LINES * done // total > self._quarters:
            self._quarters = PROGRESS_LINES * done // total
            self.terminal.say([f"{self._progress}."])

    def _read_cause(self, log: Path) -> None:
        if cause := cause_in(log):
            self._say_once(cause, self._causes, MOST_CAUSES)
        else:
            self._silent_failures.append(log)

    def _say_once(self, text: str, said: list[str], most: int) -> None:
        """Every repeat of a method fails alike, and only the path of its details differs."""
        gist = text.partition("\nDetails: ")[0]
        if gist not in said:
            said.append(gist)
            if len(said) <= most:
                self.terminal.say([text])


def _step(log: Path | None) -> str:
    if log is None:
        return "finishing"
    reached = progress_in(log)
    return f"{_name_of(log)} ({reached})" if reached else _name_of(log)


def _name_of(log: Path) -> str:
    return " ".join(log.with_suffix("").parts[1:])


class _UpToDate(logging.Handler):
    def __init__(self, then: Callable[[], None]) -> None:
        super().__init__()
        self._then = then

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith(NOTHING_TO_DO):
            say([UP_TO_DATE])
            self._then()


def when_up_to_date(then: Callable[[], None]) -> None:
    """Snakemake skips its `onsuccess` if there is nothing to do, so `then` is called in its place."""
    logging.getLogger("snakemake.logging").addHandler(_UpToDate(then))


@contextmanager
def calm_terminal() -> Iterator[None]:
    """Around Snakemake's `main`, which ends by exiting."""
    terminal = Terminal()
    Watcher.current = watcher = Watcher(terminal)
    try:
        yield
    except SystemExit as ending:
        if ending.code and isinstance(ending.code, int):  # a text is one of our errors, which Python will print
            watcher.explain_failure(ending.code)
        elif not ending.code and not watcher.has_run and (text := terminal.hidden_text().rstrip()):
            terminal.say([text])
        raise
    finally:
        terminal.release()


def say(lines: Iterable[str]) -> None:
    """On the user's terminal, however the run was started."""
    if Watcher.current:
        Watcher.current.terminal.show_status(None)
        Watcher.current.terminal.say(lines)
    else:
        print(printable("\n".join(lines)), file=sys.stderr)
