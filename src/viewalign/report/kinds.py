"""What the report says of each kind of outcome."""

from dataclasses import dataclass

from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses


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
    weights : what a weight's sign means.
    """

    headline: str
    metrics: str
    itemised: str
    statistics: str
    noun: str
    telltale: str
    comparable: str
    within_sites: str
    weights: str


SCORE_INTERVALS = "score intervals (Wilson; Hanley and McNeil), widened for the training subjects that folds share"

WORDING = {
    TwoClasses.kind: Wording(
        headline="AUC is 0.5 by chance; BAC is the mean of sensitivity (SEN) and specificity (SPE).",
        metrics="AUC is the mean over the outer folds, and the others are of all the calls together.",
        itemised="",
        statistics=(
            "For two classes, the AUC is the mean over the outer folds, and the other metrics are of all held-out "
            f"calls together. Their intervals are {SCORE_INTERVALS}."
        ),
        noun="class",
        telltale="nearly separates the classes",
        comparable="both classes",
        within_sites="a case is compared only with controls of their own site",
        weights="above 0 points to the positive class",
    ),
    Classes.kind: Wording(
        headline=(
            "With several classes, AUC is the mean of each against the rest, and is 0.5 by chance; BAC is the mean of "
            "their sensitivities; and Brier is the squared error of the probabilities, so lower is better."
        ),
        metrics=(
            "AUC is the mean over the classes and outer folds, and the others are of all subjects together. The call "
            "is the class whose probability most exceeds its share in training, so all classes weigh the same."
        ),
        itemised="The AUC of each class against the rest and of each pair, and each class's sensitivity (SEN).",
        statistics=(
            "For several classes, the AUC is the mean of each class against the rest, by its calibrated probability, "
            f"over the outer folds. The intervals of AUCs and calls are {SCORE_INTERVALS}."
        ),
        noun="class",
        telltale="nearly separates a class from the rest",
        comparable="two classes",
        within_sites="a subject is compared only with others of their own site",
        weights="above 0 points to that class",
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
        weights="above 0 points to a higher value",
    ),
    TimeToEvent.kind: Wording(
        headline=(
            "C is the share of pairs in which the subject with the higher risk had the event first, and is 0.5 by "
            "chance; an AUC with a number is for having the event by that time."
        ),
        metrics=(
            "C is Harrell's. C_uno is weighted for censoring, and counts events before the last horizon. Both are "
            "means over the outer folds."
        ),
        itemised=(
            "The AUC and Brier score for having the event by each horizon. Both are weighted for those who were "
            "censored before it."
        ),
        statistics=(
            "For a time to an event, Harrell's and Uno's C and the cumulative/dynamic AUC are means over the outer "
            "folds. Uno's C, the AUC and the Brier score are weighted by the inverse of the Kaplan-Meier chance of "
            "still being followed. Death without the event counted as censoring."
        ),
        noun="outcome",
        telltale="nearly tells who had the event",
        comparable="a pair to compare",
        within_sites="a subject is compared only with others of their own site",
        weights="above 0 points to a sooner event",
    ),
}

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
