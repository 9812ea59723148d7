"""Signs of life from long work, through the `viewalign` logger."""

import logging
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TextIO, TypeVar

Item = TypeVar("Item")
SECONDS_BETWEEN = 30


def progress(items: Iterable[Item], unit: str, total: int | None = None) -> Iterator[Item]:
    """The items, logging now and then how many are done. Short work logs nothing.

    `unit` names the items in the plural, such as "scans". `total` is their number, if `items` has no length.
    """
    total = len(items) if isinstance(items, Sized) else total
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last >= SECONDS_BETWEEN:
            logging.getLogger("viewalign").info("%d of %s %s done", done, total, unit)
            last = time.monotonic()


def show_progress(prefix: str = "", stream: TextIO | None = None) -> None:
    """Send the progress messages to the terminal or to a `stream`, with `prefix` before each."""
    handler = logging.StreamHandler(stream)
    handler.setFormatter(logging.Formatter(prefix.replace("%", "%%") + "%(message)s"))
    logging.getLogger("viewalign").addHandler(handler)
    logging.getLogger("viewalign").setLevel(logging.INFO)
