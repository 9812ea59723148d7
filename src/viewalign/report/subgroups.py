"""Performance within subgroups, and what the sites contribute."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.disclosure import FEWEST_SHOWN, POOLED
from viewalign.core.files import file_name
from viewalign.core.target import Numeric
from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.forest import draw_forest
from viewalign.report.kinds import WORDING, metric_name
from viewalign.report.outline import Outline
from viewalign.report.style import height_for, width_for
from viewalign.report.wording import in_a_sentence, with_interval

MOST_PLOTTED = 40  # rows, so that the figure fits a page


def subgroups(task: TaskSummary, outline: Outline) -> Section:
    """The sites first. The primary method's figures are shown, and each TSV has every method's."""
    own = {name: table[table.method == task.primary] for name, table in task.subgroups.items()}
    own = {name: table for name, table in own.items() if len(table) > 1}
    tables = [_subgroup_table(task, name, outline) for name in own]
    return Section(task.name, _site_sentences(task), [*_site_table(task), *_plot(task, own, outline), *tables])


def _site_sentences(task: TaskSummary) -> list[str]:
    if task.within_sites is None or task.primary in task.doubts.failed:
        return []
    metric, within = task.main_metric, task.within_sites.set_index("method").loc[task.primary]
    if pd.isna(within["mean"]):
        return [f"No site has {WORDING[task.kind].comparable} in one fold, so there is no {metric} within sites."]
    text = (
        f"When people are compared only within their own site, the {metric} of {task.primary} is "
        f"{in_a_sentence(within)}, against {task.of(task.primary)['mean'][metric]:.3f} over all sites."
    )
    if "site" in task.methods[1:] and pd.notna(task.of("site")["mean"][metric]):
        text += f" Knowing nothing but the site gives {in_a_sentence(task.of('site').loc[metric])}."
    return [text]


def _site_table(task: TaskSummary) -> list[Exhibit]:
    if task.within_sites is None or task.within_sites.empty:
        return []
    metric, within = task.main_metric, task.within_sites
    overall = task.metrics[task.metrics.metric == metric].set_index("method").loc[within.method]
    shown = pd.DataFrame(
        {"method": within.method, f"{metric} (95% CI)": with_interval(overall), "within sites": with_interval(within)}
    )
    caption = f"Within sites, {WORDING[task.kind].within_sites}, so differences between the sites cannot help."
    return [Exhibit(exhibit_name("within_sites", task.name), "What the sites contribute", caption, within, shown=shown)]


def _bounds(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    return table[[metric, f"{metric} low", f"{metric} high"]].set_axis(["mean", "low", "high"], axis=1)


def _subgroup_table(task: TaskSummary, name: str, outline: Outline) -> Exhibit:
    table = task.subgroups[name]
    own = table[table.method == task.primary]
    counts = own.loc[:, "group" : task.headline[0]].iloc[:, :-1]
    cells = {
        metric_name(metric, task.kind): with_interval(_bounds(own, metric), task.decimals if metric == "MAE" else 2)
        for metric in task.headline
    }
    headings = {"group": outline.shown(name), "subjects": "people"} | task.class_names
    shown = pd.concat([counts.rename(columns=headings), pd.DataFrame(cells, own.index)], axis=1)
    if task.kind == Numeric.kind:
        caption = "R2 is against the group's own variance, so it is lower in a group of similar people."
    else:
        caption = f"The {task.main_metric} compares people of one group and one fold."
    if own.group.eq(POOLED).any():
        caption += f' "{POOLED}" pools groups that have under {FEWEST_SHOWN} people with some outcome.'
    if shown.eq("n/a").any(axis=None):
        caption += " A metric is n/a where the group lacks the people that it compares."
    kind, title = f"by_{file_name(name.replace(' ', '_'))}", f"{task.primary} by {outline.shown(name)}"
    return Exhibit(
        exhibit_name(kind, task.name), title, f"With 95% confidence intervals. {caption}", table, shown=shown
    )


def _plot(task: TaskSummary, tables: dict[str, pd.DataFrame], outline: Outline) -> list[Exhibit]:
    metric = "MAE" if task.kind == Numeric.kind else task.main_metric  # each group's R2 is on a scale of its own
    parts = [
        _bounds(table, metric).assign(by=outline.shown(name), group=table.group, subjects=table.subjects)
        for name, table in tables.items()
        if table[metric].count() > 1
    ]
    rows = pd.concat(parts, ignore_index=True).dropna(subset="mean") if parts else pd.DataFrame()
    if not 0 < len(rows) <= MOST_PLOTTED:
        return []
    labelled = []
    for by, part in rows.groupby("by", sort=False):
        labels = [f"{row.group} (n = {row.subjects})" for row in part.itertuples()]
        labelled += [pd.DataFrame({"label": [by]}), part.assign(label=labels)]
    drawn = pd.concat(labelled, ignore_index=True)
    caption = f"The vertical line is the {metric} of {task.primary} in everyone."
    draw = partial(_draw, metric, task.of(task.primary)["mean"][metric], drawn)
    size = (width_for(drawn.label), height_for(len(drawn)))
    return [Exhibit(exhibit_name("subgroups", task.name), f"{metric} by subgroup", caption, rows, draw, size)]


def _draw(metric: str, overall: float, drawn: pd.DataFrame, figure: Figure, _: pd.DataFrame) -> None:
    """A row of `drawn` with no figure is a heading."""
    axes = figure.subplots()
    draw_forest(axes, drawn, drawn.label.tolist(), overall)
    for label, is_heading in zip(axes.get_yticklabels(), drawn["mean"].isna(), strict=True):
        label.set_fontweight("bold" if is_heading else "normal")
    axes.set_xlabel(f"{metric} (95% CI)")
