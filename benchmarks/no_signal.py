"""The mean AUC of each method on studies with no disease signal, and how often the answer warns of what is wrong.

python benchmarks/no_signal.py [SEEDS]
"""

import logging
import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from null_designs import DESIGNS
from viewalign import run_study

WARNINGS = {"warns of repeats": "look like repeats", "warns of the site": "AUC is the site's"}


def one_study(design, seed):
    logging.getLogger("viewalign").setLevel(logging.ERROR)
    subjects, modalities, settings = DESIGNS[design](np.random.default_rng(seed))
    results = run_study(
        subjects,
        modalities,
        tasks={"AD_vs_NC": {"positive": "AD", "negative": "NC"}},
        methods=["vahl_plus", "logistic", "boosting", "vahl"],
        grids={"vahl": {"mu": 1, "lam": [1, 100]}},
        evaluation={"folds": 5, "repeats": 1, "inner_folds": 2},
        **settings,
    )
    aucs = results.metrics.query("metric == 'AUC'").set_index("method")["mean"].drop("site", errors="ignore")
    warned = {name: any(words in text for text in results.warnings) for name, words in WARNINGS.items()}
    return {"design": design, **aucs, **warned}


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
    found = pd.DataFrame(Parallel(-1)(delayed(one_study)(design, seed) for design in DESIGNS for seed in seeds))
    print(found.groupby("design", sort=False).mean().round(3).to_string())
