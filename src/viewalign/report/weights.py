"""The features that the final model leans on, and how stable their weights are."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.defaults import STORED_METHOD
from viewalign.core.target import Classes, Numeric, TwoClasses
from viewalign.evaluation.results import LEADING_FEATURES, TaskSummary
from viewalign.imaging.recipe import RegionSource
from viewalign.report.brain import SEEN_THROUGH, brain_exhibit
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.forest import draw_forest
from viewalign.report.kinds import WORDING
from viewalign.report.outline import Outline
from viewalign.report.style import DOUBLE, TALLEST, height_for, shortened, width_for

MOST_PANELS_IN_A_ROW = 4
FOLD_COUNTS = {"leading": f"in top {LEADING_FEATURES}", "same_sign": "same sign"}
NO_SIGNAL = (
    f"{STORED_METHOD} is not shown to do better than chance in this task, so the weights below may well be noise."
)


def model_weights(task: TaskSummary, weights: pd.DataFrame | None, outline: Outline) -> Section:
    """`weights` are the final model's. The section is empty if there is no such model."""
    if weights is None or weights.empty or STORED_METHOD in task.doubts.failed:
        return Section(task.name)
    keys = ["modality", "feature", "column"]
    steadiness = pd.DataFrame(columns=[*keys, "lowest", "highest", "leading", "same_sign", "folds"])
    table = weights.merge(steadiness if task.stability is None else task.stability, "left", keys)
    table["name"] = table.feature.map(outline.shown)
    table["class"] = table.column.map(dict(enumerate(task.class_names))) if task.kind == Classes.kind else ""
    by_modality = dict(list(table.groupby("modality", sort=False)))
    exhibits = [_figure(task, modality, rows) for modality, rows in by_modality.items()]
    exhibits += [
        _on_the_brain(task, modality, rows, outline.atlases[modality])
        for modality, rows in by_modality.items()
        if modality in outline.atlases
    ]
    has_signal = task.of(STORED_METHOD).low[task.main_metric] > task.chance
    return Section(task.name, [_meaning(task)] if has_signal else [NO_SIGNAL, _meaning(task)], exhibits)


def _meaning(task: TaskSummary) -> str:
    if task.kind == TwoClasses.kind:
        sign = f"points to {task.class_names['positive']}"
    elif task.kind == Numeric.kind:
        sign = f"points to a higher {task.outcome[0]}"
    else:
        sign = "points to that class" if task.kind == Classes.kind else "points to an earlier event"
    return (
        f"A feature's weight is how far the {WORDING[task.kind].score} of the final {STORED_METHOD} model moves, on "
        f"average, for one standard deviation (SD) of the rank-normalised feature. Above 0, a higher value {sign}. "
        "Correlated features share their weight, and a weight does not show a cause. Each dot is the final model's "
        "weight, and its line the range over the outer folds. The folds share most of their subjects, so even a chance "
        "finding can look steady."
    )


def _on_the_brain(task: TaskSummary, modality: str, rows: pd.DataFrame, atlas: RegionSource) -> Exhibit:
    headings = ("weight for " + rows["class"]).str.removesuffix(" for ")
    wide = rows.assign(heading=headings).pivot_table("weight", "feature", "heading", sort=False).reset_index()
    name = exhibit_name("weights", task.name, modality) + ".brain"
    return brain_exhibit(name, f"{modality}: the weights on the brain", SEEN_THROUGH, wide, atlas)


def _figure(task: TaskSummary, modality: str, rows: pd.DataFrame) -> Exhibit:
    sizes = rows.weight.abs().groupby(rows.feature).max().sort_values(ascending=False, kind="stable")
    leading, panels = sizes.index[:LEADING_FEATURES].tolist(), rows.column.nunique()
    if len(sizes) > len(leading):
        counted = "leading"
        caption = (
            f"The {len(leading)} largest of {len(sizes):,} weights. On the right is the number of folds in which each "
            f"was among the {len(leading)} largest."
        )
    elif panels == 1:
        counted, caption = "same_sign", "On the right is the number of folds in which the weight had its usual sign."
    else:
        counted, caption = "", ""
    unit = shortened(task.outcome[0], 16) if task.kind == Numeric.kind else WORDING[task.kind].score
    numbers = rows[["feature", "name", "class", "weight", "lowest", "highest", "leading", "same_sign", "folds"]]
    numbers = numbers.sort_values("feature", key=lambda names: -names.map(sizes), kind="stable")
    width = DOUBLE if panels > 1 else width_for(rows.name[rows.feature.isin(leading)])
    height = (height_for(len(leading)) + 0.25) * -(-panels // MOST_PANELS_IN_A_ROW)
    return Exhibit(
        exhibit_name("weights", task.name, modality),
        f"{modality}: the features that matter",
        caption,
        numbers if panels > 1 else numbers.drop(columns="class"),
        partial(_draw, leading, f"weight ({unit} per SD)", counted),
        (width, min(height, TALLEST)),
    )


def _draw(features: list[str], label: str, counted: str, figure: Figure, table: pd.DataFrame) -> None:
    panels = dict(list(table.groupby("class", sort=False))) if "class" in table else {"": table}
    columns = min(len(panels), MOST_PANELS_IN_A_ROW)
    grid = figure.subplots(-(-len(panels) // columns), columns, sharex=True, squeeze=False)
    for number, (axes, (name, rows)) in enumerate(zip(grid.flat, panels.items(), strict=False)):
        rows = rows.set_index("feature").loc[features]
        bounds = rows[["weight", "lowest", "highest"]].set_axis(["mean", "low", "high"], axis=1)
        draw_forest(axes, bounds, [shortened(each, 60 if columns == 1 else 36) for each in rows["name"]], 0)
        axes.tick_params(labelleft=number % columns == 0, labelbottom=True)
        axes.locator_params(axis="x", nbins=4 if columns == 1 else 3)
        axes.set(xlabel=label if columns == 1 else "", title=shortened(name, 20))
        if counted and rows.folds.notna().all() and number == columns - 1:
            for place, (count, folds) in enumerate(zip(rows[counted], rows.folds, strict=True)):
                axes.text(
                    1.03, -place, f"{count:g}/{folds:g}", transform=axes.get_yaxis_transform(), va="center", fontsize=7
                )
            axes.text(1.03, 1.01, FOLD_COUNTS[counted], transform=axes.transAxes, fontsize=7)
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    if columns > 1:
        figure.supxlabel(label, fontsize=8)
