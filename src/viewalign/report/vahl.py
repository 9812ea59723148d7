"""Inside VAHL: its convergence, its learned weights, and how mu and lambda matter."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, exhibit_name
from viewalign.report.style import BLUE, SINGLE, height_for, nth_style, shortened

MOST_NAMED_VIEWS = 7
WEIGHT_TICKS = (0, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def vahl_exhibits(task: TaskSummary) -> list[Exhibit]:
    """For the first VAHL variant that ran, if any did."""
    solver = task.solver
    if solver is None:
        return []
    exhibits = [
        Exhibit(
            exhibit_name("convergence", task.name),
            f"{solver.method}: convergence",
            f"One line an outer fold; {solver.converged} of {solver.fits} converged before the limit on rounds.",
            solver.history,
            _draw_history,
        ),
        Exhibit(
            exhibit_name("hyperedge_weights", task.name),
            f"{solver.method}: hyperedge weights",
            "Sorted, as multiples of each view's mean, in the first outer fold. A hyperedge at 0 plays no part.",
            solver.edge_weights,
            _draw_edges,
        ),
        Exhibit(
            exhibit_name("view_weights", task.name),
            f"{solver.method}: view weights",
            "Mean and standard deviation over the outer folds. They favour small views, and are not importance.",
            solver.view_weights,
            _draw_views,
            (SINGLE, height_for(len(solver.view_weights))),
        ),
    ]
    if len(solver.surface):
        name, title = exhibit_name("surface", task.name), f"{solver.method}: mu and lambda"
        caption = (
            f"{task.main_metric} in the inner folds, which chose these settings. It is no estimate of performance."
        )
        exhibits.append(Exhibit(name, title, caption, solver.surface, _draw_surface))
    return exhibits


def _draw_history(figure: Figure, history: pd.DataFrame) -> None:
    axes = figure.subplots()
    for _, run in history.groupby(["repeat", "fold"]):
        axes.plot(run["round"], run.objective / run.objective.iloc[0], color=BLUE, alpha=0.5, linewidth=1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.ticklabel_format(useOffset=False)
    axes.set(xlabel="round", ylabel="objective, over that of round 1")


def _draw_edges(figure: Figure, edges: pd.DataFrame) -> None:
    axes, views = figure.subplots(), edges.columns[1:]
    lines = [axes.plot(edges.iloc[:, 0], edges[view], **nth_style(number).line)[0] for number, view in enumerate(views)]
    # Many weights are 0, and the largest can be a hundred times the mean.
    axes.set_yscale("symlog", linthresh=1, linscale=0.7)
    axes.set_yticks(WEIGHT_TICKS, [f"{tick:g}" for tick in WEIGHT_TICKS])
    axes.set_ylim(0, max(2, 1.2 * edges[views].max(axis=None)))
    axes.set(xlabel=edges.columns[0], ylabel="weight (log scale above 1)")
    if len(views) <= MOST_NAMED_VIEWS:
        figure.legend(lines, [shortened(view, 24) for view in views], loc="outside lower center", ncols=2)


def _draw_views(figure: Figure, views: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.barh(
        range(len(views)),
        views["mean"],
        color=BLUE,
        xerr=views["std"].fillna(0),
        tick_label=[shortened(view) for view in views.view],
    )
    axes.invert_yaxis()
    axes.set(xlabel="weight")


def _draw_surface(figure: Figure, surface: pd.DataFrame) -> None:
    axes, metric = figure.subplots(), surface.columns[-1]
    grid = surface.pivot(index="mu", columns="lam", values=metric)
    figure.colorbar(axes.pcolormesh(grid.to_numpy(), edgecolors="face"), label=f"inner {metric}")
    axes.set_xticks(np.arange(grid.shape[1]) + 0.5, [f"{value:g}" for value in grid.columns], rotation=45)
    axes.set_yticks(np.arange(grid.shape[0]) + 0.5, [f"{value:g}" for value in grid.index])
    axes.set(xlabel="lambda", ylabel="mu")
