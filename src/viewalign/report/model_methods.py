"""The sentences of the methods text that say how each model treats its features, and what it gives."""

from collections.abc import Sequence

from viewalign.core.defaults import FEWEST_FOR_INTERACTIONS, STORED_METHOD
from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.evaluation.results import TaskSummary
from viewalign.report.outline import Outline
from viewalign.report.wording import listed

SOURCES = {"vahl": "Liu et al. 2017", "logistic": "Zou and Hastie 2005", "cox": "Cox 1972"}
PLUS = (
    "vahl_plus fits an additive Gaussian process (Rasmussen and Williams 2006) to each modality and another to all of "
    "them, with linear terms, step functions and Gaussian kernels. The terms' variances are estimated by restricted "
    "maximum likelihood, so no hyperparameter is searched. The two levels are blended by their leave-one-out "
    "predictions."
)
PLUS_INTERACTIONS = (
    f"Any of these models that had {FEWEST_FOR_INTERACTIONS:,} or more training subjects could also take interactions "
    "of two or three features, which were chosen in the training set by forward selection with a Bonferroni bound."
)
PLUS_MISSING = (
    "In vahl_plus, each modality's own model learnt from the subjects who had it. For the joint model, a missing "
    "modality was imputed by its expected value given the others, without using the outcome. A missing value within a "
    "modality was imputed by the training mean of the transformed feature. The patterns of missing values were fitted "
    "as fixed effects and left out of the score, so that they could not contribute to it."
)
# What the other methods do with missing values. Any that is not here imputes the training mean.
MISSING = {
    "used the modalities that each subject had, and imputed single values from five nearest neighbours": (
        ("vahl", "vahl_euclidean", "vahl_unaligned")
    ),
    "used only the subjects who had every modality, and imputed single values from five nearest neighbours": (
        ("vahl_complete",)
    ),
    "used only the subjects who had every modality, and imputed single values by the training mean": ("svm", "mk_svm"),
    "had a model for each set of modalities, and imputed single values by the training mean": (
        ("ensemble_1", "ensemble_2", "imsf_1", "imsf_2")
    ),
    "imputed missing values from the nearest neighbours": ("knn",),
    "imputed missing values by regularised expectation maximisation": ("em",),
    "imputed missing values by a low-rank approximation": ("svd", "msc"),
    "took missing values as they were": ("boosting",),
}
CALIBRATION = {
    TwoClasses.kind: (
        "For two classes, the scores of vahl_plus became probabilities by logistic calibration (Platt 1999)."
    ),
    Classes.kind: (
        "For several classes, scores became probabilities by a softmax with one slope and an intercept a class."
    ),
    Numeric.kind: (
        "For a measurement, 95% prediction intervals were conformal, and wider for those who lacked a modality."
    ),
    TimeToEvent.kind: (
        "For a time to an event, scores became risks by a Cox model of the score (Cox 1972), with Breslow's baseline "
        "hazard."
    ),
}


def missing_data(outline: Outline, tasks: Sequence[TaskSummary]) -> str:
    """How each method dealt with them, if any are missing."""
    gaps = [(each, task.cohort.people) for task in tasks for each in task.cohort.gaps]
    if not any(each.with_gaps or each.people < everyone for each, everyone in gaps):
        return "No modality and no feature value was missing among the subjects who were analysed."
    sentences = ["Subjects who lacked some modalities or values were kept."]
    if STORED_METHOD in outline.methods:
        sentences.append(PLUS_MISSING)
    by_deed: dict[str, list[str]] = {}
    for name in _rivals(outline):
        deed = next(
            (deed for deed, names in MISSING.items() if name in names), "imputed missing values by the training mean"
        )
        by_deed.setdefault(deed, []).append(name)
    sentences += [f"The method{'s' * (len(names) > 1)} {listed(names)} {deed}." for deed, names in by_deed.items()]
    return " ".join(sentences)


def scaling(outline: Outline) -> list[str]:
    """What became of the features before each method saw them."""
    sentences = []
    if STORED_METHOD in outline.methods:
        sentences.append(
            "For vahl_plus, each feature was transformed to the normal score of its rank among the training subjects, "
            "and also to a z-score."
        )
    transductive = [name for name in _rivals(outline) if outline.methods[name].transductive]
    if inductive := [name for name in _rivals(outline) if name not in transductive]:
        sentences.append(f"For {listed(inductive)}, features were z-scored by the training subjects' mean and SD.")
    if transductive:
        sentences.append(f"For {listed(transductive)}, features were z-scored without reference to the outcome.")
    return sentences


def models(outline: Outline) -> list[str]:
    """What each method is, the primary one first."""
    described = {name: _described(name, outline) for name in outline.methods}
    controls = [name for name, method in outline.methods.items() if method.is_control and name != outline.primary]
    rivals = [name for name in list(outline.methods)[1:] if name not in controls]
    sentences = [f"The primary method was {described[outline.primary]}."]
    if rivals:
        sentences.append(f"It was compared with {listed([described[name] for name in rivals])}.")
    if STORED_METHOD in outline.methods:
        sentences.append(f"The method {PLUS}")
        if outline.n_subjects >= FEWEST_FOR_INTERACTIONS:
            sentences.append(PLUS_INTERACTIONS)
    if transductive := [name for name, method in outline.methods.items() if method.transductive]:
        sentences.append(
            f"Being transductive, {listed(transductive)} saw the held-out subjects' features, but never their outcomes."
        )
    if controls:
        seen = {"availability": "the pattern of missing values", "site": "the site"}
        alone = [seen.get(name) or f"the covariates ({listed(outline.settings['covariates'])})" for name in controls]
        sentences.append(
            "As a control, a linear model was trained on "
            f"{listed([f'only {each}' for each in alone])}{', in turn' * (len(alone) > 1)}."
        )
    if outline.settings["covariates"] and outline.primary != "covariates":
        sentences.append("The covariates were not inputs of the primary method.")
    return sentences


def outputs(outline: Outline, tasks: Sequence[TaskSummary]) -> list[str]:
    """How scores became probabilities and classifications."""
    kinds, has_plus = list(dict.fromkeys(task.kind for task in tasks)), STORED_METHOD in outline.methods
    sentences = [CALIBRATION[kind] for kind in kinds if has_plus or kind != TwoClasses.kind]
    if sentences:
        sentences.append(
            "Calibration was fitted within each training set, on the scores of subjects who were left out of the fit."
        )
    if TwoClasses.kind in kinds and has_plus:
        sentences.append(
            "The method vahl_plus classified a subject as a case if their probability exceeded the share of cases in "
            "the training set. That threshold weighs sensitivity and specificity equally, and was not tuned."
        )
    of_two = {name for task in tasks if task.kind == TwoClasses.kind for name in task.methods}
    if rivals := [name for name in _rivals(outline) if name in of_two]:
        sentences.append(
            f"For {listed(rivals)}, the threshold was fixed at a score of 0, which treats both classes as equally "
            "important."
        )
    if Classes.kind in kinds:
        sentences.append(
            "Of several classes, the one whose probability most exceeded its share in training was chosen."
        )
    if own := [name for name, method in outline.methods.items() if method.is_own]:
        sentences.append(f"The classifications and any class probabilities of {listed(own)} were the estimator's own.")
    if any(task.decisions for task in tasks):
        aims = outline.settings["thresholds"]
        sentences.append(
            f"Two further thresholds, for a sensitivity of {aims['sensitivity']:g} and a specificity of "
            f"{aims['specificity']:g}, were chosen in each training set from the leave-one-out scores of vahl_plus."
        )
    return sentences


def _rivals(outline: Outline) -> list[str]:
    """The built-in methods that see the modalities, besides vahl_plus."""
    return [
        name for name, each in outline.methods.items() if not (each.is_control or each.is_own or name == STORED_METHOD)
    ]


def _described(name: str, outline: Outline) -> str:
    source = SOURCES.get(name.partition("_")[0]) if name in _rivals(outline) else None
    return f"{name} ({outline.methods[name].description}{f'; {source}' if source else ''})"
