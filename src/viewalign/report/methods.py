"""A methods text, written from what ran."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, Section
from viewalign.report.outline import Outline

MOST_VALUES_LISTED = 10


def methods_section(outline: Outline, tasks: Sequence[TaskSummary]) -> Section:
    """The text, the table of methods and the versions."""
    settings = outline.settings
    sources = settings["modalities"]
    plain = [
        name for name, source in sources.items() if "table" in source and not (source["ratios"] or source["divide_by"])
    ]
    features = [f"Features of {_and(plain)} came from tables."] if plain else []
    features += [_modality(name, source, settings) for name, source in sources.items() if name not in plain]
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
        f"training subjects labelled {_and(settings['adjust_on'])}" if settings["adjust_on"] else "training subjects"
    )
    unwanted = list(settings["regress_out"])
    if settings["harmonize"]:
        site, keep = settings["harmonize"]["site"], settings["harmonize"]["keep"]
        kept = f", keeping the effects of {_and(keep)}" if keep else ""
        sentences.append(f"Features were harmonised across {site} by ComBat, fitted on {basis}{kept}.")
        unwanted.append(site)
    if settings["regress_out"]:
        transductive = any(method.transductive for method in outline.methods.values())
        if transductive and not settings["harmonize"] and not settings["adjust_on"]:
            basis += " (for transductive methods, on everyone and without labels)"
        sentences.append(
            f"The linear effects of {_and(settings['regress_out'])} were regressed out of every feature, as fitted on "
            f"{basis}."
        )
    if unwanted:
        sentences.append(
            f"To keep {_and(list(dict.fromkeys(unwanted)))} out of the result, vahl_plus learnt only the part of the "
            "diagnosis that they did not explain, and other methods were averaged over training subsets in which the "
            "classes were balanced on them. The controls were not adjusted."
        )
    return sentences


def _modality(name: str, source: dict[str, Any], settings: dict[str, Any]) -> str:
    if "table" in source:
        ratios = [f"{top}/{bottom}" for top, bottom in source["ratios"]]
        divided = f", divided by {source['divide_by']}" if source["divide_by"] else ""
        return f"{name} features came from a table{divided}" + (f", with the ratios {_and(ratios)}." if ratios else ".")
    atlas = "the AAL atlas" if settings["atlas"] == "aal" else f"the atlas {settings['atlas']['image']}"
    regions = f"{source['voxel_size']:g} mm cubes within {atlas}" if source["voxel_size"] else f"the regions of {atlas}"
    if source["kind"] == "t1":
        masks = " unless a mask was given" if source["masks"] else ""
        return (
            f"{name} scans were skull-stripped with deepbet{masks}, rigidly aligned, bias-corrected with N4, "
            f"registered to {settings['registration']['template'] or 'ICBM152'} with SyN and segmented with Atropos "
            f"(ANTs); the features were grey matter volumes in {regions}, over the intracranial volume."
        )
    origin = "rigidly registered to the subject's T1" if source["space"] == "native" else "given in template space"
    measure = f"volumes in {regions}, over {source['icv']}" if source["modulated"] else f"means in {regions}"
    if source["kind"] == "pet" and source["reference"] != ["none"]:
        measure += f", over the mean in {_and(source['reference'] or ['the vermis'])}"
    return f"{name} images were {origin}; the features were {measure}."


def _evaluation(outline: Outline, tasks: Sequence[TaskSummary]) -> str:
    evaluation, primary = outline.settings["evaluation"], outline.primary
    n_folds = _and([str(count) for count in sorted({count for task in tasks for count in task.folds})])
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
        f"Subjects were classified with viewalign {outline.versions['viewalign']}; the primary method was {primary}, "
        f"{outline.methods[primary].description}.",
        f"Performance was estimated by {design}, with the same folds for every method.",
    ]
    if any(outline.settings["grids"].values()):
        most = "up to " if evaluation["group"] else ""
        sentences.append(
            f"Grids of settings were searched by AUC in {most}{evaluation['inner_folds']} inner folds of each "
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
        sentences.append(f"A control was trained on {_and(outline.settings['covariates'])} alone.")
    sentences.append(
        "The AUC is the mean over the outer folds, and the other metrics are of all held-out calls together. Their "
        "intervals are score intervals (Wilson; Hanley and McNeil), widened for the training subjects that folds "
        "share. Methods were compared by the corrected resampled t statistic (Nadeau and Bengio 2003), with Holm's "
        "adjustment over each task's comparisons."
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


def _and(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
