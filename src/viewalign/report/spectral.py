"""The report's section on R-GEP."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.files import file_name
from viewalign.imaging.recipe import AtlasSource
from viewalign.report.exhibit import Exhibit, Section, mean_and_sd
from viewalign.report.weights import weight_exhibits

EXPLORATORY = "Exploratory: the best cell is optimistic, so quote the table of results instead."


def spectral_section(digest: dict[str, Any], atlas: AtlasSource | None) -> Section:
    paragraphs = [
        "Subjects are embedded without labels, all together, so these methods are transductive. Baseline and PCA use "
        "the primary view; PCA-avg and GEP add the secondary view; R-GEP adds the supplementary one."
    ]
    if digest["unfinished"]:
        paragraphs.append(
            f"{digest['unfinished']} R-GEP embeddings stopped at the iteration limit, short of convergence."
        )
    headline = pd.DataFrame(digest["tables"]["headline"])
    caption = (
        "Mean ± standard deviation over the outer folds, with p, r, lambda and the ridge chosen in each training set."
    )
    exhibits = [
        Exhibit("spectral.headline", "Results", caption, headline, shown=mean_and_sd(headline, ["target", "method"]))
    ]
    for name, title in (("classification", "accuracy"), ("regression", "correlation")):
        cells = pd.DataFrame(digest["tables"].get(name, []), columns=["target", "method", "p", "r", "mean", "sd"])
        for target, rows in cells.groupby("target", sort=False):
            exhibits.append(
                Exhibit(
                    f"spectral.{name}.{file_name(target)}",
                    f"{target}: {title} by p and r",
                    EXPLORATORY,
                    rows,
                    shown=_by_p(rows),
                )
            )
    for task, found in digest["tasks"].items():
        exhibits += _task_exhibits(task, found, atlas)
    return Section("Spectral analysis (R-GEP)", paragraphs, exhibits)


def _by_p(cells: pd.DataFrame) -> pd.DataFrame:
    names = [method if pd.isna(r) else f"{method} r={r:g}" for method, r in zip(cells.method, cells.r, strict=True)]
    table = (
        cells.assign(name=names).dropna(subset="p").astype({"p": int}).pivot(index="p", columns="name", values="mean")
    )
    table["Baseline"] = cells["mean"][cells.method == "Baseline"].item()
    return table[list(dict.fromkeys(names))].reset_index()


def _task_exhibits(task: str, found: dict[str, Any], atlas: AtlasSource | None) -> list[Exhibit]:
    name, chosen = file_name(task), f"{found['embedding']}, the embedding chosen most often."
    caption = (
        "Weights per standard deviation of the primary view's features, fitted on all subjects; above 0 points to "
        "the positive class."
    )
    exhibits = weight_exhibits(
        f"spectral.weights.{name}", f"{task}: feature sensitivity", caption, pd.DataFrame(found["weights"]), atlas
    )
    exhibits.append(
        Exhibit(
            f"spectral.embedding.{name}",
            f"{task}: embedding",
            f"The first two columns of {chosen}",
            pd.DataFrame(found["points"]),
            _draw_points,
        )
    )
    if found["history"]:
        history = pd.DataFrame({"objective": found["history"]}).reset_index(names="step")
        exhibits.append(
            Exhibit(
                f"spectral.convergence.{name}",
                f"{task}: convergence",
                f"The solver's course for {chosen}",
                history,
                _draw_history,
            )
        )
    return exhibits


def _draw_points(figure: Figure, points: pd.DataFrame) -> None:
    axes = figure.subplots()
    for value, label, marker in ((0, "negative", "o"), (1, "positive", "^")):
        axes.scatter(
            "first", "second", s=14, marker=marker, alpha=0.7, label=label, data=points[points.positive == value]
        )
    axes.set(xlabel="column 1", ylabel="column 2")
    axes.legend()


def _draw_history(figure: Figure, history: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot(history.step, history.objective)
    axes.set(xlabel="block steps, then multiplier rounds", ylabel="objective")
