"""A final model on a second cohort."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.features import Features
from viewalign.core.target import Target
from viewalign.evaluation.external import external_summary
from viewalign.evaluation.repeats import look_like_repeats
from viewalign.evaluation.results import ExternalSummary
from viewalign.evaluation.scorers import scorer_for
from viewalign.prediction.assessment import assess
from viewalign.prediction.frozen import FrozenModel
from viewalign.prediction.inputs import conformed

OUTCOME_COLUMNS = ("y_true", "time", "event")


@dataclass(frozen=True)
class ValidationJob:
    """One `task`'s model on a second cohort, which has these `modalities`.

    Attributes
    ----------
    subjects, people, target, adjusters : its rows in the task, who they are, their outcome, and their columns.
    training_subjects, training_target : those that the model was fitted on.
    """

    task: str
    modalities: Sequence[str]
    subjects: np.ndarray
    people: np.ndarray
    target: Target
    adjusters: Mapping[str, Features]
    training_subjects: np.ndarray
    training_target: Target

    def run(
        self, model: FrozenModel, features: Mapping[str, Features], training_features: Mapping[str, Features]
    ) -> tuple[pd.DataFrame, ExternalSummary]:
        """Each subject's row as `predict` gives it, with their outcome; and the statistics."""
        found = assess(model, self.subjects, features, self.adjusters)
        table, prediction = found.table, found.prediction
        alike = self._look_like_training_subjects(features, training_features)
        summary = external_summary(self.task, self.target, self.people, prediction, table, found.problems.masks, alike)
        outcome = pd.DataFrame(scorer_for(self.target).columns(self.target, prediction)).filter(OUTCOME_COLUMNS)
        return pd.concat([table.subject_id, outcome, table.drop(columns="subject_id")], axis=1), summary

    def _look_like_training_subjects(self, theirs: Mapping[str, Features], ours: Mapping[str, Features]) -> bool:
        both = {}
        for name in self.modalities:
            new = conformed(theirs[name], ours[name].names.tolist(), name)
            both[name] = np.vstack([ours[name].rows(self.training_subjects), new.rows(self.subjects)])
        people = np.concatenate([self.training_subjects, self.people])
        strata = np.concatenate([self.training_target.strata, self.target.strata])
        return look_like_repeats(both, people, strata, judged=np.arange(len(people)) >= len(self.training_subjects))
