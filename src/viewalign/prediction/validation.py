"""A final model on a second cohort."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.features import Features
from viewalign.core.target import Target
from viewalign.evaluation.external import external_summary
from viewalign.evaluation.results import ExternalSummary
from viewalign.prediction.frozen import FrozenModel


@dataclass(frozen=True)
class ValidationJob:
    """The second cohort's `subjects` in one `task`, with their `target` and `confounders`, and its `modalities`."""

    task: str
    modalities: Sequence[str]
    subjects: np.ndarray
    target: Target
    confounders: Features | None

    def run(self, model: FrozenModel, features: Mapping[str, Features]) -> tuple[pd.DataFrame, ExternalSummary]:
        """Each subject's row as `predict` gives it, with their outcome; and the statistics."""
        table = model.score(self.subjects, features, self.confounders)
        table.insert(1, "y_true", self.target.values)
        return table, external_summary(self.task, self.target, table)
