"""What a task predicts. Each kind of outcome is one class here, and is never guessed from a dtype."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np


@dataclass(frozen=True)
class Target(ABC):
    """The outcome of some subjects. Each array has one row for each.

    Attributes
    ----------
    values : what is to be predicted.
    reference : a mask of those who have a label of `adjust_on`, if that is set. It is as secret as the outcome.
    """

    kind: ClassVar[str]  # by which scorers and methods say what they serve
    values: np.ndarray
    reference: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.values)

    def rows(self, kept: np.ndarray) -> Self:
        """The outcome of the subjects that `kept` picks, by row numbers or as a mask."""
        reference = None if self.reference is None else self.reference[kept]
        return replace(self, values=self.values[kept], reference=reference)

    @property
    def varies(self) -> bool:
        """Whether there is anything to learn or to rank."""
        return len(np.unique(self.values)) > 1

    @property
    @abstractmethod
    def strata(self) -> np.ndarray:
        """A whole number for each subject. Folds get equal shares of each number."""

    @property
    @abstractmethod
    def classes(self) -> dict[str, np.ndarray]:
        """The groups that the outcome divides the subjects into, each as a mask under its heading in tables."""

    def counts(self, people: np.ndarray | None = None) -> dict[str, int]:
        """The size of each of `classes`: in rows or, if it is known who each row is, in `people`."""
        who = np.arange(len(self)) if people is None else people
        return {name: len(np.unique(who[mask])) for name, mask in self.classes.items()}

    @property
    def smallest_class(self) -> int:
        """The size of the smallest of `classes`, which limits the number of folds."""
        return min(int(mask.sum()) for mask in self.classes.values())


@dataclass(frozen=True)
class TwoClasses(Target):
    """A diagnosis: 1 for a case, and 0 for a control."""

    kind = "two_classes"

    @property
    def strata(self) -> np.ndarray:
        """The classes themselves."""
        return self.values

    @property
    def classes(self) -> dict[str, np.ndarray]:
        """The cases, then the controls."""
        return {"positive": self.values == 1, "negative": self.values == 0}


@dataclass(frozen=True)
class Numeric(Target):
    """A measurement, such as a memory score."""

    kind = "numeric"

    @property
    def strata(self) -> np.ndarray:
        """One for everyone, so folds are not stratified."""
        return np.zeros(len(self), dtype=int)

    @property
    def classes(self) -> dict[str, np.ndarray]:
        """Everyone, as one group."""
        return {"all": np.ones(len(self), dtype=bool)}
