"""How well each method did on held-out subjects."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from viewalign.core.files import file_name
from viewalign.evaluation.metrics import METRICS, summarise
from viewalign.evaluation.statistics import intervals, shared, within_subgroup
from viewalign.report.exhibit import Exhibit, mean_and_sd, with_interval
from viewalign.report.outline import FEWEST_SHOWN
from viewalign.report.results import TaskResults

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)
MOST_CURVES = 6


def ranking(task: TaskResults) -> Exhibit:
    """Methods on complete cases are left out: their subjects differ."""
    everyone = [name for name in task.methods if not task.outline.methods[name].complete_cases_only] or task.methods
    caption = (
        "AUC with its 95% interval. The best of many is partly lucky, so this ranking does not replace the primary "
        "method."
    )
    return auc_chart(
        task,
        "ranking",
        f"{task.name}: ranking (exploratory)",
        caption,
        task.intervals[task.intervals.method.isin(everyone)],
    )


def auc_chart(task: TaskResults, name: str, title: str, caption: str, found: pd.DataFrame) -> Exhibit:
    aucs = found[found.metric == "AUC"].sort_values("mean", ascending=False, kind="stable")
    return Exhibit(
        task.file(name),
        title,
        caption,
        aucs,
        partial(_draw_intervals, task.outline.primary),
        (4.6, 0.9 + 0.22 * len(aucs)),
    )


def _draw_intervals(primary: str, figure: Figure, aucs: pd.DataFrame) -> None:
    axes, places = figure.subplots(), -np.arange(len(aucs))
    colours = np.where(aucs.method == primary, "C1", "C0").tolist()
    axes.hlines(places, aucs.low, aucs.high, colours)
    axes.scatter(aucs["mean"], places, 18, colours)
    axes.axvline(0.5, color="grey", linestyle=":")
    axes.set_yticks(places, aucs.method)
    axes.set(xlabel="AUC", ylim=(-len(aucs) + 0.4, 0.6))


def metric_tables(task: TaskResults) -> list[Exhibit]:
    summary, found = summarise(task.by_fold), task.intervals
    subjects = task.predictions.groupby("method").subject_id.nunique()
    spread = mean_and_sd(summary, ["method"])
    spread.insert(1, "subjects", spread.method.map(subjects))
    ranges = found.assign(cell=with_interval(found)).pivot(index="method", columns="metric", values="cell")
    caption = "Mean ± standard deviation over the outer folds. A fold in which a metric is undefined is left out of it."
    return [
        Exhibit(task.file("metrics"), "Metrics", caption, summary, shown=spread),
        Exhibit(
            task.file("intervals"),
            "Metrics with 95% intervals",
            "",
            found,
            shown=ranges.loc[task.methods, list(METRICS)].reset_index(),
            folded=True,
        ),
    ]


def comparison_table(task: TaskResults) -> list[Exhibit]:
    table = task.comparisons.reset_index()
    shown = table[["method", "subjects"]].assign(
        **{"AUC difference": with_interval(table.rename(columns={"AUC difference": "mean"}))}
    )
    for column in table.columns[5:]:
        shown[column] = ["n/a" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}" for p in table[column]]
    caption = (
        "On the subjects that both cover; above 0 favours the primary method. p is the corrected resampled t-test of "
        "the AUC. McNemar's test is of the calls, within each repeat, and its median p is given. Holm's adjustment is "
        "over the rows."
    )
    title = f"{task.outline.primary} less each other method"
    return [Exhibit(task.file("comparisons"), title, caption, table, shown=shown)] * bool(len(table))


def roc_curves(task: TaskResults) -> Exhibit:
    curves = {"false positive rate": FALSE_POSITIVE_RATES}
    for method, rows in task.predictions.groupby("method", sort=False):
        folds = [_roc(fold) for _, fold in rows.groupby(["repeat", "fold"]) if fold.y_true.nunique() == 2]
        curves[method] = np.mean(folds, axis=0) if folds else np.full_like(FALSE_POSITIVE_RATES, np.nan)
    best = [name for name in ranking(task).numbers.method if name != task.outline.primary]
    named = [task.outline.primary, *best[: MOST_CURVES - 1]]
    caption = "Averaged over the outer folds." + " The primary method and the best others are named." * (
        len(task.methods) > len(named)
    )
    return Exhibit(task.file("roc"), "ROC curves", caption, pd.DataFrame(curves), partial(_draw_roc, named))


def _roc(fold: pd.DataFrame) -> np.ndarray:
    false_positives, true_positives, _ = roc_curve(fold.y_true, fold.score)
    return np.interp(FALSE_POSITIVE_RATES, false_positives, true_positives)


def _draw_roc(named: Sequence[str], figure: Figure, curves: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    for method in [*named, *curves.columns[1:].difference(named)]:
        style = (
            {"label": method, "linewidth": 2.2 if method == named[0] else 1.2}
            if method in named
            else {"color": "0.85", "zorder": 1, "linewidth": 0.8}
        )
        axes.plot([0, *curves.iloc[:, 0]], [0, *curves[method]], **style)
    axes.set(xlabel="1 - specificity", ylabel="sensitivity", aspect="equal")
    axes.legend(loc="lower right")


def breakdowns(task: TaskResults) -> list[Exhibit]:
    """The primary method's figures are shown; the TSV has every method's."""
    plan, exhibits = task.outline.tasks[task.name], []
    caption = f"Groups of fewer than {FEWEST_SHOWN} are left out. The AUC compares subjects of one group and one fold."
    for name, levels in plan.breakdowns.items():
        scored = task.predictions.assign(
            level=task.predictions.subject_id.map(dict(zip(plan.subjects, levels, strict=True)))
        )
        rows = [
            {"method": method, "group": level, "subjects": len(y), "positive": y.sum()} | within_subgroup(part)
            for (method, level), part in scored.groupby(["method", "level"])
            if len(y := part.drop_duplicates("subject_id").y_true) >= FEWEST_SHOWN
        ]
        if rows:
            table = pd.DataFrame(rows)
            shown = table[table.method == task.outline.primary].drop(columns="method")
            exhibits.append(
                Exhibit(
                    task.file(f"by_{file_name(name.replace(' ', '_'))}"),
                    f"{task.outline.primary} by {name}",
                    caption,
                    table,
                    shown=shown,
                )
            )
    return exhibits


def complete_cases(task: TaskResults) -> list[Exhibit]:
    limited = [name for name in task.methods if task.outline.methods[name].complete_cases_only]
    counterparts = [
        name
        for name in dict.fromkeys([task.outline.primary, "vahl", "zero"])
        if name in task.methods and name not in limited
    ]
    if not limited or not counterparts:
        return []
    caption = (
        f"All are scored on the subjects who have every modality. Trained on those alone: {', '.join(limited)}. "
        f"Trained on everyone: {', '.join(counterparts)}."
    )
    found = intervals(shared(task.predictions, limited + counterparts))
    return [auc_chart(task, "complete_cases", "Complete against incomplete data", caption, found)]


def ablations(task: TaskResults) -> list[Exhibit]:
    variants = [name for name in ("vahl", "vahl_euclidean", "vahl_unaligned") if name in task.methods]
    caption = (
        "vahl_euclidean has nearest-neighbour hyperedges, and vahl_unaligned no alignment term. AUC with its 95% "
        "interval."
    )
    found = task.intervals[task.intervals.method.isin(variants)]
    return [auc_chart(task, "ablations", "What VAHL's parts earn", caption, found)] if len(variants) > 1 else []


def run_times(task: TaskResults) -> Exhibit:
    seconds = task.runs.groupby("method").seconds.mean().sort_values().reset_index()
    caption = "CPU seconds an outer fold, with the search of the method's grid. Cached hypergraphs are not counted."
    return Exhibit(task.file("run_times"), "Run times", caption, seconds, _draw_times, (4.6, 0.9 + 0.2 * len(seconds)))


def _draw_times(figure: Figure, seconds: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.bar_label(axes.barh(seconds.method, seconds.seconds), fmt=lambda value: f"{value:.2f}", padding=2)
    axes.margins(x=0.15, y=0.02)
    axes.set(xlabel="seconds")
