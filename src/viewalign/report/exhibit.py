"""The parts that a report is made of."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from viewalign.core.files import file_name, write_text, write_tsv

STYLE = {
    "text.parse_math": False,  # a $ in a user's name is a dollar sign
    "svg.hashsalt": "viewalign",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "axes.prop_cycle": cycler(color=["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]),
}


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
    folded : whether it is hidden until it is asked for.
    prose : whether its cells may wrap, as sentences do.
    """

    name: str
    title: str
    caption: str
    numbers: pd.DataFrame
    draw: Callable[[Figure, pd.DataFrame], None] | None = None
    size: tuple[float, float] = (4.6, 3.6)
    shown: pd.DataFrame | None = None
    folded: bool = False
    prose: bool = False

    @cached_property
    def svg(self) -> str:
        """The figure."""
        assert self.draw
        text = io.StringIO()
        with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
            figure = Figure(self.size, layout="constrained")
            self.draw(figure, self.numbers)
            figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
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


def exhibit_name(kind: str, *owners: str) -> str:
    """The name of an exhibit's files, for its `kind` and the task or modality that it belongs to."""
    return ".".join([kind, *map(file_name, owners)])


def shortened(name: str, most: int = 30) -> str:
    """For a figure's labels; its TSV has the whole name."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"


def with_interval(table: pd.DataFrame, digits: int = 3) -> list[str]:
    """Each row's `mean`, `low` and `high` as one text, with this many decimals."""
    rows = table[["mean", "low", "high"]].to_numpy(float)
    texts = [f"{mean:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})" for mean, low, high in rows]
    return ["n/a" if text.startswith("nan") else text.replace("nan", "n/a") for text in texts]


def mean_and_sd(summary: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row for each value of the `keys` and one column a metric, in the order of the `summary`."""
    cells = [f"{mean:.3f} ± {sd:.3f}".replace("nan", "n/a") for mean, sd in summary[["mean", "sd"]].to_numpy(float)]
    table = summary.assign(cell=cells).pivot_table("cell", keys, "metric", "first", fill_value="", sort=False)
    return table.reset_index()


@dataclass(frozen=True)
class Section:
    """A part of the page, with its `title`, any `paragraphs`, and its `exhibits`."""

    title: str
    paragraphs: Sequence[str] = ()
    exhibits: Sequence[Exhibit] = field(default_factory=list)
