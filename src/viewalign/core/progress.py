"""Signs of life from long work, through the `viewalign` logger."""

import logging
import re
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
SECONDS_BETWEEN = 3
SHARE_BETWEEN = 0.05  # of the time so far, so that hours of work give no more than some dozens of lines
MESSAGE = re.compile(r"[\d,]+ .+ done")


@dataclass(eq=False)
class _Loop:
    unit: str
    total: int | None
    done: int = 0

    def __str__(self) -> str:
        return f"{self.done:,} {self.unit}" if self.total is None else f"{self.done:,} of {self.total:,} {self.unit}"


class _Work(threading.local):
    """The `loops` that are under way in this thread, from the outermost in. They share one clock."""

    def __init__(self) -> None:
        self.loops: list[_Loop] = []
        self.start = self.due = 0.0


_work = _Work()


def progress(items: Iterable[Item], unit: str, total: int | None = None) -> Iterator[Item]:
    """The items, logging now and then how many are done, here and in any loop around this. Short work logs nothing.

    `unit` names the items in the plural, such as "scans". `total` is their number, if `items` has no length.
    """
    loop, loops = _Loop(unit, len(items) if isinstance(items, Sized) else total), _work.loops
    if not loops:
        _work.start = time.monotonic()
        _work.due = _work.start + SECONDS_BETWEEN
    loops.append(loop)
    try:
        for item in items:
            yield item
            loop.done += 1
            if (now := time.monotonic()) >= _work.due:
                logging.getLogger("viewalign").info("%s done", ", then ".join(map(str, loops)))
                _work.due = now + max(SECONDS_BETWEEN, SHARE_BETWEEN * (now - _work.start))
    finally:
        loops.remove(loop)


def show_progress() -> None:
    """Send the progress messages to standard error."""
    logging.getLogger("viewalign").addHandler(logging.StreamHandler())
    logging.getLogger("viewalign").setLevel(logging.INFO)
