"""All that the report may say of a task's subjects."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from viewalign.core.disclosure import HIDDEN, POOLED, has_small_cell, singles_out
from viewalign.core.features import Features
from viewalign.core.target import CATEGORICAL, Numeric, TimeToEvent
from viewalign.evaluation.characteristics import MEDIAN, Characteristics
from viewalign.evaluation.gaps import find_gaps
from viewalign.evaluation.levels import thirds, with_rare_pooled
from viewalign.evaluation.results import CohortSummary
from viewalign.evaluation.sample import BY_PATTERN, Sample

MOST_PATTERNS_DESCRIBED = 4
Variables = list[tuple[str, pd.Series]]


def cohort_summary(sample: Sample, features: Mapping[str, Features]) -> CohortSummary:
    """`features` has every modality."""
    target, patterns = sample.target, sample.breakdowns[BY_PATTERN]
    columns = [(str(name), values) for name, values in sample.columns.items() if name not in sample.outcome]
    clinical = _outcome_values(sample) + columns
    markers = _features(sample, features)
    availability = [(f"has {name}", pd.Series(mask)) for name, mask in sample.has.items() if not mask.all()]
    by_outcome = Characteristics(sample.people, target.class_numbers, _outcome_groups(sample))
    by_availability = None
    if len(patterns.categories) > 1:
        by_pattern = Characteristics(sample.people, target.class_numbers, _commonest(patterns))
        by_availability = by_pattern.table(_outcome_class(sample) + clinical + markers)
    brief = by_outcome.table(clinical + availability)
    return CohortSummary(
        people=len(np.unique(sample.people)),
        rows=len(sample.people),
        counts=target.counts(sample.people),
        exclusions=sample.exclusions,
        by_outcome=by_outcome.table(clinical + availability + markers),
        by_availability=by_availability,
        brief=brief[brief.statistic != MEDIAN].drop(columns="SMD", errors="ignore"),
        gaps=find_gaps(sample, features),
        patterns=sample.pattern_counts(patterns.to_numpy(str)),
        views=_views(sample),
        sites=int(sample.columns[sample.site].nunique()) if sample.site else 0,
    )


def _outcome_groups(sample: Sample) -> dict[str, np.ndarray]:
    target = sample.target
    if not isinstance(target, Numeric):
        return {sample.class_names[name]: mask for name, mask in target.classes.items()}
    bands = with_rare_pooled(thirds(pd.Series(target.values, dtype=float)), sample.people, target.class_numbers)
    return {name: bands == name for name in bands.categories} if len(bands.categories) > 1 else {}


def _outcome_values(sample: Sample) -> Variables:
    if sample.target.kind in CATEGORICAL:
        return []
    prefix = "follow-up: " if isinstance(sample.target, TimeToEvent) else ""
    return [(prefix + sample.outcome[0], pd.Series(sample.target.values, dtype=float))]


def _outcome_class(sample: Sample) -> Variables:
    if isinstance(sample.target, Numeric):
        return []
    names = np.select(list(sample.target.classes.values()), list(sample.class_names.values()), "")
    return [("outcome", pd.Series(pd.Categorical(names, list(sample.class_names.values()))))]


def _features(sample: Sample, features: Mapping[str, Features]) -> Variables:
    """Those whose names may be shown."""
    found = []
    for modality, names in sample.described_features.items():
        table = features[modality]
        kept = np.isin(table.names, names)
        values = Features(table.subjects, table.names[kept], table.values[:, kept]).rows(sample.subjects)
        for name, column in zip(table.names[kept].tolist(), values.T, strict=True):
            if len(np.unique(column[~np.isnan(column)])) > 1 and not singles_out(column, sample.people):
                found.append((name, pd.Series(column)))
    return found


def _commonest(patterns: pd.Categorical) -> dict[str, np.ndarray]:
    """A page has room for only a few columns, so the rest share the last."""
    named = [name for name in patterns.categories if name != POOLED]
    if len(patterns.categories) > MOST_PATTERNS_DESCRIBED:
        named = named[: MOST_PATTERNS_DESCRIBED - 1]
    groups, rest = {name.replace("+", " + "): patterns == name for name in named}, ~patterns.isin(named)
    return groups | {POOLED: rest} if rest.any() else groups


def _views(sample: Sample) -> pd.DataFrame:
    views, classes = sample.view_counts(), list(sample.target.counts_beside_total(sample.people))
    members = [np.isin(range(len(sample.target)), rows) for rows in sample.views.values()]
    small = [has_small_cell(mask, sample.people, sample.target.class_numbers) for mask in members]
    views[classes] = views[classes].astype(str).mask(pd.Series(small), HIDDEN, axis=0)
    return views
