"""Fitting a task's final model on all of its subjects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.disclosure import FEWEST_SHOWN, shareable_columns
from viewalign.core.features import Features
from viewalign.core.target import Classes, Target
from viewalign.imaging.volume import load_volume
from viewalign.models.base import Method
from viewalign.models.pipeline import fit_pipeline
from viewalign.models.plus.weights import feature_weights
from viewalign.prediction.frozen import Description, FrozenModel
from viewalign.prediction.inputs import UNNAMED, TableRecipe, categories_of
from viewalign.prediction.norms import Norms
from viewalign.prediction.profiles import Profiles
from viewalign.prediction.results import FeatureWeights, Provenance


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

    def run(
        self, features: Mapping[str, Features], provenance: Provenance | None
    ) -> tuple[FrozenModel, FeatureWeights]:
        """The model, and those of its weights that may be shared. `features` has every modality of the description."""
        description, own = self._without_rare_names(features)
        cohort, people = self.cohort.with_features(own), self.cohort.who
        pipeline, is_control = fit_pipeline(self.method, cohort, self.target), _controls(self.target)
        X = pipeline.preprocessing.apply(cohort)
        scores = pipeline.estimator.ranks.with_gaps(X)
        frozen = FrozenModel(
            description=description,
            pipeline=pipeline,
            images={name: load_volume(path)[0] for name, path in self.image_files.items()},
            norms={name: Norms.fit(values, people, is_control) for name, values in cohort.modalities.items()},
            adjuster_norms={
                role: Norms.fit(getattr(cohort, role), people, is_control) for role in description.adjusters
            },
            profiles={
                name: Profiles.fit(scores[:, columns], self.target, people) for name, columns in cohort.columns.items()
            },
            provenance=provenance,
        )
        weights = _weights(frozen, feature_weights(pipeline.estimator, X), shareable_columns(cohort.X, people))
        return frozen, FeatureWeights(description.task, weights)

    def _without_rare_names(self, features: Mapping[str, Features]) -> tuple[Description, dict[str, Features]]:
        """The name of a category of a few people would tell that they took part. Nothing is learnt from one."""
        inputs, renamed, people = dict(self.description.inputs), {}, self.cohort.who
        for name, recipe in self.description.inputs.items():
            renamed[name] = table = features[name]
            if isinstance(recipe, TableRecipe):
                names = _shareable_names(recipe, table.names.tolist(), table.rows(self.cohort.subjects), people)
                inputs[name], renamed[name] = replace(recipe, features=names), replace(table, names=np.array(names))
        adjusters = {
            role: replace(
                recipe, features=_shareable_names(recipe, recipe.features, getattr(self.cohort, role), people)
            )
            for role, recipe in self.description.adjusters.items()
        }
        return replace(self.description, inputs=inputs, adjusters=adjusters), renamed


def _shareable_names(recipe: TableRecipe, names: Sequence[str], values: np.ndarray, people: np.ndarray) -> list[str]:
    found = list(names)
    for column, own in categories_of(recipe, names).items():
        rare = [each for each in own if len(np.unique(people[values[:, each] == 1])) < FEWEST_SHOWN]
        for number, position in enumerate(rare, 1):
            found[position] = f"{column}={UNNAMED}{number})"
    return found


def _controls(target: Target) -> np.ndarray:
    """Whom a new subject's values are shown against: the first of several classes, and else the last of `classes`."""
    return list(target.classes.values())[0 if isinstance(target, Classes) else -1]


def _weights(frozen: FrozenModel, weights: np.ndarray, shareable: np.ndarray) -> pd.DataFrame:
    features = frozen.features[shareable]
    parts = [features.assign(column=number, weight=each) for number, each in enumerate(weights[shareable].T)]
    return pd.concat(parts, ignore_index=True)
