"""A task's final model, with all that it needs to score a new subject."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.features import Features, design_matrix
from viewalign.core.views import view_name
from viewalign.models.plus.model import PlusModel
from viewalign.prediction.inputs import ModalityInput, conformed
from viewalign.preprocessing.adjustment import Adjustment


@dataclass(frozen=True)
class Description:
    task: str
    classes: list[str]  # negative, then positive
    id_column: str
    inputs: dict[str, ModalityInput]
    covariates: ModalityInput | None  # to regress out
    simulated: bool


@dataclass(frozen=True)
class FrozenModel:
    description: Description
    model: PlusModel
    adjustment: Adjustment | None
    images: dict[str, np.ndarray]  # the user's atlas, template and reference masks, if any, with their affines

    def predict(
        self, subjects: np.ndarray, features: Mapping[str, Features], covariates: Features | None
    ) -> pd.DataFrame:
        """One row a subject. One who has no modality that the model can use gets NaN."""
        inputs = self.description.inputs
        given = {
            name: conformed(features[name], wanted.features, name)
            if name in features
            else Features(subjects, np.array(wanted.features), np.full((len(subjects), len(wanted.features)), np.nan))
            for name, wanted in inputs.items()
        }
        X, _ = design_matrix(given, subjects)
        if self.adjustment:
            assert covariates and self.description.covariates
            X = self.adjustment.apply(
                X, conformed(covariates, self.description.covariates.features, "The covariates").rows(subjects)
            )
        view_scores = self.model.view_scores(X)
        in_view = ~np.isnan(view_scores[..., 0])
        scores = np.where(in_view.any(axis=1), self.model.fused(view_scores), np.nan)
        has = np.column_stack(
            [~np.isnan(X[:, self.model.modality == number]).all(axis=1) for number in range(len(inputs))]
        )
        used = has & (in_view[:, : len(inputs)] | in_view[:, len(inputs) :].any(axis=1, keepdims=True))
        far, names = self.model.ranks.far_outside(X), self.features
        table = {
            "subject_id": subjects,
            "score": scores,
            "probability": self.model.probability(scores),
            "class": [None if np.isnan(score) else self.description.classes[int(score > 0)] for score in scores],
            "modalities": [view_name(tuple(np.array(list(inputs))[row])) for row in used],
        }
        views = [*inputs, view_name(tuple(inputs))]
        table |= {
            f"score_{view}": column
            for view, column in zip(views, self.model.score_of_each_view(view_scores).T, strict=False)
        }
        outside = [
            "; ".join(f"{row.modality}: {row.feature}" for row in names[flags][:5].itertuples()) for flags in far
        ]
        return pd.DataFrame(table | {"out_of_range": far.any(axis=1).astype(int), "out_of_range_features": outside})

    @property
    def features(self) -> pd.DataFrame:
        """The modality and name of each of the model's columns."""
        rows = [
            (name, feature) for name, wanted in self.description.inputs.items() for feature in sorted(wanted.features)
        ]
        return pd.DataFrame(rows, columns=["modality", "feature"])

    def weights(self) -> pd.DataFrame:
        """Each feature's slope in the linear model of its own modality."""
        views = self.model.views[: len(self.description.inputs)]
        slopes = [
            view.linear[:-1] if view else np.zeros(np.sum(self.model.modality == number))
            for number, view in enumerate(views)
        ]
        return self.features.assign(weight=np.concatenate(slopes))
