"""ROC curves."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, exhibit_name
from viewalign.report.outline import Outline
from viewalign.report.style import GUIDE, SINGLE, Style, nth_style, shortened, styles

MOST_DRAWN = 6
RATE = "false positive rate"
BAND = "The band has pointwise 95% intervals, and the circle is the threshold that the 2 × 2 table uses."


def roc_figure(task: TaskSummary, outline: Outline) -> list[Exhibit]:
    """The primary method with its band, and the best others on the same subjects; if the task has such curves."""
    if "roc_band" not in task.details:
        return []
    band, main = task.details["roc_band"], task.metrics[task.metrics.metric == task.main_metric].set_index("method")
    table = task.curves["roc"].assign(**{f"{task.primary} {end}": band[end] for end in ("low", "high")})
    others = main[(main.subjects == main.subjects.iloc[0]) & main.index.isin(table.columns)].drop(index=task.primary)
    best = others["mean"].sort_values(ascending=False, kind="stable").index[: MOST_DRAWN - 1]
    every = styles(list(outline.methods))
    drawn = {name: every[name] for name in task.methods if name == task.primary or name in best}
    caption = f"Of all held-out scores pooled, so the area can differ from the AUC, which is a mean over folds. {BAND}"
    if len(drawn) < len(task.methods):
        caption += " Only the best of the other methods are drawn."
    draw = partial(_draw, drawn, band, task.of(task.primary)["mean"])
    size = (SINGLE, 3.2 + 0.14 * -(-len(drawn) // 3))
    return [Exhibit(exhibit_name("roc", task.name), "ROC curves", caption, table, draw, size)]


def single_roc_figure(name: str, title: str, method: str, band: pd.DataFrame, metrics: pd.DataFrame) -> Exhibit:
    """One `method`'s `band`, with the operating point of its `metrics`."""
    draw = partial(_draw, {method: nth_style(0)}, band, metrics.set_index("metric")["mean"])
    return Exhibit(name, title, BAND, band, draw, (SINGLE, 3.3))


def _draw(
    drawn: Mapping[str, Style], band: pd.DataFrame, means: pd.Series, figure: Figure, table: pd.DataFrame
) -> None:
    axes, rates = figure.subplots(), [0, *band[RATE]]
    (_, first), *others = drawn.items()
    axes.plot([0, 1], [0, 1], **GUIDE)
    axes.fill_between(band[RATE], band.low, band.high, color=first.colour, alpha=0.18, linewidth=0)
    lines = axes.plot(rates, [0, *band.sensitivity], **first.line, linewidth=1.8, zorder=3)
    for name, style in others:
        lines += axes.plot(rates, [0, *table[name]], **style.line, linewidth=1)
    axes.plot(1 - means["SPE"], means["SEN"], "o", color=first.colour, markerfacecolor="white", markersize=6, zorder=4)
    axes.set(xlabel="1 - specificity", ylabel="sensitivity", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    figure.legend(lines, [shortened(name, 16) for name in drawn], loc="outside lower center", ncols=3)
