"""From a task's settings and the subjects table to its target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from viewalign.config.tasks import AnyTask, ClassesTask, TargetTask, TimeTask, TwoClassTask
from viewalign.core.defaults import OTHER_DIAGNOSIS
from viewalign.core.errors import InputError, listing
from viewalign.core.target import Classes, Numeric, Target, TimeToEvent, TwoClasses
from viewalign.readers.codes import likely_codes
from viewalign.readers.numbers import LIMIT, read_numbers
from viewalign.readers.subjects import Subjects
from viewalign.readers.table import Table, value_key

YES, NO = ("1", "yes", "y", "true"), ("0", "no", "n", "false")


@dataclass(frozen=True)
class Outcome:
    """A task's outcome. Each array has one row for every subject of the table.

    Attributes
    ----------
    target : meaningless for those who are left out.
    left_out : a reason, and a mask of the subjects that it keeps out of the task.
    """

    target: Target
    left_out: dict[str, np.ndarray]

    @property
    def known(self) -> np.ndarray:
        """A mask of the subjects who have the outcome."""
        return ~np.any(list(self.left_out.values()), axis=0)


def read_outcome(name: str, task: AnyTask, subjects: Subjects) -> Outcome:
    """The outcome of the task called `name`."""
    by_label = _without_these_labels(task.labels, subjects)
    match task:
        case TwoClassTask():
            numbers = _class_numbers(name, {"negative": task.negative, "positive": task.positive}, subjects)
            return Outcome(TwoClasses(numbers), by_label)
        case ClassesTask():
            return Outcome(Classes(_class_numbers(name, task.classes, subjects), names=tuple(task.classes)), by_label)
        case TargetTask():
            values = outcome_numbers(subjects.table, task.target, _taking_part(by_label, subjects))
            return Outcome(Numeric(values), by_label | {f"no {task.target}": np.isnan(values)})
        case TimeTask():
            times, events = _follow_up(subjects.table, task, _taking_part(by_label, subjects))
            target = TimeToEvent(times, event=events == 1, horizons=tuple(sorted(set(task.horizons))))
            return Outcome(target, by_label | {"no follow-up": np.isnan(times) | np.isnan(events)})


def _without_these_labels(labels: Sequence[str], subjects: Subjects) -> dict[str, np.ndarray]:
    if not labels:
        return {}
    return {"no diagnosis": subjects.labels == "", OTHER_DIAGNOSIS: ~subjects.labelled(labels)}


def _taking_part(left_out: Mapping[str, np.ndarray], subjects: Subjects) -> np.ndarray:
    return ~np.any([np.zeros(len(subjects.ids), dtype=bool), *left_out.values()], axis=0)


def _class_numbers(name: str, classes: Mapping[str, Sequence[str]], subjects: Subjects) -> np.ndarray:
    members = np.array([subjects.labelled(labels) for labels in classes.values()])
    twice = members.sum(axis=0) > 1
    if twice.any():
        both = " and ".join(np.array(list(classes))[members[:, twice.argmax()]][::-1][:2])
        raise InputError(f"task {name!r} has {listing(np.unique(subjects.labels[twice]))} as both {both}.")
    return members.argmax(axis=0)


def outcome_numbers(table: Table, name: str, rows: np.ndarray) -> np.ndarray:
    """The column `name` for the subjects that the mask `rows` picks, and NaN for the others, whatever they have."""
    column, values = table.column(name), np.full(len(rows), np.nan)
    part = table.rows(rows)
    numbers, limits = read_numbers(part, [column])
    if limits:
        row = part.cells.index[part.cells[column].str.match(LIMIT) & numbers[column].notna()][0]
        raise table.error(
            f"{part.cells[column][row]!r} is a limit, and an outcome needs the value itself.", row, column
        )
    codes = numbers[column][likely_codes(numbers, table.source.not_missing)[:, 0]]
    if len(codes):
        raise table.error(
            f"{codes.iloc[0]:g} lies far from the other values, and looks like a code for 'unknown'. List it under "
            "`missing:` or, if it is a true value, under `not_missing:`.",
            codes.index[0],
            column,
        )
    values[rows] = numbers[column]
    return values


def _follow_up(table: Table, task: TimeTask, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The times, and the events as 1 or 0. Either is NaN where it is missing."""
    time_column, event_column = table.column(task.time), table.column(task.event)
    if time_column == event_column:
        raise table.error("`time` and `event` must be two columns.", column=time_column)
    times = outcome_numbers(table, time_column, rows)
    if (times < 0).any():
        row = table.cells.index[times < 0][0]
        raise table.error(
            f"the time {table.cells[time_column][row]} is negative. Count it from the visit at which the features were "
            "measured. If it is a code for 'unknown', list it under `missing:`.",
            row,
            time_column,
        )
    keys = table.categories(event_column).map(value_key)
    if not keys[rows].isin(["", *YES, *NO]).all() and event_column in table.value_labels:  # such as 1 = converted
        keys = table.cells[event_column].map(value_key).mask(keys == "", "")
    unclear = rows & ~keys.isin(["", *YES, *NO])
    if unclear.any():
        row = table.cells.index[unclear][0]
        raise table.error(
            f"{table.cells[event_column][row]!r} is not yes or no. Write 1 or yes for the event, and 0 or no for "
            "anyone who was last seen, or who died, without it. The column has "
            f"{listing(sorted(set(keys[rows]) - {''}))}.",
            row,
            event_column,
        )
    return times, np.where(keys == "", np.nan, keys.isin(YES))
