"""The report's opening table: how the primary method did, and how sure that is."""

from collections.abc import Sequence

import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.core.prediction import LEVEL
from viewalign.evaluation.results import ExternalSummary, TaskSummary
from viewalign.report.exhibit import Exhibit, with_interval
from viewalign.report.kinds import WORDING


def answer_table(tasks: Sequence[TaskSummary], external: Sequence[ExternalSummary]) -> Exhibit:
    """One row a task, with the primary method's headline metrics; and below it, one for any `external` cohort."""
    numbers, shown = [], []
    for task in tasks:
        found, row = _cross_validated(task)
        numbers.append(found)
        shown.append(row)
        for cohort in external:
            if cohort.task == task.name and cohort.metrics is not None:
                found = cohort.metrics.set_index("metric").loc[task.headline]
                shown.append(_row(f"{task.name}: {STORED_METHOD}, external cohort", found, cohort.counts))
                numbers.append(found.rename(index="external {}".format).assign(task=task.name, method=STORED_METHOD))
    meanings = dict.fromkeys(WORDING[task.kind].headline for task in tasks)
    caption = " ".join([f"On held-out subjects, with {LEVEL:.0%} intervals.", *meanings])
    alike = len({(*task.headline, *task.scored) for task in tasks}) == 1
    table = pd.concat(numbers).reset_index(names="metric")[["task", "method", "metric", "mean", "low", "high"]]
    title = f"The primary method: {tasks[0].primary}"
    cells = pd.DataFrame(shown if alike else _in_words(shown)).fillna("")
    return Exhibit("answer", title, caption, table, shown=cells, prose=True)


def _in_words(rows: Sequence[dict[str, str]]) -> list[dict[str, str]]:
    """For tasks whose metrics or classes differ, and so cannot share columns."""
    return [
        {"task": row["task"], "figures": "; ".join(f"{name} {cell}" for name, cell in row.items() if name != "task")}
        for row in rows
    ]


def _cross_validated(task: TaskSummary) -> tuple[pd.DataFrame, dict[str, str]]:
    found = task.metrics[task.metrics.method == task.primary].set_index("metric").loc[task.headline]
    row = _row(task.name, found, task.scored)
    if task.primary in task.doubts.failed:
        row |= dict.fromkeys(task.headline, "failed")
    elif task.within_sites is not None:
        within, name = task.within_sites[task.within_sites.method == task.primary], f"{task.main_metric} within sites"
        found = pd.concat([found, within.set_axis([name])])
        row[name] = with_interval(within)[0]
    if task.permutation:
        found.loc["permutation p", ["method", "mean"]] = task.primary, task.permutation.p
        row["permutation p"] = f"{task.permutation.p:.2g} ({task.permutation.shuffles} shuffles)".replace("nan", "n/a")
    return found.assign(task=task.name), row


def _row(name: str, metrics: pd.DataFrame, counts: dict[str, int]) -> dict[str, str]:
    cells = dict(zip(metrics.index, with_interval(metrics), strict=True))
    return {
        "task": name,
        **cells,
        " / ".join(counts) if len(counts) > 1 else "subjects": " / ".join(map(str, counts.values())),
    }
