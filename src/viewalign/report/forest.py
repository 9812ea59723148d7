"""Estimates with their intervals, one a row."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from viewalign.report.style import GUIDE, LONGEST_LABEL, Style, nth_style, shortened


def draw_forest(
    axes: Axes, table: pd.DataFrame, labels: Sequence[str], guide: float, styles: Sequence[Style] = ()
) -> None:
    """The `table`'s `mean`, `low` and `high`, from the top down, with a vertical line at `guide`."""
    places = -np.arange(len(table))
    rows = table[["mean", "low", "high"]].to_numpy(float)
    for place, (mean, low, high), style in zip(places, rows, styles or [nth_style(0)] * len(table), strict=True):
        axes.plot([low, high], [place, place], color=style.colour, linewidth=1, solid_capstyle="butt")
        axes.plot(mean, place, style.marker, color=style.colour)
    axes.axvline(guide, **GUIDE)
    axes.set_yticks(places, [shortened(label, LONGEST_LABEL) for label in labels])
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(0.4 - len(table), 0.6)
    axes.locator_params(axis="x", nbins=5)
