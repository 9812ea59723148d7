"""How often the 95% intervals hold the truth, and how wide they are, with five repeats of ten folds and with ten.

python benchmarks/repeats.py [STUDIES]

The five are the first of the ten. The truth is as in intervals.py. The classifier is the difference of the class
means, which is quick enough for many studies.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from intervals import NEW_SUBJECTS, SCORER, Setting, simulate
from viewalign.core.folds import draw_folds
from viewalign.evaluation.scorers.auc import auc
from viewalign.evaluation.scorers.base import Scored

FOLDS, REPEATS, METRICS = 10, (5, 10), ["AUC", "SEN", "SPE"]


def scores_of(X, y, new):
    cases, controls = X[y == 1].mean(axis=0), X[y == 0].mean(axis=0)
    return (new - (cases + controls) / 2) @ (cases - controls)


def one_study(setting, seed):
    rng = np.random.default_rng([seed, setting.cases, round(100 * setting.best_auc)])
    y, new_y = np.repeat([1, 0], [setting.cases, setting.controls]), np.arange(NEW_SUBJECTS) % 2
    X, new = simulate(setting, y, rng), simulate(setting, new_y, rng)
    parts, truths = [], []
    for repeat in range(setting.repeats):
        folds, scores = draw_folds(y, FOLDS, [seed, repeat]), np.zeros(len(y))
        for held_out in (folds == fold for fold in range(1, FOLDS + 1)):
            found = scores_of(X[~held_out], y[~held_out], np.vstack([X[held_out], new]))
            scores[held_out], theirs = np.split(found, [held_out.sum()])
            truths.append([auc(new_y, theirs), np.mean(theirs[new_y == 1] > 0), np.mean(theirs[new_y == 0] <= 0)])
        keys = {"repeat": repeat, "fold": folds, "subject_id": np.arange(len(y)), "person": np.arange(len(y))}
        parts.append(pd.DataFrame(keys | {"y_true": y, "y_pred": (scores > 0).astype(int), "score": scores}))
    estimates = {count: SCORER.estimates(pd.concat(parts[:count], ignore_index=True), Scored()) for count in REPEATS}
    return pd.concat(estimates, names=["repeats"]).loc[:, METRICS, :], np.mean(truths, axis=0)


def coverage(setting, studies):
    estimates, truths = zip(*(one_study(setting, seed) for seed in range(studies)), strict=True)
    bounds = pd.concat(estimates).reset_index()
    truth = bounds.metric.map(dict(zip(METRICS, np.mean(truths, axis=0), strict=True)))
    bounds = bounds.assign(covers=(bounds.low <= truth) & (truth <= bounds.high), width=bounds.high - bounds.low)
    return bounds.pivot_table(["covers", "width"], "repeats", "metric")


if __name__ == "__main__":
    studies = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    designs = product([(20, 20), (20, 160), (186, 226)], [0.5, 0.75, 0.95])
    settings = [Setting("class means", *sizes, signal, max(REPEATS)) for sizes, signal in designs]
    with threadpool_limits(1):
        print(pd.concat({each[:4]: coverage(each, studies) for each in settings}).round(3).to_string())
