"""The report, section by section."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viewalign.core.defaults import STORED_METHOD
from viewalign.core.files import write_text
from viewalign.core.target import TimeToEvent
from viewalign.evaluation.results import ExternalSummary, TaskSummary
from viewalign.imaging.checks.table import ScanCounts
from viewalign.prediction.results import FeatureWeights
from viewalign.report.added_value import added_value_table
from viewalign.report.answer import answer_table
from viewalign.report.calibration import calibration_exhibit
from viewalign.report.cautions import cautions
from viewalign.report.cohort import cohort_section, image_cautions, image_section
from viewalign.report.curves import curves
from viewalign.report.decisions import decision_exhibits, testing_exhibits
from viewalign.report.details import detail_exhibits
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.html import render
from viewalign.report.kinds import CENSORING
from viewalign.report.methods import methods_section
from viewalign.report.model import external_section, model_section
from viewalign.report.outline import Outline
from viewalign.report.performance import (
    ablations,
    comparison_table,
    complete_cases,
    metric_tables,
    ranking,
    run_times,
    site_table,
    subgroup_tables,
)
from viewalign.report.spectral import spectral_section
from viewalign.report.vahl import vahl_exhibits
from viewalign.spectral.results import SpectralSummary


@dataclass(frozen=True)
class Findings:
    """All that the report shows. A part that did not run is empty, or None."""

    outline: Outline
    tasks: Sequence[TaskSummary]
    weights: Sequence[FeatureWeights]
    external: Sequence[ExternalSummary]
    scans: ScanCounts | None
    spectral: SpectralSummary | None

    @property
    def answer(self) -> Exhibit:
        """The table that the report opens with."""
        return answer_table(self.tasks, self.external)

    @property
    def warnings(self) -> list[str]:
        """The sentences that stand beside the answer."""
        found = [text for task in self.tasks for text in cautions(task, self.external)]
        found += self.outline.notes
        return found + image_cautions(self.scans.table) if self.scans else found


def write_report(findings: Findings, page: Path, figures: Path | None) -> None:
    """Write the `page`; and, if a folder is given as `figures`, each table and figure as files."""
    answer, sections = findings.answer, _sections(findings)
    if figures:
        answer.save(figures)
        for section in sections:
            for exhibit in section.exhibits:
                exhibit.save(figures)
    text = render(
        "report.html",
        outline=findings.outline,
        answer=answer,
        warnings=findings.warnings,
        sections=sections,
        with_files=figures is not None,
    )
    write_text(text, page)


def _sections(findings: Findings) -> list[Section]:
    outline, tasks = findings.outline, findings.tasks
    weights = {each.task: each.table for each in findings.weights}
    sections = [Section("Ranking", exhibits=[ranking(task, outline) for task in tasks]), cohort_section(outline, tasks)]
    for task in tasks:
        sections.append(_task_section(task))
        if task.decisions or task.testing:
            exhibits = decision_exhibits(task.decisions, task.name, outline) + testing_exhibits(task)
            sections.append(Section(f"Decisions with {STORED_METHOD}: {task.name}", exhibits=exhibits))
        if task.name in weights and STORED_METHOD not in task.doubts.failed:
            sections.append(model_section(task, weights[task.name], outline.atlases))
        sections += [external_section(each, outline) for each in findings.external if each.task == task.name]
    if findings.scans:
        sections.append(image_section(findings.scans.table))
    if findings.spectral:
        atlas = outline.atlases.get(outline.settings["spectral"]["primary"])
        sections.append(spectral_section(findings.spectral, atlas))
    sections.append(methods_section(outline, tasks))
    return sections


def _task_section(task: TaskSummary) -> Section:
    tables = [*metric_tables(task), *comparison_table(task), *added_value_table(task), *site_table(task)]
    figures = [*curves(task), *detail_exhibits(task.details, task.name, task.primary)]
    if task.calibration:
        name, title = exhibit_name("calibration", task.name), f"{task.calibration.method}: calibration"
        figures.append(calibration_exhibit(name, title, task.calibration.fits))
    figures += [*complete_cases(task), *ablations(task), *vahl_exhibits(task), run_times(task)]
    paragraphs = [CENSORING] if task.kind == TimeToEvent.kind else []
    return Section(f"Results: {task.name}", paragraphs, [*tables, *subgroup_tables(task), *figures])
