"""The model card, as plain text."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import pandas as pd

from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.core.text import printable
from viewalign.prediction.results import Card, Provenance
from viewalign.report.kinds import CENSORING, WORDING, ZONE_METRICS
from viewalign.report.wording import listed, with_interval

WIDTH = 100
SIMULATED = "This model was trained on simulated data, and says nothing about real subjects."
LIMITS = [
    "It is for research only, and is not a medical device.",
    "It holds for people like its training cohort, measured by the same assays, scanners and software. Elsewhere it "
    "may do worse: validate it there first.",
    "The file does not record units. Compare your values with the usual ranges below.",
]
NO_SUBJECT = (
    "The file holds no subject's row, label or raw value, only figures of five or more people. That is no formal "
    "guarantee of privacy."
)
FORMAT_1 = (
    "This file is of format 1. It holds each training subject's features: share it only where you may share those. It "
    "has no held-out results, and gives no intervals, zones, next tests or contributions. Rerun its study for those."
)

Block: TypeAlias = str | pd.DataFrame


def card_text(card: Card) -> str:
    """The inputs come last, as they can be very many."""
    sections = {"Task": list(_task(card))}
    if card.provenance:
        cohort = [card.provenance.cohort] if len(card.provenance.cohort) else []
        sections["Cohort"] = [f"It was trained on {card.provenance.people} people.", *cohort]
        sections["Held-out results"] = list(_results(card, card.provenance))
    sections["Limits"] = [
        "\n".join(textwrap.fill(f"- {text}", WIDTH, subsequent_indent="  ") for text in _limits(card))
    ]
    for name, table in card.inputs.items():
        sections[f"Input: {name}"] = [*card.remarks[name], _ranges(card, table)]
    if len(card.covariates):
        sections["Input: the subjects table"] = ["Give it with --subjects.", _ranges(card, card.covariates)]
    parts = [f"Model card: {card.task}"]
    for title, blocks in sections.items():
        parts += [f"{title}\n{'-' * len(title)}\n" + "\n\n".join(map(_as_text, blocks))]
    return printable("\n\n".join(parts))


def purpose(card: Card) -> str:
    """What the model predicts, as words that follow "It predicts"."""
    if card.kind == TwoClasses.kind:
        return f"{card.classes[1]} against {card.classes[0]}"
    if card.kind == Classes.kind:
        return f"which of {listed(card.classes)} a subject is"
    if card.kind == Numeric.kind:
        return card.outcome[0]
    return f"the risk of {card.outcome[1]} by {listed([f'{each:g}' for each in card.horizons])} ({card.outcome[0]})"


def zone_rule(lower: str, upper: str) -> str:
    """The two thresholds, as a sentence."""
    if lower == upper:
        return "That one threshold also divides negative from positive results, with no intermediate zone."
    return f"A result is negative up to {lower}, positive above {upper}, and intermediate between."


def _task(card: Card) -> Iterator[Block]:
    made_by = f" It was made by viewalign {card.provenance.version}." if card.provenance else ""
    any_of = "any of " if len(card.inputs) > 1 else ""
    yield f"It predicts {purpose(card)}, from {any_of}{listed(list(card.inputs))}.{made_by}"
    if card.thresholds:
        call, lower, upper = card.thresholds.values()
        text = f"It calls {card.classes[1]} above a probability of {call:.3f}, the share of cases in training."
        if card.provenance:
            text += " " + zone_rule(f"{lower:.3f}", f"{upper:.3f}")
        yield text


def _results(card: Card, study: Provenance) -> Iterator[Block]:
    repeats = f", repeated {len(study.folds)} times" if len(study.folds) > 1 else ""
    yield f"By {max(study.folds)}-fold cross-validation{repeats}, with 95% intervals. {WORDING[card.kind].headline}"
    yield _figures(study.metrics, ["metric"], "value")
    if len(study.by_pattern) > 1:
        yield _figures(study.by_pattern, ["modalities", "subjects"], study.main_metric)
    if study.zones is not None:
        zones = study.zones.assign(**{"the two thresholds": study.zones.metric.map(ZONE_METRICS)})
        yield _figures(zones, ["the two thresholds"], "value")


def _figures(table: pd.DataFrame, keys: Sequence[str], heading: str) -> pd.DataFrame:
    return table[list(keys)].assign(**{heading: with_interval(table)})


def _ranges(card: Card, table: pd.DataFrame) -> pd.DataFrame:
    if not card.provenance:
        return table.drop(columns="controls").rename(columns={"usual": "rough range"})
    if card.kind == Numeric.kind:  # it has no controls
        table = table.drop(columns="controls")
    return table.rename(columns={"usual": "usual range", "controls": f"in {card.controls}"})


def _limits(card: Card) -> list[str]:
    found = [SIMULATED] if card.simulated else []
    found += [*(card.provenance.cautions if card.provenance else ()), *LIMITS]
    if card.classes:
        found.append("Probabilities are for the training cohort's mix of classes, unless you give --prevalence.")
    if card.kind == TimeToEvent.kind:
        found.append(CENSORING)
    if card.provenance:
        return [*found, "A usual range runs from about the 5th to the 95th percentile.", NO_SUBJECT]
    return [*found, FORMAT_1]


def _as_text(block: Block) -> str:
    if isinstance(block, str):
        return block if block.startswith("- ") else textwrap.fill(block, WIDTH)
    rows = [list(map(str, row)) for row in (block.columns, *block.itertuples(index=False))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
