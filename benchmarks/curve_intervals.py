"""How often the ROC band, and the intervals of the calibration slope and intercept, hold the truth.

The truth is what a study's fold models do on 10,000 new subjects, with their scores pooled as the report pools them.
"""

import argparse

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from viewalign import VAHLPlus
from viewalign.core.cohort import Cohort
from viewalign.core.target import Numeric, TwoClasses
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.scorers.base import Scored

FOLDS, FEATURES, NEW_SUBJECTS = 5, 10, 10_000
RATES = {"ROC at 0.05": 5, "ROC at 0.2": 20, "ROC at 0.5": 50}  # positions on the curve
FIRST_SEED = 1000  # the widening was chosen with lower ones in view


def subjects(rng, kind, n, separation):
    """Classes lie `separation` SDs apart, and so do measurements of one SD below and above the mean."""
    y = (np.arange(n) < 0.4 * n).astype(int) if kind is TwoClasses else rng.normal(scale=0.5, size=n)
    return rng.normal(size=(n, FEATURES)) + y[:, None] * separation / np.sqrt(FEATURES), kind(y)


def scored(model, X, target):
    return pd.DataFrame(scorer_for(target).columns(target, model.prediction(X)))


def pooled(parts):
    return pd.concat(parts, ignore_index=True).reset_index(names="person").assign(repeat=1)


def line(rows, target):
    scorer = scorer_for(target)
    if isinstance(target, Numeric):
        return scorer.details(rows, Scored())["line"].set_index("term")
    return scorer.calibration(rows, Scored())["positive"].line.set_index("term")


def study(seed, kind, n, separation):
    rng = np.random.default_rng(FIRST_SEED + seed)
    X, target = subjects(rng, kind, n, separation)
    held_out, new = [], []
    for fold in range(FOLDS):
        out = np.arange(n) % FOLDS == fold
        model = VAHLPlus().train(X[~out], target.rows(~out), Cohort(np.flatnonzero(~out), {"all": X[~out]}))
        held_out.append(scored(model, X[out], target.rows(out)))
        new.append(scored(model, *subjects(rng, kind, NEW_SUBJECTS // FOLDS, separation)))
    rows, truth = pooled(held_out), pooled(new)
    found, true_line = line(rows, target), line(truth, target)["mean"]
    covered = ((found.low <= true_line) & (true_line <= found.high)).to_dict()
    if kind is TwoClasses:
        band, curve = (scorer_for(target).details(each, Scored())["roc_band"] for each in (rows, truth))
        covered |= {name: band.low[at] <= curve.sensitivity[at] <= band.high[at] for name, at in RATES.items()}
    return covered


def coverage(studies, *setting):
    return pd.DataFrame(Parallel(-1)(delayed(study)(seed, *setting) for seed in range(studies))).mean()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    studies = parser.parse_args().studies
    table = {
        (kind.phrase, n, separation): coverage(studies, kind, n, separation)
        for kind in (TwoClasses, Numeric)
        for n in (80, 250)
        for separation in (0, 1, 2.5)
    }
    print(pd.DataFrame(table).T.rename_axis(["outcome", "subjects", "separation"]).round(3).to_string())
