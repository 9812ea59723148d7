"""The report's opening: how the primary method did, how sure that is, and what to beware of."""

from collections.abc import Sequence

import pandas as pd

from viewalign.evaluation.results import LEVEL, TaskSummary
from viewalign.report.exhibit import Exhibit, with_interval

CONTROLS = {"availability": "knowing only which modalities each subject has", "covariates": "the covariates alone"}
SMALL_CLASS = 20


def answer_table(tasks: Sequence[TaskSummary]) -> Exhibit:
    """One row a task, with the primary method's headline metrics."""
    numbers, shown = [], []
    for task in tasks:
        found = task.metrics[task.metrics.method == task.primary].set_index("metric").loc[task.headline]
        row = {"task": task.name} | dict(zip(task.headline, with_interval(found), strict=True))
        row[" / ".join(task.scored)] = " / ".join(map(str, task.scored.values()))
        if task.permutation:
            found.loc["permutation p", ["method", "mean"]] = task.primary, task.permutation.p
            row["permutation p"] = f"{task.permutation.p:.2g} ({task.permutation.shuffles} shuffles)".replace(
                "nan", "n/a"
            )
        numbers.append(found.reset_index().assign(task=task.name))
        shown.append(row)
    caption = (
        f"On held-out subjects: the mean over the outer folds, with its {LEVEL:.0%} interval. AUC is 0.5 by chance; "
        "BAC is the mean of sensitivity (SEN) and specificity (SPE)."
    )
    table = pd.concat(numbers)[["task", "method", "metric", "mean", "low", "high"]]
    return Exhibit("answer", f"The primary method: {tasks[0].primary}", caption, table, shown=pd.DataFrame(shown))


def cautions(task: TaskSummary) -> list[str]:
    """Sentences that a reader needs beside the task's answer."""
    found = _performance_cautions(task)
    smaller = min(task.scored.values())
    if smaller < SMALL_CLASS:
        found.append(f"the smaller class has only {smaller} subjects, so even the intervals are rough.")
    return [f"{task.name}: {text}" for text in found]


def _performance_cautions(task: TaskSummary) -> list[str]:
    primary, metric, found = task.primary, task.main_metric, []
    main = task.metrics[task.metrics.metric == metric].set_index("method")
    comparisons = task.comparisons.set_index("method")
    lead = comparisons[f"{metric} difference"]
    if pd.isna(main["mean"][primary]):
        return [f"no fold holds both classes, so there is no {metric}, and no test against chance."]
    if not main.low[primary] > task.chance:
        found.append(f"{primary} is not shown to do better than chance.")
    for control, meaning in CONTROLS.items():
        if control in comparisons.index and not comparisons.low[control] > 0:
            verdict = "does no better" if lead[control] <= 0 else "is not shown to do better"
            found.append(f"{primary} {verdict} than {meaning} ({metric} {main['mean'][control]:.3f}).")
    if "availability" in main.index and main.low["availability"] > task.chance:
        found.append(
            f"which modalities a subject has predicts the class by itself ({metric} "
            f"{main['mean']['availability']:.3f}), which can flatter any method. See the results by "
            "availability pattern."
        )
    ahead = comparisons.index[(lead < 0) & (comparisons["p (Holm)"] < 1 - LEVEL)]
    if len(ahead):
        found.append(f"{', '.join(ahead)} did significantly better than {primary}.")
    return found
