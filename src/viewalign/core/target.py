"""What a task predicts. Each kind of outcome is one class here, and is never guessed from a dtype."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import ClassVar, Self

import numpy as np

MOST_BANDS, SUBJECTS_PER_BAND = 5, 40  # for stratifying a measurement


@dataclass(frozen=True)
class Target(ABC):
    """The outcome of some subjects. Each array has one row for each.

    Attributes
    ----------
    values : what is to be predicted.
    reference : a mask of those who have a label of `adjust_on`, if that is set. It is as secret as the outcome.
    """

    kind: ClassVar[str]  # by which scorers and methods say what they serve
    phrase: ClassVar[str]  # what messages call this kind
    values: np.ndarray
    reference: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.values)

    def rows(self, kept: np.ndarray) -> Self:
        """The outcome of the subjects that `kept` picks, by row numbers or as a mask."""
        held = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{name: value[kept] for name, value in held.items() if isinstance(value, np.ndarray)})

    @property
    def varies(self) -> bool:
        """Whether there is anything to learn or to rank."""
        return len(np.unique(self.values)) > 1

    @property
    def codes(self) -> np.ndarray:
        """A whole number for each subject, which those with the very same outcome share."""
        return np.unique(self.values, return_inverse=True)[1]

    @property
    def strata(self) -> np.ndarray:
        """A whole number for each subject. Folds get equal shares of each number."""
        return self.class_numbers

    @property
    @abstractmethod
    def classes(self) -> dict[str, np.ndarray]:
        """The groups that the outcome divides the subjects into, each as a mask under its heading in tables."""

    @property
    def class_numbers(self) -> np.ndarray:
        """Each subject's position in `classes`."""
        return np.argmax(list(self.classes.values()), axis=0)

    def counts(self, people: np.ndarray | None = None) -> dict[str, int]:
        """The size of each of `classes`: in rows or, if it is known who each row is, in `people`."""
        who = np.arange(len(self)) if people is None else people
        return {name: len(np.unique(who[mask])) for name, mask in self.classes.items()}

    def counts_beside_total(self, people: np.ndarray) -> dict[str, int]:
        """`counts`, unless they would only repeat the number of `people`."""
        return self.counts(people) if len(self.classes) > 1 else {}

    def scarcest(self, people: np.ndarray | None = None) -> tuple[int, str]:
        """The one of `counts` that limits the number of folds, and the words that follow it in a message."""
        name, count = min(self.counts(people).items(), key=lambda item: item[1])
        return count, f"in the class {name!r}"


@dataclass(frozen=True)
class TwoClasses(Target):
    """A diagnosis: 1 for a case, and 0 for a control."""

    kind, phrase = "two_classes", "two classes"

    @property
    def class_numbers(self) -> np.ndarray:
        """The classes themselves, so the controls come first."""
        return self.values

    @property
    def classes(self) -> dict[str, np.ndarray]:
        """The cases, then the controls."""
        return {"positive": self.values == 1, "negative": self.values == 0}

    def scarcest(self, people: np.ndarray | None = None) -> tuple[int, str]:
        """The size of the smaller class."""
        return min(self.counts(people).values()), "in its smaller class"


@dataclass(frozen=True, kw_only=True)
class Classes(Target):
    """One of several diagnoses, as its position in `names`."""

    kind, phrase = "classes", "several classes"
    names: tuple[str, ...]

    @property
    def classes(self) -> dict[str, np.ndarray]:
        """In the order of `names`."""
        return {name: self.values == number for number, name in enumerate(self.names)}

    @property
    def indicators(self) -> np.ndarray:
        """Subjects x classes, with 1 for each subject's own."""
        return np.eye(len(self.names))[self.values]


@dataclass(frozen=True)
class Numeric(Target):
    """A measurement, such as a memory score."""

    kind, phrase = "numeric", "a measurement"

    @property
    def strata(self) -> np.ndarray:
        """Bands of equal size, from the lowest values to the highest."""
        bands = int(np.clip(len(self) // SUBJECTS_PER_BAND, 1, MOST_BANDS))
        return np.argsort(np.argsort(self.values, kind="stable")) * bands // max(len(self), 1)

    @property
    def classes(self) -> dict[str, np.ndarray]:
        """Everyone, as one group."""
        return {"all": np.ones(len(self), dtype=bool)}

    def scarcest(self, people: np.ndarray | None = None) -> tuple[int, str]:
        """The number of subjects."""
        return self.counts(people)["all"], "with a value"


@dataclass(frozen=True, kw_only=True)
class TimeToEvent(Target):
    """How long each subject was followed, as `values`.

    Attributes
    ----------
    event : a mask of those whose follow-up ended with the event. The others are censored.
    horizons : the times by which a risk is given.
    """

    kind, phrase = "time_to_event", "a time to an event"
    event: np.ndarray
    horizons: tuple[float, ...] = ()

    @property
    def varies(self) -> bool:
        """Whether anyone is known to have had the event before someone else."""
        if not self.event.any():
            return False
        first = self.values[self.event].min()
        return bool(np.any((self.values > first) | ((self.values == first) & ~self.event)))

    @property
    def codes(self) -> np.ndarray:
        """Shared by those with the same time and the same ending."""
        return 2 * super().codes + self.event

    @property
    def classes(self) -> dict[str, np.ndarray]:
        """Those who had the event, then the others."""
        return {"event": self.event, "censored": ~self.event}

    def scarcest(self, people: np.ndarray | None = None) -> tuple[int, str]:
        """The number with the event. Nobody need be censored."""
        return self.counts(people)["event"], "with the event"


def at_horizon(name: str, horizon: float) -> str:
    """What tables call a risk or a metric at this `horizon`."""
    return f"{name}_{horizon:.12g}"


CATEGORICAL = (TwoClasses.kind, Classes.kind)
EVERY_KIND = (*CATEGORICAL, Numeric.kind, TimeToEvent.kind)
