"""The report, in the order of a paper."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from viewalign.core.files import write_text
from viewalign.report.added_value import added_value
from viewalign.report.calibration import calibration
from viewalign.report.checklist import checklist
from viewalign.report.conclusion import SIMULATED
from viewalign.report.decisions import decisions
from viewalign.report.discrimination import discrimination
from viewalign.report.exhibit import Section
from viewalign.report.external import external_validation
from viewalign.report.findings import Findings
from viewalign.report.html import render
from viewalign.report.limits import limits
from viewalign.report.methods import methods_section
from viewalign.report.participants import image_section, participants
from viewalign.report.spectral import spectral_section
from viewalign.report.subgroups import subgroups
from viewalign.report.supplement import supplements
from viewalign.report.weights import model_weights
from viewalign.report.word import write_word

WORD_FILE = "report.docx"
FOLDED = "These parts are folded away. Open one to read it, or before you print it."


def write_report(findings: Findings, page: Path, figures: Path | None) -> None:
    """Write the `page`; and, if a folder is given as `figures`, each table and figure as files, and all in Word."""
    answer, conclusion, sections = findings.answer, findings.conclusion, _sections(findings)
    labels = {answer.name: ""} | _labels(sections)
    if figures:
        said = [SIMULATED] * conclusion.simulated + conclusion.answers + conclusion.added_values
        whole = [Section("Answer", said, [answer], findings.warnings), *sections]
        for section in whole:
            for exhibit in section.every_exhibit():
                exhibit.save(figures)
        write_word("viewalign report", whole, labels, figures / WORD_FILE)
    text = render(
        "report.html",
        outline=findings.outline,
        conclusion=conclusion,
        answer=answer,
        sections=sections,
        labels=labels,
        folder=figures.name if figures else None,
    )
    write_text(text, page)


def _sections(findings: Findings) -> list[Section]:
    outline, tasks = findings.outline, findings.tasks
    weights = {each.task: each.table for each in findings.weights}
    external = {each.task: each for each in findings.external}

    def topic(title: str, by_task: Iterable[Section]) -> Section:
        parts = [part for part in by_task if not part.is_empty]
        if parts and len(tasks) == 1:
            return replace(parts[0], title=title)
        return Section(title, parts=[_named_after_its_task(part) for part in parts])

    who = topic("Participants", (participants(task, outline) for task in tasks))
    sections = [
        replace(who, parts=[*who.parts, image_section(findings.scans.table)]) if findings.scans else who,
        topic("Discrimination", (discrimination(task, outline) for task in tasks)),
        topic("Calibration", map(calibration, tasks)),
        topic("Added value", map(added_value, tasks)),
        topic("Subgroups and sites", (subgroups(task, outline) for task in tasks)),
        topic("What the model uses", (model_weights(task, weights.get(task.name), outline) for task in tasks)),
        topic("Clinical decisions", (decisions(task, outline) for task in tasks)),
        topic("External validation", (external_validation(task, external.get(task.name), outline) for task in tasks)),
    ]
    if findings.spectral:
        sections.append(spectral_section(findings.spectral, outline, {task.name: task.class_names for task in tasks}))
    sections = [section for section in (*sections, limits(findings), methods_section(findings)) if not section.is_empty]
    present = {"Answer", *(section.title for section in sections)}
    present |= {f"{section.title}: {part.title}" for section in sections for part in section.parts}
    return [
        *sections,
        checklist(present, has_sites=any(task.within_sites is not None for task in tasks)),
        Section("Supplement", [FOLDED], parts=[part for task in tasks for part in supplements(task, outline)]),
    ]


def _named_after_its_task(part: Section) -> Section:
    """An exhibit may be pages away from the task's heading, or be copied out alone."""
    return replace(part, exhibits=[replace(each, title=f"{each.title} ({part.title})") for each in part.exhibits])


def _labels(sections: Sequence[Section]) -> dict[str, str]:
    """What comes before each exhibit's title, by its name. Those that are folded away are numbered apart."""
    labels: dict[str, str] = {}
    counts: Counter[str] = Counter()

    def number(section: Section) -> None:
        for exhibit in section.exhibits:
            series = f"{'Figure' if exhibit.draw else 'Table'} {'S' if section.folded else ''}"
            counts[series] += 1
            labels[exhibit.name] = f"{series}{counts[series]}. "
        for part in section.parts:
            number(part)

    for section in sections:
        number(section)
    return labels
