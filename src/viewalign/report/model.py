"""The default model: its calibration, what each modality adds, what it looks at, and a second cohort's verdict."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.files import file_name
from viewalign.evaluation.external import bootstrap_intervals
from viewalign.evaluation.metrics import auc
from viewalign.evaluation.statistics import corrected_test, folds_per_repeat
from viewalign.report.exhibit import Exhibit, Section, with_interval
from viewalign.report.results import TaskResults
from viewalign.report.weights import weight_exhibits

MODEL = "vahl_plus"
SUBJECTS_PER_BIN, MOST_BINS = 20, 10


def model_sections(task: TaskResults, weights: pd.DataFrame, external: pd.DataFrame) -> list[Section]:
    if MODEL not in task.methods:
        return []
    runs = task.runs_of(MODEL)
    y, probability = (
        np.concatenate(runs.y_true.tolist()),
        np.concatenate([found["probability"] for found in runs.details]),
    )
    exhibits = [
        reliability(
            task.file("calibration"), "Calibration on held-out subjects", y, probability, runs.repeat.nunique()
        ),
        *_modality_value(task),
    ]
    caption = (
        "Slopes in this modality's own linear model, whether or not it is a good one; above 0 points to the positive "
        "class."
    )
    for modality, rows in weights[weights.task == task.name].groupby("modality", sort=False):
        name = f"{task.file('weights')}.{file_name(modality)}"
        exhibits += weight_exhibits(
            name, f"{modality}: what matters", caption, rows[["feature", "weight"]], task.outline.atlases.get(modality)
        )
    sections = [Section(f"The {MODEL} model: {task.name}", exhibits=exhibits)]
    if len(scored := external[external.task == task.name] if len(external) else external):
        sections.append(_external(task, scored))
    return sections


def reliability(name: str, title: str, y: np.ndarray, probability: np.ndarray, repeats: int = 1) -> Exhibit:
    n_bins = int(np.clip(len(y) // repeats // SUBJECTS_PER_BIN, 1, MOST_BINS))
    bins = np.array_split(np.argsort(probability, kind="stable"), n_bins)
    table = pd.DataFrame(
        {"subjects": len(rows) / repeats, "predicted": probability[rows].mean(), "observed": y[rows].mean()}
        for rows in bins
    )
    brier = np.mean((probability - y) ** 2)
    caption = (
        f"Brier score {brier:.3f}; always giving the prevalence would score {y.var():.3f}. Each point is an equal "
        "share of the subjects."
    )
    return Exhibit(name, title, caption, table.assign(Brier=brier), _draw_reliability)


def _draw_reliability(figure: Figure, table: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.plot(table.predicted, table.observed, "o-")
    axes.set(xlabel="predicted probability", ylabel="share who are positive", aspect="equal")


def _modality_value(task: TaskResults) -> list[Exhibit]:
    runs, rows = task.runs_of(MODEL), []
    for modality in runs.details.iloc[0]["without"]:
        pairs, count = [], 0
        for run in runs.itertuples():
            without = np.array(run.details["without"][modality])
            has = ~np.isnan(without)
            count += has.sum()
            pairs.append(auc(np.array(run.y_true)[has], np.array([np.array(run.score)[has], without[has]])))
        aucs = pd.DataFrame(pairs, columns=["AUC with", "AUC without"]).dropna()
        if len(aucs):
            test = corrected_test((aucs["AUC with"] - aucs["AUC without"]).to_numpy(), folds_per_repeat(runs))
            rows.append({"modality": modality, "subjects": count // runs.repeat.nunique(), **aucs.mean(), **test})
    if not rows:
        return []
    table = pd.DataFrame(rows)
    caption = (
        "Held-out subjects who have the modality and another, scored with it and with it withheld. An interval above 0 "
        "means that it was worth taking, given the rest."
    )
    gains = np.where((table.low == 0) & (table.high == 0), "no effect on the ranking", with_interval(table))
    shown = table.iloc[:, :4].assign(**{"gain (95% interval)": gains})
    return [Exhibit(task.file("modality_value"), "What each modality adds", caption, table, shown=shown)]


def _external(task: TaskResults, everyone: pd.DataFrame) -> Section:
    scored = everyone.dropna(subset="score")
    y, probability = scored.y_true.to_numpy(), scored.probability.to_numpy()
    text = [f"The frozen model scored {y.sum()} positive and {len(y) - y.sum()} negative subjects of a second cohort."]
    if len(scored) < len(everyone):
        text.append(f"{len(everyone) - len(scored)} more have no modality that it can use.")
    if far := scored.out_of_range.sum():
        text.append(f"{far} of them lie far outside the training data: check the cohort's units.")
    if len(set(y)) < 2:
        return Section(f"External validation: {task.name}", text)
    table = bootstrap_intervals(y, scored.score.to_numpy(), probability)
    shown = table[["metric"]].assign(**{"value (95% interval)": with_interval(table)})
    caption = "Intervals resample the external subjects within each class."
    exhibits = [
        Exhibit(task.file("external_metrics"), "Metrics", caption, table, shown=shown),
        reliability(task.file("external_calibration"), "Calibration in the second cohort", y, probability),
    ]
    return Section(f"External validation: {task.name}", text, exhibits)
