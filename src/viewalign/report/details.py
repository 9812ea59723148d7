"""One method's exhibits for its kind of outcome: its classifications, predicted values, or survival by risk."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, exhibit_name
from viewalign.report.style import BLUE, DOUBLE, GUIDE, SINGLE, shortened, styles
from viewalign.report.wording import mean_count

RISK_STYLES = styles(["low", "high", "middle"])
MOST_CLASSES_IN_A_COLUMN = 7


def detail_exhibits(details: Mapping[str, pd.DataFrame], task: TaskSummary, of: str, prefix: str = "") -> list[Exhibit]:
    """Each title says what they are `of`. Each file's name starts with the `prefix`, which the external cohort has."""
    repeated = len(task.folds) > 1 and not prefix
    counts = "rows" if task.cohort.rows > task.cohort.people else "people"
    counted = f"The number of {counts}" + (", as the mean over the repeats." if repeated else ".")
    first = " The first repeat is shown." if repeated else ""
    exhibits = []
    for kind, table in details.items():
        name = exhibit_name(prefix + kind, task.name)
        if kind == "calls":
            title = f"2 × 2 table of {of}"
            exhibits.append(Exhibit(name, title, counted, table, shown=_two_by_two(table, task.class_names)))
        elif kind == "confusion":
            width = SINGLE if len(task.class_names) <= MOST_CLASSES_IN_A_COLUMN else DOUBLE
            caption = f"{counted} The shade is their share of the true class."
            exhibits.append(
                Exhibit(name, f"Confusion matrix of {of}", caption, table, _draw_confusion, (width, 0.85 * width))
            )
        elif kind == "predicted":
            caption = (
                f"Each point is the mean of {FEWEST_SHOWN} to {2 * FEWEST_SHOWN - 1} similar people, so single errors "
                f"are larger than they look here. The diagonal is a perfect prediction.{first}"
            )
            draw = partial(_draw_predicted, task.outcome[0])
            exhibits.append(Exhibit(name, f"Predictions of {of}", caption, table, draw, (SINGLE, 3.1)))
        elif kind == "survival":
            caption = (
                "By thirds of the predicted risk of people whom the model had not seen, with 95% intervals. A curve "
                f"ends where fewer than {FEWEST_SHOWN} people remain.{first}"
            )
            draw = partial(_draw_survival, task.outcome[0])
            exhibits.append(Exhibit(name, f"Kaplan-Meier curves of {of}", caption, table, draw, (SINGLE, 3.4)))
    return exhibits


def _two_by_two(calls: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    counts = calls.set_index("call").rename(index=lambda call: f"classified as {names[call]}")
    counts.loc["total"] = counts.sum()
    counts["total"] = counts.sum(axis=1)
    return (
        counts.map(mean_count)
        .rename(columns={key: f"truly {name}" for key, name in names.items()})
        .reset_index(names="")
    )


def _draw_confusion(figure: Figure, table: pd.DataFrame) -> None:
    names = table["class"].unique()
    counts = table["count"].to_numpy().reshape(len(names), -1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    axes, labels, places = figure.subplots(), [shortened(name, 16) for name in names], range(len(names))
    axes.pcolormesh(places, places, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, mean_count(count), ha="center", va="center", color=colour, fontsize=7)
    axes.set_xticks(places, labels, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(places, labels)
    axes.invert_yaxis()
    axes.set(xlabel="classified as", ylabel="true class")


def _draw_predicted(target: str, figure: Figure, table: pd.DataFrame) -> None:
    axes, both = figure.subplots(), table[["observed", "predicted"]].to_numpy()
    axes.plot([both.min(), both.max()], [both.min(), both.max()], **GUIDE)
    axes.scatter(table.observed, table.predicted, 2 * table.subjects, BLUE, alpha=0.7, linewidths=0)
    axes.set(xlabel=f"observed {shortened(target)}", ylabel=f"predicted {shortened(target)}")


def _draw_survival(time_name: str, figure: Figure, table: pd.DataFrame) -> None:
    axes, counts = figure.subplots(2, sharex=True, height_ratios=[4.5, 1])
    groups = dict(list(table.groupby("risk", sort=False)))
    for place, (name, curve) in enumerate(groups.items()):
        style = RISK_STYLES[name]
        axes.step(curve.time, curve.event_free, where="post", label=f"{name} risk", **style.line)
        axes.fill_between(curve.time, curve.low, curve.high, step="post", color=style.colour, alpha=0.15, linewidth=0)
        for time, count in curve.loc[curve.tick, ["time", "at_risk"]].itertuples(index=False):
            counts.text(time, -place, str(count), ha="center", va="center", fontsize=7)
    axes.set(xlabel=shortened(time_name), ylabel="share free of the event", ylim=(0, 1.02))
    axes.set_xticks(table.time[table.tick].unique())
    axes.tick_params(labelbottom=True)
    figure.legend(loc="outside upper center", ncols=3)
    counts.set_yticks(-np.arange(len(groups)), list(groups))
    counts.set(ylim=(0.4 - len(groups), 0.6), frame_on=False)
    counts.set_title("number at risk", loc="left", fontsize=7)
    counts.tick_params(length=0, labelbottom=False, pad=6)
