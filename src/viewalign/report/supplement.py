"""The methods' inner workings, which the report folds away."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from viewalign.evaluation.results import TaskSummary
from viewalign.report.discrimination import every_metric, method_chart
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.outline import Outline
from viewalign.report.participants import availability_tables
from viewalign.report.style import SINGLE, height_for, shortened, styles
from viewalign.report.vahl import vahl_exhibits


def supplements(task: TaskSummary, outline: Outline) -> list[Section]:
    """Those that have anything to show."""
    parts = {
        "every method's metrics and run time": [
            every_metric(task),
            *_complete_cases(task, outline),
            _run_times(task, outline),
        ],
        "availability patterns and views": availability_tables(task),
        "inside VAHL": [*_ablations(task, outline), *vahl_exhibits(task)],
    }
    return [Section(f"{task.name}: {title}", exhibits=own, folded=True) for title, own in parts.items() if own]


def _complete_cases(task: TaskSummary, outline: Outline) -> list[Exhibit]:
    found = task.complete_cases
    if found is None:
        return []
    caption = (
        f"All are scored on the subjects who have every modality. Trained on those alone: {', '.join(found.limited)}. "
        f"Trained on everyone: {', '.join(found.counterparts)}."
    )
    return [method_chart(task, outline, "complete_cases", "Complete against incomplete data", caption, found.metrics)]


def _ablations(task: TaskSummary, outline: Outline) -> list[Exhibit]:
    metrics = task.metrics[task.metrics.method.isin(["vahl", "vahl_euclidean", "vahl_unaligned"])]
    if metrics.method.nunique() < 2:
        return []
    caption = "vahl_euclidean has nearest-neighbour hyperedges, and vahl_unaligned no alignment term."
    return [method_chart(task, outline, "ablations", "What VAHL's parts earn", caption, metrics)]


def _run_times(task: TaskSummary, outline: Outline) -> Exhibit:
    caption = "With the search of the method's grid. Cached hypergraphs are not counted."
    name, size = exhibit_name("run_times", task.name), (SINGLE, height_for(len(task.run_times)))
    return Exhibit(name, "Run times", caption, task.run_times, partial(_draw_times, outline), size)


def _draw_times(outline: Outline, figure: Figure, times: pd.DataFrame) -> None:
    axes, every = figure.subplots(), styles(list(outline.methods))
    labels, colours = [shortened(name) for name in times.method], [every[name].colour for name in times.method]
    axes.bar_label(
        axes.barh(range(len(times)), times.seconds, color=colours, tick_label=labels), fmt="%.2f", padding=2, fontsize=7
    )
    axes.margins(x=0.2, y=0.02)
    axes.set(xlabel="CPU seconds an outer fold")
