"""A methods text, written from what ran."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.core.target import CATEGORICAL, Classes, Numeric, TwoClasses
from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, Section
from viewalign.report.findings import Findings
from viewalign.report.image_methods import image_methods
from viewalign.report.kinds import WORDING
from viewalign.report.model_methods import missing_data, models, outputs, scaling
from viewalign.report.outline import Outline
from viewalign.report.references import cited_in
from viewalign.report.wording import counted, listed

MOST_VALUES_LISTED = 10
SPECTRAL = (
    "Subjects were also embedded, without their outcomes, by the regularised generalised eigenvalue problem (R-GEP; "
    "Hwang et al. 2015) and its simpler forms. A ridge regression on each embedding was cross-validated in the same "
    "way."
)


def methods_section(findings: Findings) -> Section:
    """The text under a paper's usual headings, the table of methods, and the references."""
    outline, tasks = findings.outline, findings.tasks
    texts = {
        "Outcomes": [_outcome(task) for task in tasks],
        "Predictors": _predictors(outline),
        "Missing data": [missing_data(outline, tasks)],
        "Preprocessing": _adjustments(outline, tasks) + scaling(outline),
        "Models": models(outline) + ([SPECTRAL] if findings.spectral else []),
        "Calibration and thresholds": outputs(outline, tasks),
        "Validation": _validation(outline, tasks, has_final_model=bool(findings.weights)),
        "Statistics": _statistics(tasks, has_weights=bool(findings.weights)),
        "Software": [_software(outline)],
    }
    paragraphs = {title: " ".join(sentences) for title, sentences in texts.items() if sentences}
    exhibits = {"Models": [_method_table(outline)]}
    parts = [Section(title, [text], exhibits.get(title, [])) for title, text in paragraphs.items()]
    return Section("Methods", parts=[*parts, Section("References", points=cited_in(paragraphs.values()))])


def _method_table(outline: Outline) -> Exhibit:
    grids = outline.settings["grids"]
    table = pd.DataFrame(
        {
            "method": name,
            "what it is": method.description,
            "hyperparameters searched": "; ".join(f"{key}: {_values(each)}" for key, each in grids[name].items())
            or "none",
        }
        for name, method in outline.methods.items()
    )
    return Exhibit("methods", "Methods that ran", "", table, text_columns=3)


def _outcome(task: TaskSummary) -> str:
    names = list(task.class_names.values())
    if task.kind == TwoClasses.kind:
        return (
            f"In the task {task.name}, the cases were those labelled {names[0]} and the controls those labelled "
            f"{names[1]}."
        )
    if task.kind == Classes.kind:
        return f"In the task {task.name}, the classes were {listed(names)}."
    if task.kind == Numeric.kind:
        return f"In the task {task.name}, the outcome was the measurement {task.outcome[0]}."
    time, event = task.outcome
    horizons = listed([f"{horizon:g}" for horizon in task.horizons])
    return (
        f"In the task {task.name}, the outcome was the time ({time}) to the event ({event}), with risks given at "
        f"{horizons}."
    )


def _predictors(outline: Outline) -> list[str]:
    sizes = [f"{row.modality} ({counted(row.features, 'feature')})" for row in outline.modalities.itertuples()]
    sources = outline.settings["modalities"]
    return [
        f"The predictors were {listed(sizes)}. viewalign selected none of them outside the training folds.",
        *(_table(name, source) for name, source in sources.items() if source.get("ratios") or source.get("divide_by")),
        *(image_methods(name, recipe, outline.settings) for name, recipe in outline.recipes.items()),
    ]


def _software(outline: Outline) -> str:
    cited = {"scikit-learn": " (Pedregosa et al. 2011)"}
    others = [
        f"{name} {version}{cited.get(name, '')}" for name, version in outline.versions.items() if name != "viewalign"
    ]
    return (
        f"The analysis used viewalign {outline.versions['viewalign']}, with {listed(others)}. The reporting checklist "
        "is that of TRIPOD+AI (Collins et al. 2024)."
    )


def _adjustments(outline: Outline, tasks: Sequence[TaskSummary]) -> list[str]:
    settings, sentences = outline.settings, []
    basis = (
        f"training subjects labelled {listed(settings['adjust_on'])}" if settings["adjust_on"] else "training subjects"
    )
    unwanted = list(settings["regress_out"])
    if settings["harmonize"]:
        site, keep = settings["harmonize"]["site"], settings["harmonize"]["keep"]
        kept = f", keeping the effects of {listed(keep)}" if keep else ""
        sentences.append(
            f"Features were harmonised across {site} by ComBat (Johnson et al. 2007), fitted on {basis}{kept}."
        )
        unwanted.append(site)
    if settings["regress_out"]:
        transductive = any(method.transductive for method in outline.methods.values())
        if transductive and not settings["harmonize"] and not settings["adjust_on"]:
            basis += " (for transductive methods, on everyone and without labels)"
        sentences.append(
            f"The linear effects of {listed(settings['regress_out'])} were regressed out of every feature, as fitted "
            f"on {basis}."
        )
    if unwanted:
        sentences.append(
            f"To keep {listed(list(dict.fromkeys(unwanted)))} out of the result, "
            + " ".join(_how_confounders_were_kept_out(outline, tasks))
        )
    return sentences


def _how_confounders_were_kept_out(outline: Outline, tasks: Sequence[TaskSummary]) -> list[str]:
    of_classes = dict.fromkeys(name for task in tasks if task.kind in CATEGORICAL for name in task.methods)
    others = [name for name in of_classes if name != STORED_METHOD and not outline.methods[name].is_control]
    sentences = ["the methods learnt only the part of the outcome that those variables did not explain."]
    if others:
        sentences.append(
            f"For classes, this was done for {listed(others)} by averaging over training subsets in which the classes "
            "were balanced on them."
        )
    return sentences + ["The control models were not adjusted."] * any(
        each.is_control for each in outline.methods.values()
    )


def _table(name: str, source: dict[str, Any]) -> str:
    ratios = [f"{top}/{bottom}" for top, bottom in source["ratios"]]
    divided = f", divided by {source['divide_by']}" if source["divide_by"] else ""
    return f"{name} features came from a table{divided}" + (f", with the ratios {listed(ratios)}." if ratios else ".")


def _validation(outline: Outline, tasks: Sequence[TaskSummary], has_final_model: bool) -> list[str]:
    evaluation = outline.settings["evaluation"]
    n_folds = listed([str(count) for count in sorted({count for task in tasks for count in task.folds})])
    repeats = max(len(task.folds) for task in tasks)
    if evaluation["splits"]:
        design = f"{n_folds}-fold cross-validation on the folds in {evaluation['splits']}"
    elif evaluation["leave_one_group_out"]:
        design = f"leaving out each {evaluation['group']} in turn"
    else:
        design = f"stratified {n_folds}-fold cross-validation (seed {outline.settings['seed']})"
    if repeats > 1:
        design += f", repeated {repeats} times"
    sentences = [
        f"Performance was estimated by {design}, with the same folds for every method. Held-out outcomes were not used "
        "in any step of fitting."
    ]
    if any(outline.settings["grids"].values()):
        searched = " or ".join(dict.fromkeys(task.main_metric for task in tasks))
        most = "up to " if evaluation["group"] else ""
        sentences.append(
            f"Hyperparameters were chosen by {searched} in {most}{evaluation['inner_folds']} inner folds of each "
            "training set."
        )
    if evaluation["group"]:
        sentences.append(f"Subjects with the same {evaluation['group']} were kept together in outer and inner folds.")
    if any(task.cohort.rows > task.cohort.people for task in tasks):
        sentences.append(
            "Each person's rows were kept together in every split, and counts and intervals are of people."
        )
    if evaluation["permutations"]:
        sentences.append(
            f"The first repeat was rerun {evaluation['permutations']} times with the outcomes shuffled, in a way that "
            "kept any people, groups and confounders as they were."
        )
    if has_final_model:
        sentences.append("A final vahl_plus model was fitted on all of a task's subjects.")
    if has_final_model and outline.settings["external"]:
        sentences.append("It was applied to a second cohort without any updating.")
    return sentences


def _statistics(tasks: Sequence[TaskSummary], has_weights: bool) -> list[str]:
    sentences = list(dict.fromkeys(WORDING[task.kind].statistics for task in tasks))
    if any("roc_band" in task.details for task in tasks):
        sentences.append("The ROC curve's pointwise band combines Wilson intervals for the cases and for the controls.")
    if any(task.calibration for task in tasks):
        sentences.append(
            "Calibration was judged on the pooled held-out probabilities, by the slope of a logistic regression on "
            "their log odds and by its intercept with the slope fixed at 1 (Van Calster et al. 2019), with Wald "
            "intervals that were widened for cross-validation."
        )
    if any("line" in task.details for task in tasks):
        sentences.append("A measurement's calibration slope is that of the observed on the predicted values.")
    if any(len(task.comparisons) for task in tasks):
        sentences.append(
            "Methods were compared by the corrected resampled t-test (Nadeau and Bengio 2003), and p-values were "
            "adjusted over each task's comparisons (Holm 1979)."
        )
    if any(task.added_value is not None for task in tasks):
        sentences.append(
            "The added value of a modality was measured by refitting vahl_plus with and without it, on the folds of up "
            "to three repeats, with corrected resampled t intervals (Nadeau and Bengio 2003). Any covariates or "
            "baseline variables were inputs of both refits."
        )
    if any(task.within_sites is not None for task in tasks):
        sentences.append("Performance was also measured within sites, and at each site that had enough subjects.")
    if any(task.decisions for task in tasks):
        sentences.append("Clinical usefulness was judged by net benefit (Vickers and Elkin 2006).")
    if any(task.testing for task in tasks):
        sentences.append(
            "The choice of whom to test further was tried by hiding modalities of the held-out subjects, ranking them "
            "by the expected gain from a further test, and revealing that test."
        )
    if has_weights:
        sentences.append(
            "A feature's weight is the slope of its integrated-gradient contributions (Sundararajan et al. 2017) on "
            "its "
            "rank-normalised values, and its stability was judged over the outer folds of the first repeat."
        )
    return sentences


def _values(values: list[Any]) -> str:
    if len(values) > MOST_VALUES_LISTED:
        return f"{len(values)} points"
    return ", ".join(_value(value) for value in values)


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"({_values(value)})"
    return f"{value:g}" if isinstance(value, float) else str(value)
