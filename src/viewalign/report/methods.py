"""A methods text, written from what ran."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, Section
from viewalign.report.image_methods import image_methods
from viewalign.report.kinds import WORDING
from viewalign.report.outline import Outline
from viewalign.report.wording import listed

MOST_VALUES_LISTED = 10


def methods_section(outline: Outline, tasks: Sequence[TaskSummary]) -> Section:
    """The text, the table of methods and the versions."""
    settings = outline.settings
    sources = settings["modalities"]
    plain = [
        name for name, source in sources.items() if "table" in source and not (source["ratios"] or source["divide_by"])
    ]
    features = [f"Features of {listed(plain)} came from tables."] if plain else []
    features += [_table(name, source) for name, source in sources.items() if "table" in source and name not in plain]
    features += [image_methods(name, recipe, settings) for name, recipe in outline.recipes.items()]
    features += _adjustments(outline)
    table = pd.DataFrame(
        {
            "method": name,
            "what it is": method.description,
            "transductive": "yes" if method.transductive else "no",
            "settings tried": "; ".join(f"{key}: {_values(values)}" for key, values in settings["grids"][name].items()),
        }
        for name, method in outline.methods.items()
    )
    versions = pd.DataFrame(outline.versions.items(), columns=["software", "version"])
    exhibits = [
        Exhibit("methods", "Methods that ran", "", table, prose=True),
        Exhibit("versions", "Versions", "", versions),
    ]
    return Section("Methods", [" ".join(features), _evaluation(outline, tasks)], exhibits)


def _adjustments(outline: Outline) -> list[str]:
    settings, sentences = outline.settings, []
    basis = (
        f"training subjects labelled {listed(settings['adjust_on'])}" if settings["adjust_on"] else "training subjects"
    )
    unwanted = list(settings["regress_out"])
    if settings["harmonize"]:
        site, keep = settings["harmonize"]["site"], settings["harmonize"]["keep"]
        kept = f", keeping the effects of {listed(keep)}" if keep else ""
        sentences.append(f"Features were harmonised across {site} by ComBat, fitted on {basis}{kept}.")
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
            f"To keep {listed(list(dict.fromkeys(unwanted)))} out of the result, vahl_plus learnt only the part of the "
            "outcome that they did not explain. So did the other methods for a measurement or a time; for classes, "
            "they were averaged over training subsets in which the classes were balanced on them. The controls "
            "were not adjusted."
        )
    return sentences


def _table(name: str, source: dict[str, Any]) -> str:
    ratios = [f"{top}/{bottom}" for top, bottom in source["ratios"]]
    divided = f", divided by {source['divide_by']}" if source["divide_by"] else ""
    return f"{name} features came from a table{divided}" + (f", with the ratios {listed(ratios)}." if ratios else ".")


def _evaluation(outline: Outline, tasks: Sequence[TaskSummary]) -> str:
    evaluation, primary = outline.settings["evaluation"], outline.primary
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
        f"Outcomes were predicted with viewalign {outline.versions['viewalign']}; the primary method was {primary}, "
        f"{outline.methods[primary].description}.",
        f"Performance was estimated by {design}, with the same folds for every method.",
    ]
    if any(outline.settings["grids"].values()):
        searched = " or ".join(dict.fromkeys(task.main_metric for task in tasks))
        most = "up to " if evaluation["group"] else ""
        sentences.append(
            f"Grids of settings were searched by {searched} in {most}{evaluation['inner_folds']} inner folds of each "
            "training set."
        )
    if evaluation["group"]:
        sentences.append(f"Subjects with the same {evaluation['group']} were kept together in outer and inner folds.")
    if any(task.cohort.rows > task.cohort.people for task in tasks):
        sentences.append(
            "Each person's rows were kept together in every split, and counts and intervals are of people."
        )
    transductive = [name for name, method in outline.methods.items() if method.transductive]
    if transductive:
        sentences.append(
            f"The transductive methods ({', '.join(transductive)}) saw the held-out subjects' features, never "
            "their labels."
        )
    if "covariates" in outline.methods:
        sentences.append(f"A control was trained on {listed(outline.settings['covariates'])} alone.")
    sentences += dict.fromkeys(WORDING[task.kind].statistics for task in tasks)
    sentences.append(
        "Methods were compared by the corrected resampled t statistic (Nadeau and Bengio 2003), with Holm's "
        "adjustment over each task's comparisons."
    )
    if any(task.added_value is not None for task in tasks):
        sentences.append(
            "Added values compare vahl_plus refitted with and without each modality, on the folds of up to three "
            "repeats, by the same statistic. Covariates were inputs of those refits alone."
        )
    if any(task.decisions for task in tasks):
        aims = outline.settings["thresholds"]
        sentences.append(
            f"Two thresholds, for a sensitivity of {aims['sensitivity']:g} and a specificity of "
            f"{aims['specificity']:g}, were chosen in each training set from vahl_plus's scores of training subjects "
            "who were left out. Net benefit follows Vickers and Elkin (2006)."
        )
    if any(task.testing for task in tasks):
        sentences.append(
            "The choice of whom to test further was tried by hiding modalities of the held-out subjects, ranking them "
            "by the expected gain from a further test, and revealing that test."
        )
    if outline.settings["external"]:
        sentences.append("vahl_plus was then fitted on the whole cohort, frozen, and applied to a second cohort.")
    if evaluation["permutations"]:
        sentences.append(
            f"The first repeat was rerun {evaluation['permutations']} times with the labels shuffled, in a way that "
            "kept any people, groups and confounders as they were."
        )
    return " ".join(sentences)


def _values(values: list[Any]) -> str:
    if len(values) > MOST_VALUES_LISTED:
        return f"{len(values)} points"
    return ", ".join(_value(value) for value in values)


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"({_values(value)})"
    return f"{value:g}" if isinstance(value, float) else str(value)
