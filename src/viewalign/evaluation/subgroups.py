"""Performance within parts of a cohort. `predictions` are one task's, with `Sample.with_design`'s columns."""

import numpy as np
import pandas as pd

from viewalign.core.disclosure import POOLED, is_small
from viewalign.evaluation.sample import Sample
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.scorers.base import Scored


def subgroup_metrics(predictions: pd.DataFrame, sample: Sample) -> dict[str, pd.DataFrame]:
    """For each of the sample's breakdowns, every method's headline metrics in each group, with their intervals."""
    scorer, tables = scorer_for(sample.target), {}
    row_of = pd.Index(sample.subjects).get_indexer(predictions.subject_id)
    everyone = predictions.groupby("method").person.nunique()
    for name, levels in sample.breakdowns.items():
        if np.all(levels == POOLED):
            continue
        found = []
        for (method, level), part in predictions.assign(row=row_of).groupby(["method", levels[row_of]], observed=True):
            rows = part.row.unique()
            target, people = sample.target.rows(rows), sample.people[rows]
            if any(is_small(people[members]) for members in target.classes.values()):
                continue  # for a method that covers only some of the group
            size = part.person.nunique()
            estimates = scorer.estimates(part, Scored(trained=size / everyone[method], is_part=True))
            figures = {"method": method, "group": level, "subjects": size} | target.counts_beside_total(people)
            for metric in scorer.headline:
                mean, low, high = estimates.loc[metric]
                figures |= {metric: mean, f"{metric} low": low, f"{metric} high": high}
            found.append(figures)
        if found:
            tables[name] = pd.DataFrame(found)
    return tables


def within_sites(predictions: pd.DataFrame, sample: Sample) -> pd.DataFrame | None:
    """Each method's main metric when only subjects of one site are compared; None if no column names the sites."""
    if not sample.site:
        return None
    scorer, scored = scorer_for(sample.target), Scored(is_part=True, within=("site",))
    rows = [
        (method, *scorer.estimates(part, scored).loc[scorer.main_metric])
        for method, part in predictions.groupby("method", sort=False)
    ]
    return pd.DataFrame(rows, columns=["method", "mean", "low", "high"])
