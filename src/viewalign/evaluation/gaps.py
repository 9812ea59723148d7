"""What is missing within a modality, among those who have it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN, singles_out
from viewalign.core.features import Features
from viewalign.evaluation.levels import UNKNOWN, levels
from viewalign.evaluation.results import Gaps
from viewalign.evaluation.sample import Sample

MOST_FEATURES_LISTED = 8


def find_gaps(sample: Sample, features: Mapping[str, Features]) -> list[Gaps]:
    """For each modality of the task."""
    sites = _sites(sample)
    return [_gaps(name, features[name], sample, sites) for name in sample.has]


def _sites(sample: Sample) -> dict[str, np.ndarray]:
    """A mask for each one that may be named."""
    if not sample.site:
        return {}
    found = levels(sample.columns[sample.site])
    masks = {name: found == name for name in found.categories if name != UNKNOWN}
    return {name: mask for name, mask in masks.items() if len(set(sample.people[mask])) >= FEWEST_SHOWN}


def _gaps(modality: str, features: Features, sample: Sample, sites: Mapping[str, np.ndarray]) -> Gaps:
    has, values = sample.has[modality], features.rows(sample.subjects)
    blank = np.isnan(values) & has[:, None]
    offering = {name: mask & has for name, mask in sites.items() if np.any(mask & has)}
    # Sites x features: where the modality was measured, but this feature never was.
    absent = np.array([blank[mask].all(axis=0) for mask in offering.values()], bool).reshape(-1, blank.shape[1])
    size, rows = len(set(sample.people[has])), []
    for column in np.argsort(-blank.sum(axis=0), kind="stable")[:MOST_FEATURES_LISTED]:
        lacking = set(sample.people[blank[:, column]])
        if len(lacking) < FEWEST_SHOWN or singles_out(values[:, column], sample.people):
            continue
        count = f"{len(lacking)} ({len(lacking) / size:.0%})"
        where = ", ".join(name for name, is_absent in zip(offering, absent[:, column], strict=True) if not is_absent)
        rows.append((features.names[column], count, where if absent[:, column].any() else ""))
    return Gaps(
        modality=modality,
        people=size,
        features=blank.shape[1],
        with_gaps=int(blank.any(axis=0).sum()),
        share=float(blank.sum() / max(has.sum() * blank.shape[1], 1)),
        lacking_sites=[name for name in sites if name not in offering],
        following_sites=int(absent.any(axis=0).sum()),
        worst=pd.DataFrame(rows, columns=["feature", "missing", "only_at"], dtype=str),
    )
