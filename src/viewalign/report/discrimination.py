"""How well each method did on held-out subjects."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.target import TwoClasses
from viewalign.evaluation.results import TaskSummary
from viewalign.report.details import detail_exhibits
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.forest import draw_forest
from viewalign.report.kinds import WORDING, metric_cells, metric_name
from viewalign.report.outline import Outline
from viewalign.report.roc import roc_figure
from viewalign.report.style import SINGLE, height_for, shortened, styles
from viewalign.report.wording import listed, p_value, with_interval

INTERVAL_COLUMNS = ["method", "metric", "mean", "low", "high"]
NARROW = (
    "For a method that scores by neighbours, as vahl does, the intervals of sensitivity and specificity can be too "
    "narrow."
)


def discrimination(task: TaskSummary, outline: Outline) -> Section:
    """The primary method in full, and then beside the others."""
    exhibits = [*roc_figure(task, outline), *detail_exhibits(task.details, task, task.primary)]
    if task.primary not in task.doubts.failed:
        exhibits.append(_primary_table(task))
    if len(task.methods) > 1:
        exhibits += [_ranking(task, outline), *_comparison_table(task)]
    return Section(task.name, [_cast(task, outline)], exhibits)


def _cast(task: TaskSummary, outline: Outline) -> str:
    """What the methods' names stand for."""
    named = {name: f"{name} ({outline.methods[name].description})" for name in task.methods}
    controls = [name for name in task.methods[1:] if outline.methods[name].is_control]
    rivals = [name for name in task.methods[1:] if name not in controls]
    text = f"The primary method is {named[task.primary]}."
    if rivals:
        few = len(rivals) <= 3
        text += (
            " It is compared with "
            f"{listed([named[name] for name in rivals]) if few else f'{len(rivals)} others, which Methods lists'}."
        )
    if controls:
        sees = [f"{name} {outline.methods[name].description.removeprefix('a control that ')}" for name in controls]
        text += f" Control models show what can be reached without the modalities' values: {'; '.join(sees)}."
    return text


def _primary_table(task: TaskSummary) -> Exhibit:
    rows, wording = task.of(task.primary).reset_index(), WORDING[task.kind]
    names = [metric_name(metric, task.kind) for metric in rows.metric]
    shown = pd.DataFrame({"metric": names, "value (95% CI)": metric_cells(task, rows)})
    caption = f"{wording.metrics} {wording.itemised}".strip()
    name = exhibit_name("performance", task.name)
    return Exhibit(name, f"Performance of {task.primary}", caption, rows[INTERVAL_COLUMNS], shown=shown)


def _ranking(task: TaskSummary, outline: Outline) -> Exhibit:
    """Methods on complete cases are left out, as their subjects differ."""
    everyone = [name for name in task.methods if not outline.methods[name].complete_cases_only] or task.methods
    caption = "The best of many methods is partly lucky, so this ranking does not replace the primary method."
    metrics = task.metrics[task.metrics.method.isin(everyone)]
    return method_chart(task, outline, "ranking", "Ranking of the methods (exploratory)", caption, metrics)


def method_chart(
    task: TaskSummary, outline: Outline, kind: str, title: str, caption: str, metrics: pd.DataFrame
) -> Exhibit:
    """The main metric of each method in `metrics`. `kind` names its files."""
    main = metrics.loc[metrics.metric == task.main_metric, INTERVAL_COLUMNS]
    main = main.sort_values("mean", ascending=False, kind="stable")
    caption = f"{caption} The vertical line is chance."
    draw = partial(_draw_methods, task, outline)
    return Exhibit(exhibit_name(kind, task.name), title, caption, main, draw, (SINGLE, height_for(len(main))))


def _draw_methods(task: TaskSummary, outline: Outline, figure: Figure, main: pd.DataFrame) -> None:
    axes, every = figure.subplots(), styles(list(outline.methods))
    labels = [shortened(name) + " (failed)" * (name in task.doubts.failed) for name in main.method]
    draw_forest(axes, main, labels, task.chance, [every[name] for name in main.method])
    axes.set_xlabel(f"{task.main_metric} (95% CI)")


def _comparison_table(task: TaskSummary) -> list[Exhibit]:
    table, metric = task.comparisons, task.main_metric
    if table.empty:
        return []
    own = task.metrics[task.metrics.metric == metric].set_index("method").loc[table.method]
    shown = pd.DataFrame({"method": table.method, "people": table.subjects, f"{metric} (95% CI)": with_interval(own)})
    shown[f"lead of {task.primary} (95% CI)"] = with_interval(table.rename(columns={f"{metric} difference": "mean"}))
    for column in table.loc[:, "p":]:
        shown[column] = table[column].map(p_value)
    caption = (
        f"The lead is the difference in {metric} on the people that both methods cover, and p is its corrected "
        "resampled t-test."
    )
    if "McNemar p" in table:
        caption += " McNemar's test compares the classifications within each repeat, and its median p is given."
    caption += " Holm's adjustment is over the rows."
    title = f"{task.primary} against each other method"
    return [Exhibit(exhibit_name("comparisons", task.name), title, caption, table, shown=shown)]


def every_metric(task: TaskSummary) -> Exhibit:
    """For the supplement. The TSV also has the metrics of each class or horizon."""
    metrics = task.metrics
    cells = metrics.assign(cell=metric_cells(task, metrics)).pivot(index="method", columns="metric", values="cell")
    overall = metrics.metric[~metrics.metric.isin(task.itemised) | metrics.metric.isin(task.headline)].unique()
    shown = cells.loc[task.methods, overall].rename(columns=partial(metric_name, kind=task.kind)).reset_index()
    caption = f"With 95% confidence intervals. {NARROW if task.kind == TwoClasses.kind else ''}".strip()
    numbers = metrics.assign(task=task.name)[["task", "method", "metric", "mean", "sd", "low", "high"]]
    return Exhibit(exhibit_name("metrics", task.name), "Every method's metrics", caption, numbers, shown=shown)
