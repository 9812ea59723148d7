"""The flow of participants, from the subjects table to the analysis."""

import textwrap
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.text import printable
from viewalign.evaluation.results import Exclusion, TaskSummary
from viewalign.report.exhibit import Exhibit, exhibit_name
from viewalign.report.outline import Outline
from viewalign.report.style import GREY, SINGLE
from viewalign.report.wording import counted, listed, people

MOST_NAMED = 4
LINE, PADDING, ARROW = 0.125, 0.1, 0.2  # inches
WIDE, NARROW = 54, 38  # characters


def flow_sentence(task: TaskSummary, outline: Outline) -> str:
    """Who was left out and why, and who remains."""
    text = f"The subjects table has {people(outline.n_subjects)}"
    if outline.unselected:
        text += f", after {_unselected(outline)} were left out"
    if not task.cohort.exclusions:
        return f"{text}, and all were analysed{_classes(task)}."
    reasons = "; ".join(map(_exclusion, task.cohort.exclusions))
    return f"{text}. We excluded {reasons}. That leaves {people(task.cohort.people)}{_classes(task)}."


def flow_figure(task: TaskSummary, outline: Outline) -> Exhibit:
    """Boxes from top to bottom, with the exclusions to the side."""
    cohort = task.cohort
    rows = [("start", f"{people(outline.n_subjects)} in the subjects table", outline.n_subjects)]
    if outline.unselected:
        rows.append(("start", f"({_unselected(outline)} are not counted)", outline.unselected))
    rows += [("excluded", _exclusion(each), each.people) for each in cohort.exclusions]
    rows.append(("analysed", f"{people(cohort.people)} analysed{_classes(task)}", cohort.people))
    rows += [("modalities", f"{each.people:,} have {each.modality}", each.people) for each in cohort.gaps]
    table = pd.DataFrame(rows, columns=["stage", "text", "count"])
    boxes = {stage: _lines(stage, part.text) for stage, part in table.groupby("stage", sort=False)}
    height = sum(LINE * len(lines) + PADDING + ARROW for lines in boxes.values())
    name, draw = exhibit_name("flow", task.name), partial(_draw, boxes, height)
    return Exhibit(name, "Participant flow", "", table, draw, (SINGLE, height))


def _unselected(outline: Outline) -> str:
    columns = listed(list(outline.settings["subjects"]["where"]))
    return f"{counted(outline.unselected, 'row')} with other values of {columns}"


def _classes(task: TaskSummary) -> str:
    cohort = task.cohort
    sizes = [f"{count:,} {task.class_names[name]}" for name, count in cohort.counts.items()]
    text = f": {listed(sizes)}" if len(sizes) > 1 else ""
    if sum(cohort.counts.values()) > cohort.people:
        text += " (some are in more than one group)"
    return text + f", with {cohort.rows:,} rows in all" if cohort.rows > cohort.people else text


def _exclusion(found: Exclusion) -> str:
    text = (
        f"{found.people:,} {found.reason}"
        if found.reason.startswith("in ")
        else f"{found.people:,} with {found.reason}"
    )
    if found.is_by_design and found.labels:
        text += f" ({_commonest(found.labels)})"
    sites = found.whole_sites
    if len(sites) == 1:
        (name, count), *_ = sites.items()
        share = "all" if count == found.people else f"{count:,} of them"
        text += f", {share} from the site {name}, which is thereby left out whole"
    elif sites:
        text += f", including {len(sites)} sites that are left out whole ({_commonest(sites)})"
    return text


def _commonest(counts: dict[str, int]) -> str:
    named = [f"{count:,} {name}" for name, count in counts.items()]
    return ", ".join(named if len(named) <= MOST_NAMED else [*named[: MOST_NAMED - 1], "and others"])


def _lines(stage: str, texts: pd.Series) -> list[str]:
    if stage == "excluded":
        wrapped = (
            textwrap.wrap(printable(text), NARROW, initial_indent="• ", subsequent_indent="\u00a0" * 2)
            for text in texts
        )
        return ["Excluded:", *(line for lines in wrapped for line in lines)]
    return [line for text in texts for line in textwrap.wrap(printable(text), WIDE)]


def _draw(boxes: dict[str, list[str]], height: float, figure: Figure, _: pd.DataFrame) -> None:
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, SINGLE), ylim=(height, 0))
    axes.set_axis_off()
    left, right, trunk, indent = 0.05, SINGLE - 0.05, 0.45, 0.85
    arrow = {"arrowstyle": "-|>", "color": GREY, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    top, above = ARROW / 2, None
    for stage, lines in boxes.items():
        bottom, start = top + LINE * len(lines) + PADDING, indent if stage == "excluded" else left
        axes.fill([start, right, right, start], [top, top, bottom, bottom], fill=False, color=GREY, linewidth=0.8)
        for number, line in enumerate(lines):
            axes.text(start + 0.08, top + PADDING / 2 + LINE * (number + 0.55), line, va="center", fontsize=7.5)
        if stage == "excluded":
            axes.annotate("", (indent, (top + bottom) / 2), (trunk, (top + bottom) / 2), arrowprops=arrow)
        else:
            if above is not None:
                axes.annotate("", (trunk, top), (trunk, above), arrowprops=arrow)
            above = bottom
        top = bottom + ARROW
