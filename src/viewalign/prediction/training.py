"""Fitting a task's final model on all of its subjects."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.target import Target
from viewalign.imaging.volume import load_volume
from viewalign.models.base import Method
from viewalign.models.pipeline import fit_pipeline
from viewalign.prediction.frozen import Description, FrozenModel


@dataclass(frozen=True)
class TrainingJob:
    """The pipeline that cross-validation measured, fitted on everyone.

    Attributes
    ----------
    description : of the model.
    method : vahl_plus, as the study configures it.
    cohort, target, groups : the task's subjects without their features, their outcome, and their groups.
    image_files : copied into the model, under the names that the description uses for them.
    """

    description: Description
    method: Method
    cohort: Cohort
    target: Target
    groups: np.ndarray | None
    image_files: Mapping[str, Path]

    def run(self, features: Mapping[str, Features]) -> FrozenModel:
        """`features` has every modality of the description."""
        cohort = self.cohort.with_features({name: features[name] for name in self.description.inputs})
        images = {name: load_volume(path)[0] for name, path in self.image_files.items()}
        return FrozenModel(self.description, fit_pipeline(self.method, cohort, self.target, self.groups), images)
