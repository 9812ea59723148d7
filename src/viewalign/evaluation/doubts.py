"""Reasons not to take a task's figures at face value."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.disclosure import shareable_columns
from viewalign.core.features import Features
from viewalign.evaluation.cross_validation import is_flat
from viewalign.evaluation.repeats import look_like_repeats
from viewalign.evaluation.results import Doubts
from viewalign.evaluation.sample import Sample
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.telltales import separating_columns


def find_doubts(predictions: pd.DataFrame, sample: Sample, features: Mapping[str, Features]) -> Doubts:
    """From the `predictions` of the methods that are not controls, and from the `features` themselves."""
    scorer, flat_folds, failed = scorer_for(sample.target), {}, []
    for method, rows in predictions.groupby("method", sort=False):
        flat = [is_flat(scorer.scores(fold)) for _, fold in rows.groupby(["repeat", "fold"]) if len(fold) > 1]
        if flat and all(flat):
            failed.append(method)
        elif any(flat):
            flat_folds[method] = int(np.sum(flat))
    cohort, separating = Cohort(sample.subjects).with_features(features), []
    for modality, X in cohort.modalities.items():
        found = np.flatnonzero(separating_columns(X, sample.target))
        if len(found):
            names = features[modality].by_name().names[found[shareable_columns(X[:, found], sample.people)]]
            separating += [f"{name} ({modality})" for name in names]
    alike = look_like_repeats(cohort.modalities, sample.people, sample.target.strata)
    return Doubts(failed, flat_folds, separating, alike)
