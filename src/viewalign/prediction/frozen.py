"""A task's final model, with all that it needs to score a new subject."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.views import view_name
from viewalign.imaging.volume import Volume
from viewalign.models.pipeline import Pipeline
from viewalign.models.plus.learners import LinearLearner
from viewalign.models.plus.model import PlusModel
from viewalign.prediction.inputs import ImageRecipe, TableRecipe, conformed

MOST_FEATURES_NAMED = 5


@dataclass(frozen=True)
class Description:
    """What a model is for, and what it must be given.

    Attributes
    ----------
    task : its name.
    classes : the negative one's name, then the positive one's.
    id_column : that of the study's subjects table.
    inputs : for each modality, how its features are made.
    adjusters : the same for what preprocessing needs of the subjects table, under the names that `Cohort.of` takes.
    simulated : whether it was trained on made-up subjects.
    """

    task: str
    classes: Sequence[str]
    id_column: str
    inputs: Mapping[str, TableRecipe | ImageRecipe]
    adjusters: Mapping[str, TableRecipe]
    simulated: bool


@dataclass(frozen=True)
class FrozenModel:
    """All that a model file holds. `images` are the user's own atlas, template and reference masks, if any."""

    description: Description
    pipeline: Pipeline[PlusModel]
    images: Mapping[str, Volume]

    def score(
        self, subjects: np.ndarray, features: Mapping[str, Features], adjusters: Mapping[str, Features]
    ) -> pd.DataFrame:
        """One row for each of `subjects`, from any of the model's modalities. With none that it can use, no score."""
        cohort, model = self._cohort(subjects, features, adjusters), self.pipeline.estimator
        prediction, X = self.pipeline.predict(cohort), self.pipeline.preprocessing.apply(cohort)
        assert prediction.probability is not None
        used, names = model.used(X), np.array(model.names)
        scored = used.any(axis=1)
        calls = np.array(self.description.classes, dtype=object)[(prediction.scores > 0).astype(int)]
        table = {
            "subject_id": subjects,
            "score": np.where(scored, prediction.scores, np.nan),
            "probability": np.where(scored, prediction.probability, np.nan),
            "class": np.where(scored, calls, np.array(None)),
            "modalities": [view_name(tuple(names[row])) for row in used],
        }
        for branch, scores in zip(model.branches, model.branch_scores(X).T, strict=True):
            table[f"score_{view_name(tuple(names[list(branch.modalities)]))}"] = scores
        far = model.ranks.far_outside(X)
        labels = (self.features.modality + ": " + self.features.feature).to_numpy()
        table["out_of_range"] = far.any(axis=1).astype(int)
        table["out_of_range_features"] = ["; ".join(labels[flags][:MOST_FEATURES_NAMED]) for flags in far]
        return pd.DataFrame(table)

    @property
    def features(self) -> pd.DataFrame:
        """The modality and name of each of the model's columns."""
        inputs = self.description.inputs
        rows = [(name, feature) for name, recipe in inputs.items() for feature in sorted(recipe.features)]
        return pd.DataFrame(rows, columns=["modality", "feature"])

    def weights(self) -> pd.DataFrame:
        """Each feature's slope in the linear model of its own modality."""
        model = self.pipeline.estimator
        slopes = np.zeros(len(model.modality))
        for branch in model.branches:
            linear = branch.learners.get("linear")
            if len(branch.modalities) == 1 and isinstance(linear, LinearLearner):
                slopes[model.modality == branch.modalities[0]] = linear.slopes
        return self.features.assign(weight=slopes)

    def _cohort(
        self, subjects: np.ndarray, features: Mapping[str, Features], adjusters: Mapping[str, Features]
    ) -> Cohort:
        given = {}
        for name, recipe in self.description.inputs.items():
            nobody = Features(subjects[:0], np.array(recipe.features), np.empty((0, len(recipe.features))))
            given[name] = conformed(features.get(name, nobody), recipe.features, name)
        columns = {
            role: conformed(adjusters[role], recipe.features, "The subjects table")
            for role, recipe in self.description.adjusters.items()
        }
        return Cohort.of(subjects, columns).with_features(given)
