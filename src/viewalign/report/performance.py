"""How well each method did on held-out subjects."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.files import file_name
from viewalign.core.target import Numeric, TwoClasses
from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, exhibit_name, mean_and_sd, shortened, with_interval
from viewalign.report.kinds import WORDING
from viewalign.report.outline import Outline

INTERVAL_COLUMNS = ["method", "metric", "mean", "low", "high"]
NARROW = "For a method that scores by neighbours, as vahl does, the intervals of SEN and SPE can be too narrow."


def ranking(task: TaskSummary, outline: Outline) -> Exhibit:
    """The methods by their main metric. Those on complete cases are left out, as their subjects differ."""
    everyone = [name for name in task.methods if not outline.methods[name].complete_cases_only] or task.methods
    caption = (
        f"{task.main_metric} with its 95% interval. The best of many is partly lucky, so this ranking does not "
        "replace the primary method."
    )
    metrics = task.metrics[task.metrics.method.isin(everyone)]
    return _chart(task, "ranking", f"{task.name}: ranking (exploratory)", caption, metrics)


def _chart(task: TaskSummary, kind: str, title: str, caption: str, metrics: pd.DataFrame) -> Exhibit:
    main = metrics.loc[metrics.metric == task.main_metric, INTERVAL_COLUMNS]
    main = main.sort_values("mean", ascending=False, kind="stable")
    size = (4.6, 0.9 + 0.22 * len(main))
    return Exhibit(exhibit_name(kind, task.name), title, caption, main, partial(_draw_intervals, task), size)


def _draw_intervals(task: TaskSummary, figure: Figure, main: pd.DataFrame) -> None:
    axes, places = figure.subplots(), -np.arange(len(main))
    colours = np.where(main.method == task.primary, "C1", "C0").tolist()
    axes.hlines(places, main.low, main.high, colours)
    axes.scatter(main["mean"], places, 18, colours)
    axes.axvline(task.chance, color="grey", linestyle=":")
    axes.set_yticks(places, [shortened(name) for name in main.method])
    axes.set(xlabel=task.main_metric, ylim=(-len(main) + 0.4, 0.6))


def metric_tables(task: TaskSummary) -> list[Exhibit]:
    """Every method's metrics: with their spread over the folds, and with their intervals."""
    metrics, wording = task.metrics, WORDING[task.kind]
    overall = metrics[~metrics.metric.isin(task.itemised)]
    caption = f"{wording.metrics} After ± is the standard deviation over the folds."
    spread = Exhibit(
        exhibit_name("metrics", task.name),
        "Metrics",
        caption,
        metrics.assign(task=task.name)[["task", "method", "metric", "mean", "sd"]],
        shown=mean_and_sd(overall, ["method", "subjects"]),
    )
    cells = metrics.assign(cell=with_interval(metrics)).pivot(index="method", columns="metric", values="cell")
    intervals = Exhibit(
        exhibit_name("intervals", task.name),
        "Metrics with 95% intervals",
        NARROW if task.kind == TwoClasses.kind else "",
        metrics[INTERVAL_COLUMNS],
        shown=cells.loc[task.methods, overall.metric.unique()].reset_index(),
        folded=True,
    )
    if not task.itemised:
        return [spread, intervals]
    shown = (
        cells.loc[task.methods, task.itemised]
        .T.rename_axis(columns=None)
        .reset_index(names="metric", allow_duplicates=True)
    )
    numbers, caption = metrics.drop(overall.index)[INTERVAL_COLUMNS], f"{wording.itemised} With 95% intervals."
    return [spread, intervals, Exhibit(exhibit_name("itemised", task.name), "In detail", caption, numbers, shown=shown)]


def comparison_table(task: TaskSummary) -> list[Exhibit]:
    """The primary method against each other one, if there are any."""
    table, difference = task.comparisons, f"{task.main_metric} difference"
    if table.empty:
        return []
    shown = table[["method", "subjects"]].copy()
    shown[difference] = with_interval(table.rename(columns={difference: "mean"}))
    for column in table.loc[:, "p":]:
        shown[column] = table[column].map(_p_value)
    calls = "McNemar's test is of the calls, within each repeat, and its median p is given. " * ("McNemar p" in table)
    caption = (
        "On the subjects that both cover; above 0 favours the primary method. p is the corrected resampled t-test of "
        f"the {task.main_metric}. {calls}Holm's adjustment is over the rows."
    )
    title = f"{task.primary} less each other method"
    return [Exhibit(exhibit_name("comparisons", task.name), title, caption, table, shown=shown)]


def _p_value(p: float) -> str:
    if np.isnan(p):
        return "n/a"
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def subgroup_tables(task: TaskSummary) -> list[Exhibit]:
    """The primary method's figures are shown; the TSV has every method's."""
    if task.kind == Numeric.kind:
        pooling, meaning = "", "is against the group's own variance, so it is lower in a group of similar subjects"
    else:
        pooling, meaning = " of a class", "compares subjects of one group and one fold"
    caption = (
        f"With 95% intervals. Groups with under {FEWEST_SHOWN} people{pooling} are pooled. The {task.main_metric} "
        f"{meaning}."
    )
    exhibits = []
    for name, table in task.subgroups.items():
        own = table[table.method == task.primary]
        shown = own.loc[:, "group" : task.headline[0]].copy()
        for metric in task.headline:
            bounds = own[[metric, f"{metric} low", f"{metric} high"]].set_axis(["mean", "low", "high"], axis=1)
            shown[metric] = with_interval(bounds, digits=2)
        kind = f"by_{file_name(name.replace(' ', '_'))}"
        if len(own):
            exhibits.append(
                Exhibit(exhibit_name(kind, task.name), f"{task.primary} by {name}", caption, table, shown=shown)
            )
    return exhibits


def site_table(task: TaskSummary) -> list[Exhibit]:
    """Each method overall and within the sites, if a column names them."""
    if task.within_sites is None or task.within_sites.empty:
        return []
    metric, within = task.main_metric, task.within_sites
    overall = task.metrics[task.metrics.metric == metric].set_index("method").loc[within.method]
    shown = pd.DataFrame(
        {"method": within.method, metric: with_interval(overall), "within sites": with_interval(within)}
    )
    caption = (
        f"Within sites, {WORDING[task.kind].within_sites}, so differences between the sites "
        "cannot help. The control named site sees nothing but those."
    )
    return [Exhibit(exhibit_name("within_sites", task.name), "What the sites contribute", caption, within, shown=shown)]


def complete_cases(task: TaskSummary) -> list[Exhibit]:
    """What the incomplete subjects add, if methods ran both with and without them."""
    found = task.complete_cases
    if found is None:
        return []
    caption = (
        f"All are scored on the subjects who have every modality. Trained on those alone: {', '.join(found.limited)}. "
        f"Trained on everyone: {', '.join(found.counterparts)}."
    )
    return [_chart(task, "complete_cases", "Complete against incomplete data", caption, found.metrics)]


def ablations(task: TaskSummary) -> list[Exhibit]:
    """VAHL beside its variants, if at least two of them ran."""
    metrics = task.metrics[task.metrics.method.isin(["vahl", "vahl_euclidean", "vahl_unaligned"])]
    if metrics.method.nunique() < 2:
        return []
    caption = (
        "vahl_euclidean has nearest-neighbour hyperedges, and vahl_unaligned no alignment term. "
        f"{task.main_metric} with its 95% interval."
    )
    return [_chart(task, "ablations", "What VAHL's parts earn", caption, metrics)]


def run_times(task: TaskSummary) -> Exhibit:
    """Each method's time."""
    caption = "CPU seconds an outer fold, with the search of the method's grid. Cached hypergraphs are not counted."
    size = (4.6, 0.9 + 0.2 * len(task.run_times))
    return Exhibit(exhibit_name("run_times", task.name), "Run times", caption, task.run_times, _draw_times, size)


def _draw_times(figure: Figure, times: pd.DataFrame) -> None:
    axes = figure.subplots()
    bars = axes.barh(range(len(times)), times.seconds, tick_label=[shortened(name) for name in times.method])
    axes.bar_label(bars, fmt=lambda value: f"{value:.2f}", padding=2)
    axes.margins(x=0.15, y=0.02)
    axes.set(xlabel="seconds")
