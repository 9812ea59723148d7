"""How often a subject's `low` and `high` hold their true risk given all modalities, in simulated studies.

python benchmarks/risk_intervals.py [STUDIES] [SEED]

Everyone has an MRI, and half have each of PET and CSF. The true risk uses the values that are hidden too.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import special

from viewalign import VAHLPlus
from viewalign.core.cohort import Cohort
from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.models.plus.uncertainty import intervals

NEW_SUBJECTS, HORIZON = 400, 2.0
KINDS, SIZES = ("two_classes", "classes", "time_to_event", "numeric"), (100, 300, 1000)
SHAPES, STRENGTHS = ("shared", "sparse", "curved", "wide"), (1.0, 2.5)


def features_and_severity(shape, n, rng):
    """Features that follow three factors, and a standard severity that is a function of them."""
    widths = {"MRI": 200 if shape == "wide" else 20, "PET": 12, "CSF": 3}
    factors = rng.normal(size=(n, 3))
    tables = {
        name: 0.4 * factors @ rng.normal(0.5, 0.7, (3, width)) + rng.normal(size=(n, width))
        for name, width in widths.items()
    }
    mri, pet, csf = (table / table.std(axis=0) for table in tables.values())
    severity = {
        "shared": mri.mean(axis=1) + pet.mean(axis=1) + csf.mean(axis=1),
        "sparse": mri[:, 0] - 0.7 * mri[:, 1] + pet[:, 0] + csf[:, 0],
        "curved": np.tanh(2 * mri[:, 0]) + 0.5 * pet[:, 0] ** 2 + csf[:, 0] + 0.5 * mri[:, 1] * csf[:, 1],
        "wide": mri @ rng.normal(size=widths["MRI"]) / 20 + pet.mean(axis=1) + csf[:, 0],
    }[shape]
    return tables, (severity - severity.mean()) / severity.std()


def outcome(kind, linear, rng):
    """The target, and the truth that the intervals are for."""
    n = len(linear)
    if kind == "two_classes":
        risk = special.expit(linear - 0.5)
        return TwoClasses((rng.random(n) < risk).astype(int)), risk
    if kind == "classes":
        risks = special.softmax(0.7 * np.outer(linear, [-1, 0, 1]), axis=1)
        drawn = (rng.random((n, 1)) > risks.cumsum(axis=1)).sum(axis=1)
        return Classes(drawn, names=("NC", "MCI", "AD")), risks
    if kind == "numeric":
        values = linear + rng.normal(size=n)
        return Numeric(values), values
    rate, last_seen = 0.25 * np.exp(0.6 * linear), rng.uniform(0, 8, n)
    onset = rng.exponential(1 / rate)
    target = TimeToEvent(np.minimum(onset, last_seen), event=onset < last_seen, horizons=(HORIZON,))
    return target, -np.expm1(-HORIZON * rate)[:, None]


def one_study(kind, n, shape, strength, seed):
    rng = np.random.default_rng([*seed, n, SHAPES.index(shape)])
    tables, severity = features_and_severity(shape, n + NEW_SUBJECTS, rng)
    target, truth = outcome(kind, strength * severity, rng)
    for name in ("PET", "CSF"):
        tables[name][rng.random(len(severity)) < 0.5] = np.nan
    cohort, is_new = Cohort(np.arange(len(severity)), tables), np.arange(len(severity)) >= n
    training, X = cohort.rows(~is_new), cohort.X[is_new]
    model = VAHLPlus().train(training.X, target.rows(~is_new), training)
    return model, X, truth[is_new]


def judged(model, X, truth):
    low, high = intervals(model, X, model.prediction(X))
    by_subject = {"covered": (low <= truth) & (truth <= high), "width": high - low}
    found = pd.DataFrame({name: values.reshape(len(X), -1).mean(axis=1) for name, values in by_subject.items()})
    return found.assign(modalities=model.used(X).sum(axis=1))


def measured(kind, n, shape, strength, seed):
    found = judged(*one_study(kind, n, shape, strength, seed))
    return found.assign(kind=kind, subjects=n, shape=shape, strength=strength)


if __name__ == "__main__":
    studies, seed = (int(text) for text in [*sys.argv[1:], *("10", "1")[len(sys.argv) - 1 :]])
    settings = [*product(KINDS, SIZES, SHAPES, STRENGTHS), *product(KINDS, SIZES[:2], SHAPES[:1], [0.0])]
    rows = pd.concat(
        Parallel(-1)(delayed(measured)(*setting, (seed, number)) for setting in settings for number in range(studies))
    )
    real = rows[rows.strength > 0]
    print(real.groupby(["kind", "modalities"])[["covered", "width"]].mean().unstack().round(3), end="\n\n")
    print(real.pivot_table("covered", ["kind", "subjects"], ["shape", "strength"]).round(3).to_string(), end="\n\n")
    print(rows[rows.strength == 0].groupby("kind").covered.mean().round(3).rename_axis("with no signal"))
