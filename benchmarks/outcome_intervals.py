"""How often the 95% intervals hold the truth for several classes, a measurement and a time, over simulated studies.

python benchmarks/outcome_intervals.py [STUDIES] [KIND ...]

The truth is the mean performance, on new subjects, of the models of all the studies' folds. `value_of_noise` is how
often a modality of noise is said to add to the main metric.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from viewalign import VAHLPlus
from viewalign.core.cohort import Cohort
from viewalign.core.folds import draw_folds
from viewalign.core.target import Classes, Numeric, TimeToEvent
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.scorers.base import Scored
from viewalign.evaluation.statistics import corrected_test
from viewalign.models.pipeline import fit_pipeline

FOLDS, FEATURES, NEW_SUBJECTS = 5, 12, 500
KINDS, SIZES, CORRELATIONS = ("classes", "numeric", "time_to_event"), (60, 200), (0, 0.5, 0.85)


def simulate(kind, n, correlation, rng):
    """`correlation` is that of the severity with the best sum of the features."""
    X = rng.normal(size=(n, FEATURES))
    severity = correlation * X.sum(axis=1) / np.sqrt(FEATURES) + np.sqrt(1 - correlation**2) * rng.normal(size=n)
    onset, last_seen = rng.exponential(2 * np.exp(-1.5 * severity)), rng.uniform(0, 8, n)
    targets = {
        "classes": Classes(np.digitize(severity, [-0.3, 0.7]), names=("NC", "MCI", "AD")),
        "numeric": Numeric(severity + 0.15 * severity**2),  # skewed, as scores are
        "time_to_event": TimeToEvent(np.minimum(onset, last_seen), event=onset < last_seen, horizons=(2.0,)),
    }
    return Cohort(np.arange(n), {"markers": X}), targets[kind]


def held_out(cohort, target, folds):
    """The table of predictions, and each fold's model."""
    scorer, parts, models = scorer_for(target), [], []
    for fold in range(1, FOLDS + 1):
        rows = np.flatnonzero(folds == fold)
        models.append(fit_pipeline(VAHLPlus(), cohort.rows(folds != fold), target.rows(folds != fold)))
        columns = scorer.columns(target.rows(rows), models[-1].predict(cohort.rows(rows)))
        parts.append(pd.DataFrame(columns).assign(repeat=1, fold=fold, subject_id=rows, person=rows))
    return pd.concat(parts, ignore_index=True), models


def one_study(kind, n, correlation, seed):
    rng = np.random.default_rng([1, seed, n, round(100 * correlation)])
    (cohort, target), (new, new_target) = (simulate(kind, size, correlation, rng) for size in (n, NEW_SUBJECTS))
    scorer, folds = scorer_for(target), draw_folds(target.strata, FOLDS, [seed])
    table, models = held_out(cohort, target, folds)
    truths = [scorer.measure(pd.DataFrame(scorer.columns(new_target, model.predict(new)))) for model in models]
    with_noise = Cohort(cohort.subjects, {**cohort.modalities, "noise": rng.normal(size=(n, FEATURES))})
    gains = scorer.main_by_fold(held_out(with_noise, target, folds)[0]) - scorer.main_by_fold(table)
    seems_to_add = corrected_test(gains.to_numpy(), FOLDS).low > 0
    return scorer.estimates(table, Scored()), pd.DataFrame(truths).mean(), seems_to_add


def coverage(kind, n, correlation, studies):
    found = Parallel(-1)(delayed(one_study)(kind, n, correlation, seed) for seed in range(studies))
    estimates, truths, seems_to_add = zip(*found, strict=True)
    truth, bounds = pd.DataFrame(truths).mean(), pd.concat(estimates)
    covered = (bounds.low <= truth[bounds.index]) & (truth[bounds.index] <= bounds.high)
    row = {"subjects": n, "correlation of the features": correlation, "value_of_noise": np.mean(seems_to_add)}
    if "coverage" in truth:
        row["held by prediction intervals"] = truth.coverage
    return row | covered.groupby(level=0, sort=False).mean().to_dict()


if __name__ == "__main__":
    studies = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    for kind in sys.argv[2:] or KINDS:
        rows = [coverage(kind, n, correlation, studies) for n, correlation in product(SIZES, CORRELATIONS)]
        print(kind, pd.DataFrame(rows).round(3).to_string(index=False), sep="\n", flush=True)
