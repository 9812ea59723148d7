"""What the report says of each kind of outcome."""

from dataclasses import dataclass

import pandas as pd

from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.evaluation.results import TaskSummary
from viewalign.report.wording import with_interval


@dataclass(frozen=True)
class Wording:
    """Sentences and phrases for one kind.

    Attributes
    ----------
    headline, metrics, itemised : what the answer's metrics mean, what the others do, and those of a class or horizon.
    statistics : for the methods text.
    noun : what is predicted.
    telltale : what a feature does that nearly gives it.
    comparable : what a fold or a site needs for the main metric.
    within_sites : what the main metric is within sites.
    score : what a feature's weight moves.
    """

    headline: str
    metrics: str
    itemised: str
    statistics: str
    noun: str
    telltale: str
    comparable: str
    within_sites: str
    score: str


SCORE_INTERVALS = "score intervals (Wilson 1927; Newcombe 2006), widened for the training subjects that folds share"

WORDING = {
    TwoClasses.kind: Wording(
        headline=(
            "AUC is the area under the ROC curve: 0.5 is chance and 1 is perfect. Balanced accuracy is the mean of "
            "sensitivity and specificity."
        ),
        metrics=(
            "The AUC is the mean over the outer folds, and the others are of all held-out predictions pooled. PPV and "
            "NPV are the positive and negative predictive values, at this cohort's share of cases."
        ),
        itemised="",
        statistics=(
            "For two classes, the AUC is the mean over the outer folds, and the other metrics are of all held-out "
            f"classifications pooled. Their intervals are {SCORE_INTERVALS}."
        ),
        noun="class",
        telltale="nearly separates the classes",
        comparable="both classes",
        within_sites="a case is compared only with controls of their own site",
        score="log odds",
    ),
    Classes.kind: Wording(
        headline=(
            "With several classes, AUC is the mean of each against the rest, and is 0.5 by chance; balanced accuracy "
            "is "
            "the mean of their sensitivities; and the Brier score is the squared error of the probabilities, so lower "
            "is better."
        ),
        metrics=(
            "AUC is the mean over the classes and outer folds, and the others are of all subjects together. The "
            "predicted class "
            "is the one whose probability most exceeds its share in training, so all classes weigh the same."
        ),
        itemised="The AUC of a single class is against all the others.",
        statistics=(
            "For several classes, the AUC is the mean of each class against the rest, by its calibrated probability, "
            f"over the outer folds. The intervals of AUCs and accuracies are {SCORE_INTERVALS}."
        ),
        noun="class",
        telltale="nearly separates a class from the rest",
        comparable="two classes",
        within_sites="a subject is compared only with others of their own site",
        score="log odds",
    ),
    Numeric.kind: Wording(
        headline=(
            "R2 is the share of the variance that is explained, and is 0 for always giving the mean; MAE is the mean "
            "absolute error, in the target's units."
        ),
        metrics=(
            "The correlation is the mean over the outer folds, and the others are of all subjects together. Coverage "
            "is the share of values that lie within their 95% prediction intervals."
        ),
        itemised="",
        statistics=(
            "For a measurement, R2 and the mean absolute error are of all held-out predictions together, with "
            "intervals by the delta method on a log scale. Prediction intervals are conformal, from the errors of "
            "training subjects who were left out."
        ),
        noun="target",
        telltale="nearly gives the target",
        comparable="two different values",
        within_sites="each site's mean is taken out of the values and of the predictions",
        score="prediction",
    ),
    TimeToEvent.kind: Wording(
        headline=(
            "C is the concordance index: the share of pairs in which the subject with the higher risk had "
            "the event first. It is 0.5 by chance. An AUC with a time is for having the event by that time."
        ),
        metrics=(
            "C is Harrell's. Uno's C is weighted for censoring, and counts events before the last horizon. Both are "
            "means over the outer folds."
        ),
        itemised=(
            "The AUC and the Brier score are for having the event by each horizon, and are weighted for those who were "
            "censored before it."
        ),
        statistics=(
            "For a time to an event, Harrell's C (Harrell et al. 1982), Uno's C (Uno et al. 2011) and the "
            "cumulative/dynamic AUC are means over the outer folds. "
            "Uno's C, the AUC and the Brier score are weighted by the inverse of the Kaplan-Meier chance of "
            "still being followed. Death without the event counted as censoring."
        ),
        noun="outcome",
        telltale="nearly tells who had the event",
        comparable="a pair to compare",
        within_sites="a subject is compared only with others of their own site",
        score="log hazard",
    ),
}

METRIC_NAMES = {
    "ACC": "accuracy",
    "BAC": "balanced accuracy",
    "SEN": "sensitivity",
    "SPE": "specificity",
    "Brier": "Brier score",
    "C_uno": "Uno's C",
}


def metric_name(metric: str, kind: str = "") -> str:
    """What the report calls a metric of this `kind` of task. After an underscore comes its class, pair or horizon."""
    if metric in METRIC_NAMES or "_" not in metric:
        return METRIC_NAMES.get(metric, metric)
    name, _, of = metric.partition("_")
    return (
        METRIC_NAMES.get(name, name) + (" at " if kind == TimeToEvent.kind else ", ") + of.replace("_vs_", " against ")
    )


def metric_cells(task: TaskSummary, rows: pd.DataFrame) -> list[str]:
    """As `with_interval`, for rows that have a `metric`. The MAE has the decimals that suit its units."""
    usual, in_units = with_interval(rows), with_interval(rows, task.decimals)
    return [own if metric == "MAE" else text for metric, text, own in zip(rows.metric, usual, in_units, strict=True)]


ZONE_METRICS = {
    "SEN": "sensitivity: cases who are not negative",
    "SPE": "specificity: controls who are not positive",
    "PPV": "positive predictive value",
    "NPV": "negative predictive value",
    "ACC": "accuracy outside the intermediate zone",
    "intermediate": "share left intermediate",
}

CENSORING = (
    "Death without the event counts as censoring, as leaving the study does. That assumes that those who died or left "
    "would have had the event at the same rate as those who stayed. A risk here is therefore the risk if nobody died: "
    "it overstates the share who will really have the event, most of all among the old and at long horizons."
)
