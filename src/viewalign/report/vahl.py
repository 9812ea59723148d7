"""Inside VAHL: its convergence, its learned weights, and how mu and lambda matter."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from viewalign.report.exhibit import Exhibit, shortened
from viewalign.report.results import TaskResults

MOST_NAMED_VIEWS = 7


def vahl_exhibits(task: TaskResults) -> list[Exhibit]:
    """For the first VAHL variant that ran."""
    variants = [name for name in task.methods if "view_weights" in task.runs_of(name).details.iloc[0]]
    if not variants:
        return []
    method, runs = variants[0], task.runs_of(variants[0])
    details = runs.details.tolist()
    history = pd.DataFrame(
        (repeat, fold, number, value)
        for repeat, fold, found in zip(runs.repeat, runs.fold, details, strict=True)
        for number, value in enumerate(found["objective"], 1)
    ).set_axis(["repeat", "fold", "round", "objective"], axis=1)
    converged = sum(found["converged"] for found in details)
    views = pd.DataFrame(found["view_weights"] for found in details).agg(["mean", "std"]).T.reset_index(names="view")
    edges = pd.DataFrame(details[0]["edge_weights"]).rename_axis("percentile of hyperedges").reset_index()
    exhibits = [
        Exhibit(
            task.file("convergence"),
            f"{method}: convergence",
            f"One line an outer fold; {converged} of {len(details)} converged before the limit on rounds.",
            history,
            _draw_history,
        ),
        Exhibit(
            task.file("hyperedge_weights"),
            f"{method}: hyperedge weights",
            "Sorted, as multiples of each view's median, in the first outer fold.",
            edges,
            _draw_edges,
        ),
        Exhibit(
            task.file("view_weights"),
            f"{method}: view weights",
            "Mean and standard deviation over the outer folds. They favour small views, and are not importance.",
            views,
            _draw_views,
            (4.6, 1 + 0.25 * len(views)),
        ),
    ]
    points = pd.DataFrame(point for surface in runs.inner_auc for point in surface)
    if "mu" in points and points.AUC.notna().any():
        surface = points.groupby(["mu", "lam"]).AUC.mean().reset_index()
        caption = "AUC in the inner folds, which chose these settings. It is no estimate of performance."
        exhibits.append(Exhibit(task.file("surface"), f"{method}: mu and lambda", caption, surface, _draw_surface))
    return exhibits


def _draw_history(figure: Figure, history: pd.DataFrame) -> None:
    axes = figure.subplots()
    for _, run in history.groupby(["repeat", "fold"]):
        axes.plot(run["round"], run.objective / run.objective.iloc[0], color="C0", alpha=0.5, linewidth=1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.ticklabel_format(useOffset=False)
    axes.set(xlabel="round", ylabel="objective, over that of round 1")


def _draw_edges(figure: Figure, edges: pd.DataFrame) -> None:
    axes, views = figure.subplots(), edges.columns[1:]
    lines = axes.plot(edges.iloc[:, 0], np.log10(edges[views]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda power, _: f"{10**power:.4g}"))
    axes.set(xlabel=edges.columns[0], ylabel="weight (log scale)")
    if len(views) <= MOST_NAMED_VIEWS:
        axes.legend(lines, [shortened(view) for view in views], fontsize=7)


def _draw_views(figure: Figure, views: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.barh(
        range(len(views)),
        views["mean"],
        xerr=views["std"].fillna(0),
        tick_label=[shortened(view) for view in views.view],
    )
    axes.invert_yaxis()
    axes.set(xlabel="weight")


def _draw_surface(figure: Figure, surface: pd.DataFrame) -> None:
    axes, grid = figure.subplots(), surface.pivot(index="mu", columns="lam", values="AUC")
    figure.colorbar(axes.pcolormesh(grid.to_numpy(), edgecolors="face"), label="inner AUC")
    axes.set_xticks(np.arange(grid.shape[1]) + 0.5, [f"{value:g}" for value in grid.columns], fontsize=7)
    axes.set_yticks(np.arange(grid.shape[0]) + 0.5, [f"{value:g}" for value in grid.index], fontsize=7)
    axes.set(xlabel="lambda", ylabel="mu")
