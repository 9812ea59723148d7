"""The parts that a report is made of."""

import base64
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from viewalign.core.files import file_name, replacing, write_text, write_tsv
from viewalign.report.style import MATPLOTLIB, SINGLE
from viewalign.report.wording import as_cells


@dataclass(frozen=True)
class Exhibit:
    """A table or a figure.

    Attributes
    ----------
    name : of its files.
    title, caption : shown above it.
    numbers : what its TSV holds.
    draw, size : for a figure, what draws the numbers, and its width and height in inches.
    shown : for a table, what the page shows in place of the numbers.
    text_columns : how many of its first columns are words rather than numbers.
    """

    name: str
    title: str
    caption: str
    numbers: pd.DataFrame
    draw: Callable[[Figure, pd.DataFrame], None] | None = None
    size: tuple[float, float] = (SINGLE, 2.7)
    shown: pd.DataFrame | None = None
    text_columns: int = 1

    @cached_property
    def cells(self) -> list[list[str]]:
        """A table as text, with its headings first."""
        return as_cells(self.numbers if self.shown is None else self.shown)

    @cached_property
    def svg(self) -> str:
        """The figure."""
        text = io.StringIO()
        with matplotlib.rc_context(MATPLOTLIB):  # type: ignore[arg-type]
            self._figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
        self._figure.set_layout_engine("none")  # the PDF keeps this layout
        return text.getvalue()

    @property
    def image(self) -> str:
        """The figure, as an address that holds it."""
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()

    def save(self, folder: Path) -> None:
        """Write its files in `folder`."""
        write_tsv(self.numbers, folder / f"{self.name}.tsv")
        if self.draw:
            write_text(self.svg, folder / f"{self.name}.svg")
            with matplotlib.rc_context(MATPLOTLIB), replacing(folder / f"{self.name}.pdf") as scratch:  # type: ignore[arg-type]
                self._figure.savefig(scratch, format="pdf", metadata={"CreationDate": None})

    @cached_property
    def _figure(self) -> Figure:
        assert self.draw
        with matplotlib.rc_context(MATPLOTLIB):  # type: ignore[arg-type]
            figure = Figure(self.size, layout="constrained")
            self.draw(figure, self.numbers)
        return figure


def exhibit_name(kind: str, *owners: str) -> str:
    """The name of an exhibit's files, for its `kind` and the task or modality that it belongs to."""
    return ".".join([kind, *map(file_name, owners)])


@dataclass(frozen=True)
class Section:
    """A part of the report. Under its `title` come any `paragraphs`, bulleted `points`, `exhibits` and smaller `parts`.

    One that is `folded` is hidden until it is asked for.
    """

    title: str
    paragraphs: Sequence[str] = ()
    exhibits: Sequence[Exhibit] = ()
    points: Sequence[str] = ()
    parts: Sequence["Section"] = ()
    folded: bool = False

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing but its title."""
        return not (self.paragraphs or self.exhibits or self.points or self.parts)

    def every_exhibit(self) -> Iterator[Exhibit]:
        """Its own and those of its parts, in the order of the page."""
        yield from self.exhibits
        for part in self.parts:
            yield from part.every_exhibit()
