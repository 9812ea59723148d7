"""How many sound subjects `predict` doubts, and how many spoilt ones, when each fold is scored as a new table.

python benchmarks/screening.py CONFIG ...

The spoilt feature is the one with the largest weight among those that are always positive and have many values.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from viewalign.orchestration.config_file import make_plan
from viewalign.plan.final_models import training_jobs
from viewalign.prediction import problems
from viewalign.prediction.assessment import assess

FEWEST_VALUES = 20
KINDS = {
    "value": problems.IMPOSSIBLE,
    "row": problems.DISPLACED,
    "too few": problems.TOO_FEW,
    "table": problems.SHIFTED_TABLE,
}
# What is done to the feature, or to its whole modality; and whether each subject is judged without the others.
MISTAKES = {
    "a value x 100": (100, False, True),
    "a row x 10": (10, True, True),
    "a column / 4.5": (1 / 4.5, False, False),
}


def telling_feature(weights, features):
    """Its modality and its column's mask, or None."""
    for row in weights.iloc[np.argsort(-weights.iloc[:, 2:].abs().max(axis=1))].itertuples():
        own = features[row.modality].names == row.feature
        values = features[row.modality].values[:, own]
        if np.nanmin(values) > 0 and len(np.unique(values)) >= FEWEST_VALUES:
            return row.modality, own
    return None


def one_fold(job, features, adjusters, held_out):
    training = replace(job, cohort=job.cohort.rows(~held_out), target=job.target.rows(~held_out))
    (frozen, weights), subjects = training.run(features, None), job.cohort.subjects[held_out]
    found = assess(frozen, subjects, features, adjusters)
    shares = {"sound": np.mean(found.table.problem != "")}
    shares |= {name: found.problems.masks[kind].mean() for name, kind in KINDS.items()}
    if chosen := telling_feature(weights.table, features):
        modality, own = chosen
        table = features[modality]
        has = ~np.isnan(table.rows(subjects)[:, own][:, 0])
        for name, (factor, whole_row, alone) in MISTAKES.items():
            spoilt = replace(table, values=np.where(own | whole_row, factor * table.values, table.values))
            masks = assess(frozen, subjects, features | {modality: spoilt}, adjusters).problems.masks
            kinds = [problems.IMPOSSIBLE, problems.DISPLACED, *([] if alone else [problems.SHIFTED_TABLE])]
            shares[name] = np.any([masks[kind] for kind in kinds], axis=0)[has].mean() if has.any() else np.nan
    return shares


def measured(config):
    plan, rows = make_plan(config), []
    for job in training_jobs(plan):
        split, cohort = plan.tasks[job.description.task].first_split, plan.cohort
        folds = [one_fold(job, cohort.features, cohort.adjusters, split.folds == fold) for fold in split.numbers]
        rows.append(pd.DataFrame(folds).mean().rename(job.description.task))
    return rows


if __name__ == "__main__":
    table = pd.DataFrame(row for rows in Parallel(-1)(map(delayed(measured), sys.argv[1:])) for row in rows)
    print(table.sort_values("sound").round(3).to_string(), table.agg(["mean", "max", "count"]).round(3), sep="\n\n")
