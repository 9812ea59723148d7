"""Threads for compiled loops, with results that do not depend on how many there are."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import effective_n_jobs

from viewalign.core.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None) -> list[Result]:
    """`function` of each item, in order. As in scikit-learn, None is one thread and -1 is every core."""
    batches = list(items)
    with ThreadPoolExecutor(effective_n_jobs(n_jobs)) as pool:
        return list(progress(pool.map(function, batches), "batches", len(batches)))
