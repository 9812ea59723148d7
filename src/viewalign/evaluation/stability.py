"""How much the features' weights change from one outer fold to the next."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from viewalign.core.features import Features
from viewalign.evaluation.results import LEADING_FEATURES, Run


def stability(runs: Sequence[Run], features: Mapping[str, Features]) -> pd.DataFrame | None:
    """One row a feature and `column` of the scores, from the one of a task's `runs` that has weights.

    `lowest` and `highest` are its weights over the `folds`. `leading` counts those in which the feature was among its
    modality's largest, and `same_sign` those in which it had its usual sign.
    """
    by_fold = np.array(
        [fold.prediction.weights for run in runs for fold in run.folds if fold.prediction.weights is not None]
    )
    if len(by_fold) < 2:
        return None
    folds, parts, start = len(by_fold), [], 0
    for modality, table in features.items():
        own, start = by_fold[:, start : start + len(table.names)], start + len(table.names)
        places = stats.rankdata(-np.abs(own).max(axis=2), "max", axis=1)
        keys = pd.MultiIndex.from_product(
            [[modality], np.sort(table.names).tolist(), range(own.shape[2])], names=["modality", "feature", "column"]
        )
        found = {
            "lowest": own.min(axis=0).ravel(),
            "highest": own.max(axis=0).ravel(),
            "leading": np.repeat(np.sum(places <= LEADING_FEATURES, axis=0), own.shape[2]),
            "same_sign": np.maximum(np.sum(own > 0, axis=0), np.sum(own < 0, axis=0)).ravel(),
            "folds": folds,
        }
        parts.append(pd.DataFrame(found, keys).reset_index())
    return pd.concat(parts, ignore_index=True)
