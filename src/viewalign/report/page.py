"""The report, section by section."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from viewalign.evaluation.metrics import fold_metrics, summarise
from viewalign.evaluation.records import predictions
from viewalign.files import file_name, write_text
from viewalign.report.exhibit import Exhibit, Section
from viewalign.report.html import render
from viewalign.report.outline import Outline
from viewalign.report.performance import metrics_table, roc_curves
from viewalign.report.spectral import spectral_section


def write_report(
    outline: Outline, runs: pd.DataFrame, extras: Mapping[str, Any], page: Path, figures: Path, settings: Path
) -> None:
    scored = predictions(runs)
    summary = summarise(fold_metrics(scored))
    sections = [_cohort(outline)]
    for task in outline.tasks:
        exhibits = [metrics_table(task, summary[summary.task == task]), roc_curves(task, scored[scored.task == task])]
        sections.append(Section(f"Results: {task}", exhibits=exhibits))
    if "scan_counts" in extras:
        sections.append(_image_checks(pd.DataFrame(extras["scan_counts"])))
    if "spectral" in extras:
        sections.append(
            spectral_section(extras["spectral"], outline.atlases.get(outline.settings["spectral"]["primary"]))
        )
    sections.append(_methods(outline))
    for section in sections:
        for exhibit in section.exhibits:
            exhibit.save(figures)
    resolved = json.dumps(outline.settings | {"versions": outline.versions}, indent=2, ensure_ascii=False)
    write_text(resolved, settings)
    primary = summary[summary.method == outline.primary].pivot(index="task", columns="metric", values="mean")
    answer = primary.loc[list(outline.tasks), ["AUC", "BAC", "SEN", "SPE"]].reset_index()
    write_text(render("report.html", outline=outline, answer=answer, sections=sections, settings=resolved), page)


def _cohort(outline: Outline) -> Section:
    paragraphs = [f"The subjects table has {outline.n_subjects} subjects."]
    exhibits = [Exhibit("modalities", "Modalities", "", pd.DataFrame(outline.modalities))]
    for name, task in outline.tasks.items():
        paragraphs += [f"{name} leaves out {count} ({reason})." for reason, count in task.left_out.items()]
        exhibits += [
            Exhibit(f"patterns.{file_name(name)}", f"{name}: who has what", "", pd.DataFrame(task.patterns)),
            Exhibit(f"views.{file_name(name)}", f"{name}: views", "", pd.DataFrame(task.views)),
        ]
    return Section("Cohort", paragraphs, exhibits)


def _image_checks(counts: pd.DataFrame) -> Section:
    caption = "Excluded scans are in no result; accepted ones failed a check and were kept by the config."
    return Section(
        "Image checks",
        ["qc.html shows each scan."],
        [Exhibit("scans", "Scans by diagnosis", caption, counts.drop(columns="failed"))],
    )


def _methods(outline: Outline) -> Section:
    seen = " It is transductive: it sees the held-out subjects' features, never their labels."
    return Section(
        "Methods",
        [f"{name}: {method.description}." + seen * method.transductive for name, method in outline.methods.items()],
    )
