"""The report's opening: how the primary method did, how sure that is, and what to beware of."""

from collections.abc import Sequence

import pandas as pd

from viewalign.evaluation.statistics import LEVEL, permutation_p
from viewalign.report.exhibit import Exhibit, with_interval
from viewalign.report.results import TaskResults

HEADLINE = ("AUC", "BAC", "SEN", "SPE")
CONTROLS = {"availability": "knowing only which modalities each subject has", "covariates": "the covariates alone"}
SMALL_CLASS = 20


def answer_table(tasks: Sequence[TaskResults], permutations: pd.DataFrame) -> Exhibit:
    numbers, shown = [], []
    for task in tasks:
        primary = task.outline.primary
        found = task.intervals[task.intervals.method == primary].set_index("metric").loc[list(HEADLINE)]
        y = _labels(task)
        row = {"task": task.name} | dict(zip(HEADLINE, with_interval(found), strict=True))
        row["positive / negative"] = f"{y.sum()} / {len(y) - y.sum()}"
        if len(shuffled := permutations.AUC[permutations.task == task.name]):
            folds = task.by_fold[task.by_fold.method == primary]
            p = permutation_p(folds.AUC[folds.repeat == folds.repeat.min()].mean(), shuffled)
            found.loc["permutation p", ["method", "mean"]] = primary, p
            row["permutation p"] = f"{p:.2g} ({len(shuffled)} shuffles)".replace("nan", "n/a")
        numbers.append(found.reset_index().assign(task=task.name))
        shown.append(row)
    caption = (
        f"On held-out subjects: the mean over the outer folds, with its {LEVEL:.0%} interval. AUC is 0.5 by chance; "
        "BAC is the mean of sensitivity (SEN) and specificity (SPE)."
    )
    table = pd.concat(numbers)[["task", "method", "metric", "mean", "low", "high"]]
    return Exhibit(
        "answer", f"The primary method: {tasks[0].outline.primary}", caption, table, shown=pd.DataFrame(shown)
    )


def cautions(task: TaskResults) -> list[str]:
    found = _auc_cautions(task)
    if (smaller := _labels(task).value_counts().min()) < SMALL_CLASS:
        found.append(f"the smaller class has only {smaller} subjects, so even the intervals are rough.")
    return [f"{task.name}: {text}" for text in found]


def _auc_cautions(task: TaskResults) -> list[str]:
    primary, found = task.outline.primary, []
    aucs = task.intervals[task.intervals.metric == "AUC"].set_index("method")
    if pd.isna(aucs["mean"][primary]):
        return ["no fold holds both classes, so there is no AUC, and no test against chance."]
    if not aucs.low[primary] > 0.5:
        found.append(f"{primary} is not shown to do better than chance.")
    for control, meaning in CONTROLS.items():
        if control in task.comparisons.index and not task.comparisons.low[control] > 0:
            verdict = (
                "does no better" if task.comparisons["AUC difference"][control] <= 0 else "is not shown to do better"
            )
            found.append(f"{primary} {verdict} than {meaning} (AUC {aucs['mean'][control]:.3f}).")
    if "availability" in aucs.index and aucs.low["availability"] > 0.5:
        found.append(
            f"which modalities a subject has predicts the class by itself (AUC {aucs['mean']['availability']:.3f}), "
            "which can flatter any method. See the results by availability pattern."
        )
    if ahead := [
        name for name, row in task.comparisons.iterrows() if row["AUC difference"] < 0 and row["p (Holm)"] < 1 - LEVEL
    ]:
        found.append(f"{', '.join(ahead)} did significantly better than {primary}.")
    return found


def _labels(task: TaskResults) -> pd.Series:
    return task.predictions[task.predictions.method == task.outline.primary].drop_duplicates("subject_id").y_true
