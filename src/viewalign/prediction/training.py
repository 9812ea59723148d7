"""Fitting a task's final model on all of its subjects."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.disclosure import shareable_columns
from viewalign.core.features import Features
from viewalign.core.target import Classes, Target
from viewalign.imaging.volume import load_volume
from viewalign.models.base import Method
from viewalign.models.pipeline import fit_pipeline
from viewalign.models.plus.model import PlusModel
from viewalign.prediction.frozen import Description, FrozenModel
from viewalign.prediction.results import FeatureWeights


@dataclass(frozen=True)
class TrainingJob:
    """The pipeline that cross-validation measured, fitted on everyone.

    Attributes
    ----------
    description : of the model.
    method : vahl_plus, as the study configures it.
    cohort, target : the task's subjects without their features, and their outcome.
    image_files : copied into the model, under the names that the description uses for them.
    """

    description: Description
    method: Method
    cohort: Cohort
    target: Target
    image_files: Mapping[str, Path]

    def run(self, features: Mapping[str, Features]) -> tuple[FrozenModel, FeatureWeights]:
        """The model, and those of its weights that may be shared. `features` has every modality of the description."""
        cohort = self.cohort.with_features({name: features[name] for name in self.description.inputs})
        images = {name: load_volume(path)[0] for name, path in self.image_files.items()}
        frozen = FrozenModel(self.description, fit_pipeline(self.method, cohort, self.target), images)
        shown = shareable_columns(cohort.X, cohort.subjects if cohort.people is None else cohort.people)
        return frozen, FeatureWeights(self.description.task, _weights(frozen)[shown])


def _weights(frozen: FrozenModel) -> pd.DataFrame:
    """Each feature's slope in the linear part of its own modality's branch: for each class, if there are several."""
    model, description = frozen.pipeline.estimator, frozen.description
    assert isinstance(model, PlusModel)
    names = [f"weight for {name}" for name in description.classes] if description.kind == Classes.kind else ["weight"]
    return frozen.features.join(pd.DataFrame(model.slopes(), columns=names))
