"""One method's figures for its kind of outcome: a confusion matrix, predicted values, or survival by risk."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.report.exhibit import Exhibit, exhibit_name, shortened

COLOURS = {"low": "C0", "middle": "C4", "high": "C1"}


def detail_exhibits(details: Mapping[str, pd.DataFrame], task: str, subject: str, prefix: str = "") -> list[Exhibit]:
    """For a `task`. Each title starts with the `subject`, and each file's name with the `prefix`."""
    exhibits = []
    for name, table in details.items():
        title, caption, draw = FIGURES[name]
        side = max(3.6, 1.4 + 0.36 * len(table) ** 0.5) if name == "confusion" else 3.9
        exhibits.append(
            Exhibit(exhibit_name(prefix + name, task), f"{subject}: {title}", caption, table, draw, (side + 1, side))
        )
    return exhibits


def _draw_confusion(figure: Figure, table: pd.DataFrame) -> None:
    names = table["class"].unique()
    counts = table["count"].to_numpy().reshape(len(names), -1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    axes, labels = figure.subplots(), [shortened(name, 16) for name in names]
    axes.imshow(shares, "Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, f"{round(count, 1):g}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(names)), labels, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), labels)
    axes.set(xlabel="called", ylabel="true class")


def _draw_predicted(figure: Figure, table: pd.DataFrame) -> None:
    axes, both = figure.subplots(), table[["observed", "predicted"]].to_numpy()
    axes.plot([both.min(), both.max()], [both.min(), both.max()], ":", color="grey")
    axes.scatter(table.observed, table.predicted, 3 * table.subjects, alpha=0.7, linewidths=0)
    axes.set(xlabel="observed", ylabel="predicted", aspect="equal")


def _draw_survival(figure: Figure, table: pd.DataFrame) -> None:
    axes, counts = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    groups = dict(list(table.groupby("risk", sort=False)))
    for place, (name, curve) in enumerate(groups.items()):
        axes.step(curve.time, curve.event_free, COLOURS[name], where="post", label=f"{name} risk")
        axes.fill_between(curve.time, curve.low, curve.high, step="post", color=COLOURS[name], alpha=0.15, linewidth=0)
        for time, count in curve.loc[curve.tick, ["time", "at_risk"]].itertuples(index=False):
            counts.text(time, -place, str(count), ha="center", va="center", color=COLOURS[name])
    axes.set(ylabel="share free of the event", ylim=(0, 1.02), xticks=table.time[table.tick].unique())
    axes.tick_params(labelbottom=True)
    axes.set_xlabel("time")
    axes.legend(loc="best")
    counts.set_yticks(-np.arange(len(groups)), list(groups))
    counts.set(ylim=(0.4 - len(groups), 0.6), frame_on=False)
    counts.set_title("number at risk", loc="left", fontsize=9)
    counts.tick_params(length=0, labelbottom=False)


FIGURES = {
    "confusion": (
        "confusion matrix",
        "The number of rows of each class that got each call, as the mean over any repeats. The shade is their share "
        "of the class.",
        _draw_confusion,
    ),
    "predicted": (
        "predicted against observed",
        f"Each point is the mean of {FEWEST_SHOWN} to {2 * FEWEST_SHOWN - 1} similar people, so single errors are "
        "larger than they look here. Of several repeats, the first is shown.",
        _draw_predicted,
    ),
    "survival": (
        "Kaplan-Meier curves by risk",
        "By thirds of the scores of subjects whom the model had not seen, with 95% intervals. A curve ends where fewer "
        f"than {FEWEST_SHOWN} people remain. Of several repeats, the first is shown.",
        _draw_survival,
    ),
}
