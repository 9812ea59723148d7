"""One printable page a subject."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError, listing
from viewalign.core.files import file_name, write_text
from viewalign.core.progress import progress
from viewalign.prediction.results import Card, SubjectSheet
from viewalign.report.brain import brain_exhibit
from viewalign.report.card import purpose
from viewalign.report.exhibit import Exhibit
from viewalign.report.html import render
from viewalign.report.subject_result import Result, next_test_of, result_of
from viewalign.report.wording import listed, with_interval

MARK = b'<meta name="generator" content="viewalign predict">'
MOST_LISTED, MOST_LISTED_BESIDE_A_BRAIN = 12, 8  # the others are folded away, so that the page fits one sheet


def write_pages(
    card: Card, subjects: Sequence[str], sheets: Iterable[SubjectSheet], folder: Path, force: bool = False
) -> None:
    """One for each of the `subjects`, from their `sheets`. Without `force`, only such pages are replaced."""
    paths = pd.Series([folder / f"{file_name(subject)}.html" for subject in subjects], subjects)
    clashing = paths.map(lambda path: path.name.casefold()).duplicated(keep=False)
    if clashing.any():
        raise InputError(f"The IDs {listing(paths.index[clashing])} differ only in case, so their pages could clash.")
    foreign = [path for path in paths if path.exists() and MARK not in path.read_bytes()]
    if foreign and not force:
        raise InputError(f"{listing(foreign)} would be overwritten. Choose another folder for the pages.")
    for sheet in progress(sheets, "pages", len(paths)):
        write_text(subject_page(card, sheet), paths[sheet.row["subject_id"]])


def subject_page(card: Card, sheet: SubjectSheet) -> str:
    """The page's HTML."""
    row, study = sheet.row, card.provenance
    used = row["modalities"].split("+") if row["modalities"] else []
    result = result_of(card, row) if used else None
    is_explained = bool(used and study)
    brains = _brains(sheet, used, result) if result and study else []
    values = _with_places(sheet.values)
    most = MOST_LISTED_BESIDE_A_BRAIN if brains else MOST_LISTED
    parts = {name: row[f"contribution_{name}"] for name in used} if is_explained else {}
    held_out = study.metrics[study.metrics.metric == study.main_metric] if study else None
    return render(
        "subject.html",
        card=card,
        purpose=purpose(card),
        row=row,
        used=listed(used) if used else "",
        problems=sheet.problems,
        result=result,
        next_test=next_test_of(card, row, set(sheet.values.modality)) if is_explained else None,
        parts=parts,
        largest_part=max(map(abs, parts.values()), default=0) or 1,
        values=values.iloc[:most],
        other_values=values.iloc[most:],
        largest_value=np.nan_to_num(values.contribution.abs().max()) or 1,
        brains=brains,
        held_out=None if held_out is None else with_interval(held_out, digits=2)[0],
    )


def _with_places(values: pd.DataFrame) -> pd.DataFrame:
    """The largest contributions first. `place` is 0 at the low end of the controls' range, and 1 at the high end."""
    width = (values.high - values.low).where(values.high > values.low)
    values = values.assign(place=((values.value - values.low) / width).clip(-1, 2))
    return values.sort_values("contribution", key=np.abs, ascending=False, kind="stable")


def _brains(sheet: SubjectSheet, used: Sequence[str], result: Result) -> list[Exhibit]:
    caption = (
        f"Red (hatched) points to {result.above}, blue to {result.below}. Each line of sight shows its largest region."
    )
    return [
        brain_exhibit("", f"{name}: where the contributions lie", caption, rows[["feature", "contribution"]], atlas)
        for name, atlas in sheet.atlases.items()
        if name in used and len(rows := sheet.values[sheet.values.modality == name])
    ]
