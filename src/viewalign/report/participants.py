"""Who was studied: their flow, their characteristics, and what is missing of them."""

import pandas as pd

from viewalign.core.disclosure import FEWEST_FOR_QUARTILES, FEWEST_SHOWN, HIDDEN, POOLED
from viewalign.core.target import Numeric
from viewalign.evaluation.results import Gaps, TaskSummary
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.flow import flow_figure, flow_sentence
from viewalign.report.outline import Outline
from viewalign.report.wording import listed, percent


def participants(task: TaskSummary, outline: Outline) -> Section:
    """The flow, Table 1 by outcome and by availability, and the missing values."""
    cohort = task.cohort
    exhibits = [flow_figure(task, outline)]
    by = f"thirds of {outline.shown(task.outcome[0])}" if task.kind == Numeric.kind else "outcome"
    if len(cohort.by_outcome):
        exhibits.append(_characteristics(exhibit_name("cohort", task.name), by, cohort.by_outcome, outline))
    if cohort.by_availability is not None:
        name = exhibit_name("cohort_by_availability", task.name)
        exhibits.append(_characteristics(name, "the modalities that people have", cohort.by_availability, outline))
    exhibits += [_modalities(task), *_features_with_gaps(task, outline)]
    return Section(task.name, [flow_sentence(task, outline)], exhibits)


def availability_tables(task: TaskSummary) -> list[Exhibit]:
    """For the supplement."""
    patterns, views = (table.rename(columns=task.class_names) for table in (task.cohort.patterns, task.cohort.views))
    of_views = "A view is a set of modalities, with everyone who has them all. Views therefore overlap."
    return [
        Exhibit(exhibit_name("patterns", task.name), "Availability patterns", "", task.cohort.patterns, shown=patterns),
        Exhibit(exhibit_name("views", task.name), "Views", of_views, task.cohort.views, shown=views),
    ]


def image_section(counts: pd.DataFrame) -> Section:
    """The scans' `counts` by diagnosis and status."""
    caption = "Excluded scans are in no result. Accepted ones failed a check, and the config keeps them."
    exhibit = Exhibit("scans", "Scans by diagnosis", caption, counts.drop(columns="failed"), text_columns=2)
    return Section("Image checks", ["qc.html, which is not for sharing, shows each scan."], [exhibit])


def _characteristics(name: str, by: str, table: pd.DataFrame, outline: Outline) -> Exhibit:
    shown = table.assign(variable=table.variable.map(outline.shown).mask(table.variable == table.variable.shift(), ""))
    caption = "Counts are n (%). SD is the standard deviation, and IQR the interquartile range."
    if "SMD" in table:
        shown["SMD"] = table.SMD.map("{:.2f}".format).mask(table.SMD.isna(), "")
        between = ", the largest between any two groups" if table.shape[1] > 6 else ""
        caption += f" SMD is the standardised mean difference{between}; 0.2 is small and 0.8 large."
    if table.eq(HIDDEN).any(axis=None):
        caption += f' "{HIDDEN}" stands for a figure that would describe, or give away, under {FEWEST_SHOWN} people.'
        caption += f" Quartiles need {FEWEST_FOR_QUARTILES} people."
    if table.statistic.eq(POOLED).any() or any(POOLED in heading for heading in table):
        caption += f' "{POOLED}" pools the smallest groups.'
    shown = shown.rename(columns={"variable": "", "statistic": ""})
    return Exhibit(name, f"Characteristics by {by}", caption, table, shown=shown, text_columns=2)


def _modalities(task: TaskSummary) -> Exhibit:
    table = pd.DataFrame(
        {
            "modality": each.modality,
            "people": each.people,
            "features": each.features,
            "features with missing values": each.with_gaps,
            "share of values missing": each.share,
            "sites": _sites(each),
        }
        for each in task.cohort.gaps
    )
    shown = table.assign(
        people=[f"{count:,} ({count / task.cohort.people:.0%})" for count in table.people],
        **{"share of values missing": [percent(share) if share else "0%" for share in table.iloc[:, 4]]},
    )
    by_site = [f"For {name}, {text}." for name, text in zip(table.modality, table.sites, strict=True) if text]
    caption = " ".join(["Missing values are counted among the people who have the modality.", *by_site])
    name = exhibit_name("modalities", task.name)
    return Exhibit(name, "Modalities and their missing values", caption, table, shown=shown.drop(columns="sites"))


def _sites(gaps: Gaps) -> str:
    parts = [f"nobody at {listed(gaps.lacking_sites)} has it"] if gaps.lacking_sites else []
    if gaps.following_sites:
        parts.append(f"some of the sites that have it never measured {gaps.following_sites} of its features")
    return ", and ".join(parts)


def _features_with_gaps(task: TaskSummary, outline: Outline) -> list[Exhibit]:
    table = pd.concat([each.worst.assign(modality=each.modality) for each in task.cohort.gaps], ignore_index=True)
    if table.empty:
        return []
    table = table[["modality", "feature", "only_at", "missing"]]
    shown = table.assign(
        feature=table.feature.map(outline.shown), modality=table.modality.mask(table.modality.duplicated(), "")
    )
    shown = shown.rename(columns={"only_at": "measured only at", "missing": "missing, n (%)"})
    if not table.only_at.any():
        shown = shown.drop(columns="measured only at")
    caption = "Among the people who have the modality."
    if any(each.with_gaps > len(each.worst) for each in task.cohort.gaps):
        caption += f" Only each modality's worst are listed, and none that under {FEWEST_SHOWN} people lack."
    name = exhibit_name("missing", task.name)
    return [Exhibit(name, "Features with missing values", caption, table, shown=shown, text_columns=shown.shape[1] - 1)]
