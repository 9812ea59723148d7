"""How figures look: a journal's sizes, and lines that differ in more than their colour."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from viewalign.core.text import printable

SINGLE, DOUBLE = 85 / 25.4, 175 / 25.4  # a journal's column widths, in inches
TALLEST = 8.5  # inches, which leave room for a caption on a page
LONGEST_IN_A_COLUMN, LONGEST_LABEL = 32, 60  # characters
BLUE, GREY, PALE = "#00558a", "#555555", "#c8c8c8"
# Okabe and Ito's, which the colour-blind can tell apart.
COLOURS = (BLUE, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
DASHES = ("solid", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (2, 2)), (0, (7, 1.5, 1, 1.5, 1, 1.5)))
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
MATPLOTLIB = {
    "text.parse_math": False,  # a $ in a user's name is a dollar sign
    "svg.hashsalt": "viewalign",
    "svg.fonttype": "none",  # text stays text, which can be edited
    "pdf.fonttype": 42,  # the same in a PDF
    "font.family": "sans-serif",
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 8,
    "axes.titlesize": 8,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.handlelength": 3,
    "legend.columnspacing": 1.2,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "hatch.linewidth": 0.4,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
GUIDE: dict[str, Any] = {"color": "#999999", "linewidth": 0.6, "zorder": 0}  # a line for chance, or for perfection


@dataclass(frozen=True)
class Style:
    """Of one method, class or group."""

    colour: str
    dashes: Any
    marker: str

    @property
    def line(self) -> dict[str, Any]:
        """The arguments of `plot`."""
        return {"color": self.colour, "linestyle": self.dashes}


def nth_style(number: int) -> Style:
    """The first is the only solid one."""
    dashes = DASHES[1 + (number - 1) % (len(DASHES) - 1)] if number else DASHES[0]
    colour = COLOURS[1 + (number - 1) % (len(COLOURS) - 1)] if number else BLUE
    return Style(colour, dashes, MARKERS[number % len(MARKERS)])


def styles(names: Sequence[str]) -> dict[str, Style]:
    """One for each name. Given all of a study's methods, each has its own in every figure."""
    return {name: nth_style(number) for number, name in enumerate(names)}


def height_for(rows: int) -> float:
    """Of a figure with one labelled row for each of some things, in inches."""
    return 0.55 + 0.17 * rows


def width_for(labels: Iterable[str]) -> float:
    """Of a figure whose rows have these labels."""
    return SINGLE if max(map(len, labels)) <= LONGEST_IN_A_COLUMN else DOUBLE


def shortened(name: str, most: int = 30) -> str:
    """For a figure's labels; its TSV has the whole name."""
    name = printable(name)
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"
