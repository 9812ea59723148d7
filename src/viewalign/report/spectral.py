"""The report's section on R-GEP."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from viewalign.report.brain import SEEN_THROUGH, brain_exhibit
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.kinds import metric_name
from viewalign.report.outline import Outline
from viewalign.report.style import BLUE, GUIDE, PALE, SINGLE, height_for, nth_style, shortened
from viewalign.report.wording import mean_and_sd
from viewalign.spectral.results import SpectralSummary, SpectralTask

EXPLORATORY = "Exploratory: the best cell is optimistic, so quote the table of results instead."
MOST_BARS = 10
CELL_METRICS = {"classification": "accuracy", "regression": "correlation"}


def spectral_section(
    summary: SpectralSummary, outline: Outline, class_names: Mapping[str, Mapping[str, str]]
) -> Section:
    """The results, with the rest folded away. `class_names` has those of each task."""
    settings = outline.settings["spectral"]
    secondary = settings["secondary"] if isinstance(settings["secondary"], str) else "the connectomes"
    third = f"; R-GEP also adds {settings['supplementary']}" if settings["supplementary"] else ""
    paragraphs = [
        "Subjects are embedded in a few dimensions, without their outcomes and all together, so these methods are "
        f"transductive. Baseline and PCA use {settings['primary']} alone; PCA-avg and GEP add {secondary}{third}."
    ]
    if summary.unfinished:
        paragraphs.append(
            f"{summary.unfinished} R-GEP embeddings stopped at the iteration limit, short of convergence."
        )
    caption = (
        "A diagnosis has accuracies and an AUC, and a measurement a correlation. "
        "Accuracies are of all held-out predictions pooled, and the others are means over the outer folds. In brackets "
        "is the standard deviation over the folds. Each training set chooses its own dimension p, rank r and penalties."
    )
    shown = mean_and_sd(summary.headline, ["target", "method"]).rename(columns=metric_name)
    headline = Exhibit(
        "spectral.headline", "Spectral embeddings", caption, summary.headline, shown=shown, text_columns=2
    )
    exhibits = []
    for table, cells in summary.cells.items():
        for target, rows in cells.drop(columns="metric").groupby("target", sort=False):
            name, title = exhibit_name(f"spectral.{table}", target), f"{target}: {CELL_METRICS[table]} by p and r"
            exhibits.append(Exhibit(name, title, EXPLORATORY, rows, shown=_by_p(rows)))
    for name, task in summary.tasks.items():
        exhibits += _task_exhibits(name, task, outline, class_names.get(name, {}))
    inside = Section("Inside R-GEP: its grid, weights and embeddings", exhibits=exhibits, folded=True)
    return Section("Spectral analysis (R-GEP)", paragraphs, [headline], parts=[inside])


def _by_p(cells: pd.DataFrame) -> pd.DataFrame:
    names = [method if pd.isna(r) else f"{method} r={r:g}" for method, r in zip(cells.method, cells.r, strict=True)]
    table = (
        cells.assign(name=names).dropna(subset="p").astype({"p": int}).pivot(index="p", columns="name", values="mean")
    )
    table["Baseline"] = cells["mean"][cells.method == "Baseline"].item()
    return table[list(dict.fromkeys(names))].reset_index()


def _task_exhibits(name: str, task: SpectralTask, outline: Outline, names: Mapping[str, str]) -> list[Exhibit]:
    chosen = f"{task.embedding}, the embedding chosen most often."
    weights, files = task.weights[task.shareable], exhibit_name("spectral.weights", name)
    caption = "The primary input's largest weights, fitted on all subjects. Above 0 points to the positive class."
    size = (SINGLE, height_for(min(len(weights), MOST_BARS)) + 0.5)
    exhibits = [Exhibit(files, f"{name}: feature sensitivity", caption, weights, partial(_draw_bars, outline), size)]
    if atlas := outline.atlases.get(outline.settings["spectral"]["primary"]):
        exhibits.append(
            brain_exhibit(f"{files}.brain", f"{name}: sensitivity on the brain", SEEN_THROUGH, weights, atlas)
        )
    caption = f"The first two columns of {chosen} Each point is the mean of five to nine neighbouring subjects."
    exhibits.append(
        Exhibit(
            exhibit_name("spectral.embedding", name),
            f"{name}: embedding",
            caption,
            task.points,
            partial(_draw_points, names),
        )
    )
    if task.history:
        history = pd.DataFrame({"objective": task.history}).reset_index(names="step")
        caption = f"The solver's course for {chosen}"
        exhibits.append(
            Exhibit(exhibit_name("spectral.convergence", name), f"{name}: convergence", caption, history, _draw_history)
        )
    return exhibits


def _draw_bars(outline: Outline, figure: Figure, weights: pd.DataFrame) -> None:
    largest = weights.loc[weights.iloc[:, 1:].abs().max(axis=1).nlargest(MOST_BARS).index[::-1]]
    axes, sets, places = figure.subplots(), weights.columns[1:], np.arange(len(largest))
    for number, column in enumerate(sets):
        offset = ((len(sets) - 1) / 2 - number) * 0.8 / len(sets)
        colour = PALE if number < len(sets) - 1 else BLUE
        axes.barh(places + offset, largest[column], 0.8 / len(sets), color=colour, label=shortened(column))
    axes.set_yticks(places, [shortened(outline.shown(name), 26) for name in largest.feature])
    axes.axvline(0, **GUIDE)
    axes.locator_params(axis="x", nbins=4)
    axes.set_xlabel("weight per SD of the feature")
    figure.legend(loc="outside lower center", ncols=2)


def _draw_points(names: Mapping[str, str], figure: Figure, points: pd.DataFrame) -> None:
    axes = figure.subplots()
    for number, (name, rows) in enumerate(points.groupby("class")):
        style, label = nth_style(number), shortened(names.get(name, name), 20)
        axes.scatter(
            rows["first"], rows["second"], 3 * rows.subjects, style.colour, marker=style.marker, alpha=0.7, label=label
        )
    axes.set(xlabel="column 1", ylabel="column 2")
    axes.locator_params(nbins=5)
    figure.legend(loc="outside lower center", ncols=2)


def _draw_history(figure: Figure, history: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot(history.step, history.objective, color=BLUE)
    axes.set(xlabel="block steps, then multiplier rounds", ylabel="objective")
