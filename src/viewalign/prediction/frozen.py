"""A task's final model, with all that it needs to score a new subject."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.prediction import Prediction
from viewalign.core.target import Classes, Numeric, TwoClasses, at_horizon
from viewalign.core.views import view_name
from viewalign.imaging.volume import Volume
from viewalign.models.pipeline import Pipeline
from viewalign.models.plus.model import PlusModel
from viewalign.prediction.format1.model import FusedModel
from viewalign.prediction.inputs import ImageRecipe, TableRecipe, conformed

MOST_FEATURES_NAMED = 5


@dataclass(frozen=True)
class Description:
    """What a model is for, and what it must be given.

    Attributes
    ----------
    task, kind : its name, and the kind of its target.
    classes : the names of any classes. Of two, the negative one is first.
    horizons : the times by which it gives the risk of an event.
    id_column : that of the study's subjects table.
    inputs : for each modality, how its features are made.
    adjusters : the same for what preprocessing needs of the subjects table, under the names that `Cohort.of` takes.
    simulated : whether it was trained on made-up subjects.
    """

    task: str
    kind: str
    classes: Sequence[str]
    horizons: Sequence[float]
    id_column: str
    inputs: Mapping[str, TableRecipe | ImageRecipe]
    adjusters: Mapping[str, TableRecipe]
    simulated: bool


@dataclass(frozen=True)
class FrozenModel:
    """All that a model file holds. `images` are the user's own atlas, templates and reference masks, if any."""

    description: Description
    pipeline: Pipeline[PlusModel | FusedModel]
    images: Mapping[str, Volume]

    def score(
        self, subjects: np.ndarray, features: Mapping[str, Features], adjusters: Mapping[str, Features]
    ) -> tuple[pd.DataFrame, Prediction]:
        """One row for each of `subjects`, from any of the model's modalities; and the prediction behind those rows.

        A subject with no modality that it can use has blanks.
        """
        model = self.pipeline.estimator
        X = self.pipeline.preprocessing.apply(self._cohort(subjects, features, adjusters))
        prediction, used, names = model.prediction(X), model.used(X), np.array(model.names)
        table = {"subject_id": subjects}
        for name, values in self._answers(prediction).items():
            table[name] = np.where(used.any(axis=1), values, np.array(None) if values.dtype == object else np.nan)
        table["modalities"] = np.array([view_name(tuple(names[row])) for row in used], dtype=str)
        if self.description.kind != Classes.kind:
            table |= {f"score_{view_name(view)}": scores for view, scores in model.partial_scores(X).items()}
        far = model.ranks.far_outside(X)
        labels = (self.features.modality + ": " + self.features.feature).to_numpy()
        table["out_of_range"] = far.any(axis=1).astype(int)
        table["out_of_range_features"] = np.array(["; ".join(labels[flags][:MOST_FEATURES_NAMED]) for flags in far])
        return pd.DataFrame(table), prediction

    @property
    def features(self) -> pd.DataFrame:
        """The modality and name of each of the model's columns."""
        inputs = self.description.inputs
        rows = [(name, feature) for name, recipe in inputs.items() for feature in sorted(recipe.features)]
        return pd.DataFrame(rows, columns=["modality", "feature"])

    def _answers(self, prediction: Prediction) -> dict[str, np.ndarray]:
        """The columns that this kind of outcome has."""
        description, scores, probability = self.description, prediction.scores, prediction.probability
        if description.kind == Numeric.kind:
            assert prediction.interval is not None
            return {"score": scores, "low": prediction.interval[:, 0], "high": prediction.interval[:, 1]}
        assert probability is not None
        classes = np.array(description.classes, dtype=object)
        if description.kind == TwoClasses.kind:
            return {"score": scores, "probability": probability, "class": classes[(scores > 0).astype(int)]}
        if description.kind == Classes.kind:
            by_class = {f"p_{name}": each for name, each in zip(classes, probability.T, strict=True)}
            return {"class": classes[scores.argmax(axis=1)]} | by_class
        risks = zip(description.horizons, probability.T, strict=True)
        return {"score": scores} | {at_horizon("risk", horizon): risk for horizon, risk in risks}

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
