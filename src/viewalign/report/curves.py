"""The figures that belong to one kind of outcome."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, exhibit_name, shortened

MOST_NAMED = 6


def curves(task: TaskSummary) -> list[Exhibit]:
    """One figure for each curve that the task's scorer gave."""
    return [FIGURES[name](task, table) for name, table in task.curves.items()]


def _roc(task: TaskSummary, table: pd.DataFrame) -> Exhibit:
    main = task.metrics[(task.metrics.metric == task.main_metric) & (task.metrics.method != task.primary)]
    best = main[main.subjects == task.metrics.subjects.max()].sort_values("mean", ascending=False, kind="stable")
    named = [name for name in (task.primary, *best.method) if name in table][:MOST_NAMED]
    caption = (
        "Of all the held-out scores together. The AUC is the mean over the folds, so it can differ from this area."
    )
    if len(task.methods) > len(named):
        caption += " The primary method and the best others are named."
    return Exhibit(exhibit_name("roc", task.name), "ROC curves", caption, table, partial(_draw_roc, named))


def _draw_roc(named: Sequence[str], figure: Figure, table: pd.DataFrame) -> None:
    axes, rates = figure.subplots(), [0, *table.iloc[:, 0]]
    axes.plot([0, 1], [0, 1], ":", color="grey")
    lines = [axes.plot(rates, [0, *table[name]], linewidth=2.2 if name == named[0] else 1.2)[0] for name in named]
    for name in table.columns[1:].difference(named):
        axes.plot(rates, [0, *table[name]], color="0.85", zorder=1, linewidth=0.8)
    axes.set(xlabel="1 - specificity", ylabel="sensitivity", aspect="equal")
    axes.legend(lines, [shortened(name) for name in named], loc="lower right")


FIGURES: dict[str, Callable[[TaskSummary, pd.DataFrame], Exhibit]] = {"roc": _roc}
