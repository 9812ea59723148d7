"""From a task's settings and the subjects table to its target."""

from dataclasses import dataclass

import numpy as np

from viewalign.config.tasks import Task
from viewalign.core.errors import InputError, listing
from viewalign.core.target import Target, TwoClasses
from viewalign.readers.subjects import Subjects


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


def read_outcome(name: str, task: Task, subjects: Subjects) -> Outcome:
    """The outcome of the task called `name`."""
    positive, negative = subjects.labelled(task.positive), subjects.labelled(task.negative)
    if (positive & negative).any():
        both = listing(np.unique(subjects.labels[positive & negative]))
        raise InputError(f"task {name!r} has {both} as both positive and negative.")
    left_out = {"no diagnosis": subjects.labels == "", "a diagnosis outside this task": ~(positive | negative)}
    return Outcome(TwoClasses(positive.astype(int)), left_out)
