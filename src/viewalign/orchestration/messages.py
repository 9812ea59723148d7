"""What a run says at its start and at its end. Each is held to a few lines, and says where the rest is."""

from collections.abc import Sequence
from pathlib import Path

from viewalign.core.notes import Note
from viewalign.core.records import load_all
from viewalign.orchestration.paths import CONCLUSION, REPORT
from viewalign.plan.overview import modality_counts
from viewalign.plan.study import Plan
from viewalign.report.conclusion import SIMULATED, Conclusion
from viewalign.report.wording import counted, listed

MOST_TASKS, MOST_NOTES, MOST_CLOSING_LINES = 6, 6, 14  # with the progress and any remarks, 40 in all
IN_CHECK, IN_REPORT = "`viewalign check` lists", "the report has"


def opening(plan: Plan, notes: Sequence[Note]) -> list[str]:
    """What was found."""
    kind = "simulated subject" if plan.cohort.subjects.simulated else "subject"
    modalities = [
        f"{row.modality} ({row.subjects:,} subjects, {counted(row.features, 'feature')})"
        for row in modality_counts(plan).itertuples()
    ]
    tasks = []
    for name, task in plan.tasks.items():
        sample = task.sample
        sizes = [
            f"{count:,} {sample.class_names[of]}"
            for of, count in sample.target.counts_beside_total(sample.people).items()
        ]
        who = listed(sizes) if sizes else counted(len(set(sample.people)), "subject")
        left_out = sum(sample.left_out.values())
        tasks.append(f"Task {name}: {who}" + (f"; {left_out:,} left out." if left_out else "."))
    methods = [name for name, method in plan.methods.items() if method.tasks]
    return [
        f"Found {counted(plan.cohort.people.who.nunique(), kind)}, with {listed(modalities)}.",
        *_at_most(MOST_TASKS, tasks, f"tasks, which {IN_CHECK}"),
        *([f"Methods: {listed(methods)}."] if methods else []),
        *_at_most(MOST_NOTES, [f"Note: {note}" for note in notes], f"notes, which {IN_CHECK}"),
    ]


def answer_in(results: Path) -> list[str]:
    """The last lines of a run that has filled the folder `results`. A study with no task has no answer."""
    if (results / REPORT).exists() and (results / CONCLUSION).exists():
        return closing(load_all(Conclusion, [results / CONCLUSION])[0], results.resolve() / REPORT)
    return [f"Results: {results.resolve()}"]


def closing(conclusion: Conclusion, report: Path) -> list[str]:
    """The answers come first, and the warnings have room before the added values do."""
    lines = _at_most(MOST_TASKS, conclusion.answers, f"tasks, which {IN_REPORT}")
    warnings = [f"Warning: {text}" for text in conclusion.warnings]
    warnings = _at_most(MOST_CLOSING_LINES - len(lines), warnings, f"warnings, which {IN_REPORT}")
    if len(lines) + len(conclusion.added_values) + len(warnings) <= MOST_CLOSING_LINES:
        lines += conclusion.added_values
    return ["", *[SIMULATED] * conclusion.simulated, *lines, *warnings, "", f"Report: {report}"]


def _at_most(most: int, lines: list[str], what: str) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 1], f"There are {len(lines) - most + 1} more {what}."]
