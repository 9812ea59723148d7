"""Each method's main metric on studies with no disease signal, and how often the answer warns of what is wrong.

python benchmarks/no_signal.py [SEEDS] [KIND ...]
"""

import logging
import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from null_designs import DESIGNS, TASKS, other_outcomes
from viewalign import run_study

WARNINGS = {"warns of repeats": "look like repeats", "warns of the site": "is the site's"}


def one_study(kind, design, seed):
    logging.getLogger("viewalign").setLevel(logging.ERROR)
    rng = np.random.default_rng(seed)
    subjects, modalities, settings = DESIGNS[design](rng)
    if kind != "two_classes":
        subjects = subjects.assign(**other_outcomes(rng))
    results = run_study(
        subjects,
        modalities,
        tasks={kind: TASKS[kind]},
        methods=["vahl_plus", "logistic", "ridge", "cox", "boosting", "vahl"],
        grids={"vahl": {"mu": 1, "lam": [1, 100]}, "boosting": {"max_iter": 40}},
        evaluation={"folds": 5, "repeats": 1, "inner_folds": 2},
        added_value=False,
        **settings,
    )
    main = results.metrics[results.metrics.metric == results.findings.tasks[0].main_metric].set_index("method")
    warned = {name: any(words in text for text in results.warnings) for name, words in WARNINGS.items()}
    return {"design": design, **main["mean"].drop("site", errors="ignore"), **warned}


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
    for kind in sys.argv[2:] or TASKS:
        found = Parallel(-1)(delayed(one_study)(kind, design, seed) for design in DESIGNS for seed in seeds)
        print(kind, pd.DataFrame(found).groupby("design", sort=False).mean().round(3).to_string(), sep="\n", flush=True)
