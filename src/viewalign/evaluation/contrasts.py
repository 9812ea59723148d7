"""What is refitted to show an added value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

COVARIATES = "+covariates"  # as an input beside the modalities, none of whose names has a plus


@dataclass(frozen=True)
class Contrast:
    """Some inputs that are `added` to a `base`.

    Attributes
    ----------
    judged : a mask of the subjects who have both, and on whom the two models are compared.
    labels : what the report calls the two, how many people those subjects are, and whether each has every input.
    """

    added: Sequence[str]
    base: Sequence[str]
    judged: np.ndarray
    labels: tuple[str, str, int, bool]

    @property
    def sides(self) -> dict[str, frozenset[str]]:
        """The inputs of the model `without` what is added, and of that `with` it."""
        return {"without": frozenset(self.base), "with": frozenset([*self.base, *self.added])}
