"""vahl_plus beside its own ablations and the tuned models of peers.py, on the folds of any configs of tables.

python benchmarks/accuracy.py [--ablations-only] CONFIG ...
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from peers import PEERS, main_metric
from viewalign import VAHLPlus
from viewalign.orchestration.config_file import make_plan

ABLATIONS = {
    "vahl_plus": {},
    "with the hypergraph": {"learners": ("linear", "kernel", "hypergraph")},
    "without the kernels": {"learners": ("linear",)},
    "without feature weights": {"weigh_features": False},
}


def ours(settings, cohort, target, held_out):
    training = cohort.rows(~held_out)
    model = VAHLPlus(**settings).train(training.X, target.rows(~held_out), training)
    return model.prediction(cohort.X[held_out]).ranking


def theirs(peer, cohort, target, held_out):
    return peer(cohort.X[~held_out], target.rows(~held_out), cohort.X[held_out], cohort.columns)


def mean_metric(model, cohort, target, folds):
    scores = Parallel(-1)(delayed(model)(cohort, target, rows) for rows in folds)
    return np.mean([main_metric(target.rows(rows), part) for rows, part in zip(folds, scores, strict=True)])


def tasks(configs):
    """Each task's name, cohort and target, and a mask for each of its folds."""
    for plan in map(make_plan, configs):
        if plan.cohort.images or plan.cohort.adjusters:
            raise SystemExit("Give images as their results/features tables, and leave out regress_out and harmonize.")
        for name, task in plan.tasks.items():
            folds = [split.folds == fold for split in task.splits.values() for fold in split.numbers]
            yield name, task.cohort.with_features(plan.cohort.features), task.sample.target, folds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="+")
    parser.add_argument("--ablations-only", action="store_true")
    arguments, results = parser.parse_args(), {}
    for name, cohort, target, folds in tasks(arguments.configs):
        models = {label: partial(ours, settings) for label, settings in ABLATIONS.items()}
        if not arguments.ablations_only:
            models |= {label: partial(theirs, peer) for label, peer in PEERS[target.kind].items()}
        found = {label: mean_metric(model, cohort, target, folds) for label, model in models.items()}
        results.setdefault(target.kind, []).append(pd.Series(found, name=name))
    for kind, rows in results.items():
        table = pd.DataFrame(rows)
        if not arguments.ablations_only:
            table["over the best peer"] = table.vahl_plus - table[list(PEERS[kind])].max(axis=1)
        table.loc["mean"] = table.mean()
        print(table.round(3).rename_axis(kind).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
