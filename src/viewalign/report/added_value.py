"""What each modality adds."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.defaults import STORED_METHOD
from viewalign.evaluation.results import TaskSummary
from viewalign.report.answer import added_value_sentences, measure_name
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.forest import draw_forest
from viewalign.report.kinds import metric_cells
from viewalign.report.style import height_for, width_for


def added_value(task: TaskSummary) -> Section:
    """It is empty unless the task has refits."""
    table = task.added_value
    if table is None:
        return Section(task.name)
    loss = measure_name(table.metric.iloc[-1].partition("_")[0])
    caption = (
        f"{STORED_METHOD} was refitted with and without what is added, on the same folds, and both models were judged "
        f"on the same people. It helps if the {measure_name(task.main_metric)} rises, or the {loss} falls, with an "
        "interval that "
        "leaves out 0. An interval that holds 0 does not show that it is useless. The intervals are not adjusted for "
        "the number of rows."
    )
    if not table.complete.all():
        caption += (
            ' People "with all" have every input of both models. Among the people "with some", what is added also '
            "stands in for the inputs that they lack."
        )
    if table.low.isna().any():
        caption += " A difference has no interval if it was the same in every fold, or measured in only one."
    exhibits = [
        Exhibit(
            exhibit_name("added_value", task.name),
            "What each modality adds",
            caption,
            table,
            shown=_cells(task, table),
            text_columns=4,
        )
    ]
    main = table[table.metric == task.main_metric]
    if len(main) > 1:
        labels = [f"{row.added} (n = {row.subjects})" for row in main.itertuples()]
        name, draw = exhibit_name("added_value_plot", task.name), partial(_draw, task.main_metric, labels)
        caption = "The rows of the table before, by what is added and the number of people."
        size = (width_for(labels), height_for(len(main)))
        exhibits.append(Exhibit(name, f"Gain in {task.main_metric}", caption, main, draw, size))
    return Section(task.name, points=added_value_sentences(task), exhibits=exhibits)


def _cells(task: TaskSummary, table: pd.DataFrame) -> pd.DataFrame:
    who = table.subjects.astype(str)
    if not table.complete.all():
        who += table.complete.map({True: " with all", False: " with some"})
    shown = pd.DataFrame({"added": table.added, "to": table.over, "people": who})
    repeats_who, repeats_what = shown.duplicated(), shown.duplicated(["added", "to"])
    shown.loc[repeats_who, "people"], shown.loc[repeats_what, ["added", "to"]] = "", ""
    shown["metric"] = table.metric.map(measure_name)
    for side in ("without", "with"):
        shown[side] = metric_cells(task, table.assign(mean=table[side], low=float("nan"), high=float("nan")))
    return shown.assign(**{"difference (95% CI)": metric_cells(task, table)})


def _draw(metric: str, labels: list[str], figure: Figure, main: pd.DataFrame) -> None:
    axes = figure.subplots()
    draw_forest(axes, main, labels, 0)
    axes.set_xlabel(f"gain in {metric} (95% CI)")
