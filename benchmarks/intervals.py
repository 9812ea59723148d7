"""How often the 95% intervals of AUC, BAC, SEN and SPE hold the truth, over many simulated studies.

python benchmarks/intervals.py [STUDIES] [METHOD ...]

The truth is the mean performance, on new subjects, of the models of all the studies' folds. Two other intervals of the
AUC stand beside ours: the corrected resampled t interval, and a score interval whose variance is Newcombe's times
2 - 2 |AUC - 0.5|.
"""

import sys
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import norm
from sklearn.neighbors import KNeighborsClassifier

from viewalign import VAHL, Boosting, ElasticNetLogistic, VAHLPlus
from viewalign.core.folds import draw_folds
from viewalign.core.prediction import Prediction
from viewalign.core.target import TwoClasses
from viewalign.evaluation.intervals import auc_variance, score_interval
from viewalign.evaluation.scorers import TwoClassScorer
from viewalign.evaluation.scorers.base import Scored
from viewalign.evaluation.statistics import corrected_test
from viewalign.models.own import OwnEstimator

SCORER, METRICS = TwoClassScorer(), ["AUC", "BAC", "SEN", "SPE"]
FOLDS, FEATURES, NEW_SUBJECTS = 5, 12, 400
METHODS = {
    "logistic": ElasticNetLogistic(l1_ratio=0),
    "vahl_plus": VAHLPlus(),
    "vahl": VAHL(),
    "boosting": Boosting(max_iter=40),
    "neighbours": OwnEstimator(KNeighborsClassifier(9)),
}


class Setting(NamedTuple):
    method: str
    cases: int
    controls: int
    best_auc: float
    repeats: int


SETTINGS = [
    *(
        Setting("logistic", *sizes, signal, repeats)
        for sizes, signal, repeats in product([(20, 20), (20, 160), (150, 150)], [0.5, 0.75, 0.95], [1, 4])
    ),
    *(Setting("vahl_plus", *sizes, signal, 1) for sizes, signal in product([(25, 25), (20, 100)], [0.5, 0.75, 0.95])),
    Setting("vahl_plus", 25, 25, 0.75, 3),
    *(Setting("vahl", 60, 60, signal, 1) for signal in (0.5, 0.95)),
    Setting("boosting", 20, 100, 0.75, 1),
    *(Setting("neighbours", 60, 60, signal, 1) for signal in (0.5, 0.95)),
]


def simulate(setting, y, rng):
    shift = np.sqrt(2 / FEATURES) * norm.ppf(setting.best_auc)
    return rng.normal(size=(len(y), FEATURES)) + shift * y[:, None]


def one_study(setting, seed):
    """The estimates with their intervals, and the fold models' mean performance on new subjects."""
    rng = np.random.default_rng([seed, setting.cases, setting.controls, round(100 * setting.best_auc), setting.repeats])
    y, new_y = np.repeat([1, 0], [setting.cases, setting.controls]), np.arange(NEW_SUBJECTS) % 2
    X, new = simulate(setting, y, rng), simulate(setting, new_y, rng)
    parts, truths = [], []
    for repeat in range(setting.repeats):
        folds = draw_folds(y, FOLDS, [seed, repeat])
        for fold in range(1, FOLDS + 1):
            rows = np.flatnonzero(folds == fold)
            model = METHODS[setting.method].configured().fit(np.delete(X, rows, axis=0), np.delete(y, rows))
            scores, new_scores = np.split(model.decision_function(np.vstack([X[rows], new])), [len(rows)])
            keys = {"repeat": repeat, "fold": fold, "subject_id": rows, "person": rows}
            parts.append(pd.DataFrame(keys | SCORER.columns(TwoClasses(y[rows]), Prediction(scores))))
            truths.append(SCORER.measure(pd.DataFrame(SCORER.columns(TwoClasses(new_y), Prediction(new_scores)))))
    table = pd.concat(parts, ignore_index=True)
    found = SCORER.estimates(table, Scored()).loc[METRICS]
    spread = corrected_test(SCORER.by_fold(table).AUC.to_numpy(), FOLDS)
    found.loc["corrected t"] = spread.mean, max(spread.low, 0), min(spread.high, 1)

    def variance(truth):
        pairs = setting.cases * setting.controls
        return auc_variance(truth, setting.cases, setting.controls, pairs) * (2 - 2 * abs(truth - 0.5))

    found.loc["doubled"] = spread.mean, *score_interval(spread.mean, variance)
    return found, pd.DataFrame(truths)[METRICS].mean()


def coverage(setting, studies):
    estimates, truths = zip(*Parallel(-1)(delayed(one_study)(setting, seed) for seed in range(studies)), strict=True)
    truth, bounds = pd.DataFrame(truths).mean(), pd.concat(estimates)
    target = bounds.index.map(lambda name: truth.get(name, truth.AUC))
    covered = ((bounds.low <= target) & (target <= bounds.high)).groupby(level=0, sort=False).mean()
    widths = (bounds.high - bounds.low).groupby(level=0).mean()
    ratios = {f"width over {peer}": widths.AUC / widths[peer] for peer in ("corrected t", "doubled")}
    return setting._asdict() | {"true AUC": truth.AUC} | covered.to_dict() | ratios


if __name__ == "__main__":
    studies, methods = int(sys.argv[1]) if len(sys.argv) > 1 else 300, sys.argv[2:] or METHODS
    rows = [coverage(setting, studies) for setting in SETTINGS if setting.method in methods]
    print(pd.DataFrame(rows).round(3).to_string(index=False))
