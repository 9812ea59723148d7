"""The times by which the risk of an event is judged."""

from dataclasses import replace

import numpy as np

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.errors import InputError
from viewalign.core.survival import status_at
from viewalign.core.target import TimeToEvent


def with_horizons(target: TimeToEvent) -> TimeToEvent:
    """If it has none, its horizon is the median time of the events, to two figures."""
    if target.horizons or not target.event.any():
        return target
    return replace(target, horizons=(float(f"{np.median(target.values[target.event]):.2g}"),))


def check_horizons(name: str, target: TimeToEvent, people: np.ndarray) -> None:
    """Refuse a horizon with too few `people` on either side of it. `name` is the task's."""
    for horizon in target.horizons:
        had, free = (len(set(people[side])) for side in status_at(target, horizon))
        place = f"task {name!r}: the horizon {horizon:g}"
        if free < FEWEST_SHOWN:
            raise InputError(
                f"{place} is beyond the follow-up, which is {target.values.max():g} at the longest: {free} subjects "
                f"reach it without the event, and {FEWEST_SHOWN} are needed. Set earlier `horizons`, in the units of "
                "`time`."
            )
        if had < FEWEST_SHOWN:
            raise InputError(
                f"{place} is too early: {had} subjects have the event by then, and {FEWEST_SHOWN} are needed. Set "
                "later `horizons`, in the units of `time`."
            )
