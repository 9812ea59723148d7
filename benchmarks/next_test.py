"""How much of the gain from testing everyone is kept by testing the third that next_test ranks first.

python benchmarks/next_test.py CONFIG ...

Held-out subjects keep only the modality that most have. Each is then given the one test that is chosen for them.
"""

import sys

import pandas as pd
from joblib import Parallel, delayed

from viewalign.evaluation.next_test import SHARES, testing_summary
from viewalign.orchestration.config_file import make_plan
from viewalign.plan.work import list_work

THIRD = len(SHARES) // 3


def measured(config):
    plan, rows = make_plan(config), []
    for method in list_work(plan).methods:
        setup = method.repeats[0].setup
        if setup.at_hand and len(setup.modalities) > 1:
            runs = [job.run(plan.cohort.features, []) for job in method.repeats]
            found = testing_summary(runs, setup.target, setup.cohort.who, setup.at_hand)
            if found:
                nobody, third, everyone = found.curve["by next_test"].iloc[[0, THIRD, -1]]
                row = {"kind": setup.target.kind, "task": setup.task, "subjects": found.subjects, "helps": found.helps}
                rows.append(row | {"nobody": nobody, "a third": third, "everyone": everyone})
    return rows


if __name__ == "__main__":
    table = pd.DataFrame(row for rows in Parallel(-1)(map(delayed(measured), sys.argv[1:])) for row in rows)
    table["kept"] = ((table["a third"] - table.nobody) / (table.everyone - table.nobody)).where(table.helps)
    print(table.sort_values(["kind", "task"]).round(3).to_string(index=False), end="\n\n")
    for label, rows in (("all tasks", table), ("where testing helps", table[table.helps])):
        means = rows.groupby("kind")[["nobody", "a third", "everyone", "kept"]].mean()
        means["kept of the mean gain"] = (means["a third"] - means.nobody) / (means.everyone - means.nobody)
        print(label, means.assign(tasks=rows.groupby("kind").size()).round(3).to_string(), sep="\n", end="\n\n")
