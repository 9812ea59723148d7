"""One subject's result in words, for each kind of outcome. `row` is theirs in `predict`'s table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from viewalign.core.figures import figure
from viewalign.core.prediction import NO_TEST
from viewalign.core.target import Classes, Numeric, TwoClasses, at_horizon
from viewalign.prediction.results import Card
from viewalign.report.card import zone_rule
from viewalign.report.wording import listed, percent

Row = Mapping[str, Any]
OF_A_RISK = (
    "The 95% interval is for the probability that this subject would have if every modality were known. It allows for "
    "what is missing, and for the model's own error."
)


@dataclass(frozen=True)
class Estimate:
    """The probability of what its `label` says: its `value`, from `low` to `high`."""

    label: str
    value: float
    low: float
    high: float

    @property
    def text(self) -> str:
        """With its interval, if it has one."""
        interval = "" if pd.isna(self.low) else f" ({percent(self.low)} to {percent(self.high)})"
        return percent(self.value) + interval


@dataclass(frozen=True)
class Result:
    """What the top of a page says, and how its contributions are to be read.

    Attributes
    ----------
    headline, sentences, estimates : the result, what explains it, and any probabilities to draw.
    total, total_name : what the contributions add up to.
    below, above : what a contribution of each sign points to.
    """

    headline: str
    sentences: list[str]
    estimates: list[Estimate]
    total: float
    total_name: str
    below: str
    above: str


def result_of(card: Card, row: Row) -> Result:
    """For a subject who has a score."""
    if card.kind == TwoClasses.kind:
        return _of_two_classes(card, row)
    if card.kind == Classes.kind:
        return _of_classes(card, row)
    return _of_a_measurement(card, row) if card.kind == Numeric.kind else _of_a_time(card, row)


def next_test_of(card: Card, row: Row, given: Collection[str]) -> str:
    """The advice on a further test, for a subject who was `given` some modalities, whether or not they were used."""
    test, gain = row["next_test"], row["next_test_gain"]
    lacking = [name for name in card.inputs if name not in row["modalities"].split("+")]
    if not lacking:
        return "None: the model has every modality that it knows for this subject."
    if test == NO_TEST:
        return f"None: adding {' or '.join(lacking)} is not expected to improve this result by much."
    advice = f"Correct or repeat {test}." if test in given else f"Add {test}."
    if card.classes:
        return f"{advice} That is expected to raise the chance of a right call by {100 * gain:.0f} percentage points."
    if card.kind == Numeric.kind:
        return f"{advice} That is expected to narrow the interval by {percent(1 - (1 - gain) ** 0.5)}."
    return f"{advice} That would typically move the risk by {100 * gain**0.5:.0f} percentage points, up or down."


def _of_two_classes(card: Card, row: Row) -> Result:
    control, case = card.classes
    estimate = Estimate(case, row["probability"], row["low"], row["high"])
    setting = f"The probability is for a setting in which {percent(row['threshold'])} of subjects are {case}."
    if pd.isna(row["class"]):
        sentences = [f"{setting} No call is made, for the reason given above."]
    else:
        side = "above" if row["score"] > 0 else "not above"
        sentences = [f"{setting} It is {side} that share, so a forced choice would be {row['class']}."]
    headline = f"Probability of {case}: {estimate.text}"
    if card.provenance:
        headline = f"{row['zone'].capitalize()}. {headline}"
        lower, upper = percent(row["negative_below"]), percent(row["positive_above"])
        sentences += [zone_rule(lower, upper), "On the bar, blue is negative and red is positive.", OF_A_RISK]
    return Result(headline, sentences, [estimate], row["score"], "score (log likelihood ratio)", control, case)


def _of_classes(card: Card, row: Row) -> Result:
    estimates = [Estimate(name, row[f"p_{name}"], row[f"low_{name}"], row[f"high_{name}"]) for name in card.classes]
    shares = listed([f"{percent(row[f'prevalence_{name}'])} {name}" for name in card.classes])
    leader = max(card.classes, key=lambda name: row[f"p_{name}"] / row[f"prevalence_{name}"])
    sentence = (
        f"The probabilities are for a setting with {shares}. The call is the class whose probability most exceeds its "
        "share, so it need not be the most probable one."
    )
    headline = "No call is made" if pd.isna(row["class"]) else f"Call: {leader}"
    total_name = f"lead of {leader} over {row['runner_up']} (log likelihood ratio)"
    return Result(headline, [sentence, OF_A_RISK], estimates, row["lead"], total_name, row["runner_up"], leader)


def _of_a_measurement(card: Card, row: Row) -> Result:
    name = card.outcome[0]
    headline = f"Predicted {name}: {figure(row['score'])} ({figure(row['low'])} to {figure(row['high'])})"
    sentence = (
        f"The 95% interval is for the {name} that would be measured. It is wider for those with fewer modalities."
    )
    return Result(headline, [sentence], [], row["score"], f"predicted {name}", "lower", "higher")


def _of_a_time(card: Card, row: Row) -> Result:
    time, event = card.outcome
    estimates = [
        Estimate(f"by {horizon:g} ({time})", *(row[at_horizon(name, horizon)] for name in ("risk", "low", "high")))
        for horizon in sorted(card.horizons)
    ]
    headline = f"Risk of {event} {estimates[-1].label}: {estimates[-1].text}"
    sentences = ["This is the risk if the subject does not die first.", OF_A_RISK]
    return Result(headline, sentences, estimates, row["score"], "score (log hazard ratio)", "later", "sooner")
