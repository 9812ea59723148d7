"""The report, section by section."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from viewalign.core.files import write_text
from viewalign.report.answer import answer_table, cautions
from viewalign.report.cohort import cohort_section, image_cautions, image_section
from viewalign.report.exhibit import Section
from viewalign.report.html import render
from viewalign.report.methods import methods_section
from viewalign.report.model import model_sections
from viewalign.report.outline import Outline
from viewalign.report.performance import (
    ablations,
    breakdowns,
    comparison_table,
    complete_cases,
    metric_tables,
    ranking,
    roc_curves,
    run_times,
)
from viewalign.report.results import TaskResults
from viewalign.report.spectral import spectral_section
from viewalign.report.vahl import vahl_exhibits


def write_report(
    outline: Outline, found: Mapping[str, pd.DataFrame], page: Path, figures: Path, settings: Path
) -> None:
    """`found` has the records of each stage, which are empty if it did not run."""
    runs = found["runs"]
    tasks = [TaskResults(name, outline, runs[runs.task == name]) for name in outline.tasks]
    answer = answer_table(tasks, found["permutations"].reindex(columns=["task", "AUC"]))
    warnings = [text for task in tasks for text in cautions(task)] + outline.notes
    sections = [Section("Ranking", exhibits=[ranking(task) for task in tasks]), cohort_section(outline)]
    for task in tasks:
        sections += [_task_section(task), *model_sections(task, found["weights"], found["external"])]
    if len(scans := found["scan_counts"]):
        warnings += image_cautions(scans)
        sections.append(image_section(scans))
    for digest in found["spectral"].to_dict("records"):
        sections.append(spectral_section(digest, outline.atlases.get(outline.settings["spectral"]["primary"])))
    sections.append(methods_section(outline, runs))

    for exhibit in (answer, *(exhibit for section in sections for exhibit in section.exhibits)):
        exhibit.save(figures)
    resolved = json.dumps(outline.settings | {"versions": outline.versions}, indent=2, ensure_ascii=False)
    write_text(resolved, settings)
    write_text(
        render("report.html", outline=outline, answer=answer, warnings=warnings, sections=sections, settings=resolved),
        page,
    )


def _task_section(task: TaskResults) -> Section:
    tables = [*metric_tables(task), *comparison_table(task), *breakdowns(task)]
    figures = [roc_curves(task), *complete_cases(task), *ablations(task), *vahl_exhibits(task), run_times(task)]
    return Section(f"Results: {task.name}", exhibits=tables + figures)
