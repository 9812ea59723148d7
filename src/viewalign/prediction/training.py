"""Fitting a task's final model on all of its subjects."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from viewalign.core.features import Features, design_matrix
from viewalign.imaging.volume import load_volume
from viewalign.models.plus.estimator import VAHLPlus
from viewalign.prediction.frozen import Description, FrozenModel
from viewalign.preprocessing.adjustment import Adjustment


def freeze(
    description: Description,
    features: Mapping[str, Features],
    subjects: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray | None,
    nuisance: np.ndarray | None,
    image_files: Mapping[str, Path],
    seed: int,
) -> FrozenModel:
    """`image_files` are copied into the model, by the names that the description uses for them."""
    X, columns = design_matrix(features, subjects)
    adjustment = None
    if nuisance is not None:
        adjustment = Adjustment.fit(X, nuisance)
        X = adjustment.apply(X, nuisance)
    images: dict[str, np.ndarray] = {}
    for name, path in image_files.items():
        volume, _ = load_volume(path)
        images |= {name: volume.data, f"{name}_affine": volume.affine}
    return FrozenModel(description, VAHLPlus(columns, random_state=seed).fit(X, y, groups).model_, adjustment, images)
