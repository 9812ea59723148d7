"""The limits that are true of this run."""

from collections.abc import Sequence

from viewalign.core.target import CATEGORICAL, TimeToEvent
from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Section
from viewalign.report.findings import Findings
from viewalign.report.kinds import CENSORING
from viewalign.report.outline import Outline
from viewalign.report.wording import listed, people

FEW_OUTCOMES = 100  # the usual least number of events, and of non-events, for judging a model
MANY_EXCLUDED = 0.1
LARGE_SMD = 0.5


def limits(findings: Findings) -> Section:
    """Those of the design, and then those of each task."""
    outline, tasks = findings.outline, findings.tasks
    points = _of_the_design(findings)
    # A limit that several tasks share is said once.
    owners: dict[str, list[str]] = {}
    for task in tasks:
        for text in _of_the_task(task, outline):
            owners.setdefault(text, []).append(task.name)
    points += [text if len(names) == len(tasks) else f"{listed(names)}: {text}" for text, names in owners.items()]
    paragraphs = ["These come on top of the warnings under Answer."] if findings.conclusion.warnings else []
    return Section("Limits", paragraphs, points=points)


def _of_the_design(findings: Findings) -> list[str]:
    outline, evaluation = findings.outline, findings.outline.settings["evaluation"]
    found = ["The subjects are simulated, so nothing here holds for real patients."] if outline.simulated else []
    if not any(cohort.metrics is not None for cohort in findings.external):
        found.append(
            "There was no external validation. Cross-validation estimates performance in people like these, and it is "
            "often lower elsewhere."
        )
    if outline.methods[outline.primary].transductive:
        found.append(
            f"{outline.primary} is transductive: it saw the held-out subjects' features, and cannot score a new "
            "subject alone."
        )
    if max(len(task.folds) for task in findings.tasks) == 1 and not evaluation["leave_one_group_out"]:
        found.append("The folds were drawn once, so the figures would move somewhat with other folds.")
    if len(findings.tasks) > 1:
        found.append(f"There are {len(findings.tasks)} tasks, and no interval or p-value is adjusted for that.")
    return found


def _of_the_task(task: TaskSummary, outline: Outline) -> list[str]:
    found = [*_size(task), *_exclusions(task), *_sites(task, outline), *_confounders(task, outline), *_gaps(task)]
    if "calls" in task.details:
        rows = task.details["calls"][["positive", "negative"]].sum()  # a person with several visits counts for each
        share = rows["positive"] / rows.sum()
        found.append(
            f"Probabilities and predictive values hold where {share:.0%} of those tested are "
            f"{task.class_names['positive']}, "
            "as here. They differ at another prevalence."
        )
    return [*found, CENSORING] if task.kind == TimeToEvent.kind else found


def _size(task: TaskSummary) -> list[str]:
    name = "event" if task.kind == TimeToEvent.kind else min(task.scored, key=task.scored.__getitem__)
    if task.scored[name] >= FEW_OUTCOMES:
        return []
    who = (
        f"are {task.class_names[name]}"
        if task.kind in CATEGORICAL
        else "had the event"
        if name == "event"
        else "have a value"
    )
    return [
        f"Only {people(task.scored[name])} {who}, so calibration, subgroups and small gains are measured only roughly."
    ]


def _exclusions(task: TaskSummary) -> list[str]:
    """Those with another diagnosis were never meant to take part."""
    lost = [each for each in task.cohort.exclusions if not each.is_by_design]
    count, sites = (
        sum(each.people for each in lost),
        list(dict.fromkeys(name for each in lost for name in each.whole_sites)),
    )
    if not sites and count < MANY_EXCLUDED * (count + task.cohort.people):
        return []
    whole = f", among them everyone from {_some(sites)}" if sites else ""
    return [f"{people(count)} were excluded for lack of data{whole}. The results may not hold for people like them."]


def _sites(task: TaskSummary, outline: Outline) -> list[str]:
    if task.site is None:
        return ["No site or scanner was named, so any differences between sites were neither measured nor removed."]
    if task.cohort.sites == 1:
        return ["Everyone is from one site."]
    if outline.settings["evaluation"]["group"] == task.site:
        return []
    return [
        f"The folds mix the {task.cohort.sites} sites, so the figures are for new people at these sites, and not for a "
        "new site."
    ]


def _confounders(task: TaskSummary, outline: Outline) -> list[str]:
    table, settings = task.cohort.by_outcome, outline.settings
    if "SMD" not in table:
        return []
    adjusted = [*settings["regress_out"], task.site]  # the sites have a section of their own
    candidates = [name for name in (*settings["covariates"], *settings["subgroups"]) if name not in adjusted]
    unequal = (
        table[table.variable.isin(candidates) & (table.SMD >= LARGE_SMD)].groupby("variable", sort=False).SMD.max()
    )
    if unequal.empty:
        return []
    named = listed([f"{outline.shown(name)} (SMD {smd:.2f})" for name, smd in unequal.items()])
    return [f"The outcome groups differ in {named}. That was not adjusted for, so the model may partly reflect it."]


def _gaps(task: TaskSummary) -> list[str]:
    found = []
    for each in task.cohort.gaps:
        if each.lacking_sites:
            found.append(
                f"Nobody at {_some(each.lacking_sites)} has {each.modality}, so who has it depends on the site."
            )
        if each.following_sites:
            found.append(f"Some sites never measured {each.following_sites} of the features of {each.modality}.")
    if any(each.people < task.cohort.people for each in task.cohort.gaps):
        found.append(
            "The overall figures are for this cohort's mix of modalities. They may be worse for people who have fewer."
        )
    return found


def _some(names: Sequence[str]) -> str:
    return listed(names) if len(names) <= 4 else f"{len(names)} sites"
