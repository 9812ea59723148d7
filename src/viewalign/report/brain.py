"""Per-region values, drawn on a brain."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from viewalign.imaging.atlas import Atlas
from viewalign.imaging.recipe import RegionSource
from viewalign.report.exhibit import Exhibit
from viewalign.report.style import DOUBLE, GREY, TALLEST, shortened

# The axis that is looked along, what that is called, and the sides of the picture from left to right.
SIGHTS = (
    (0, "from the side", "back", "front"),
    (1, "from behind", "left", "right"),
    (2, "from above", "left", "right"),
)
HATCHED_FROM = 0.2  # of the largest value; in grey, the colours do not show the sign
SEEN_THROUGH = (
    "Each line of sight through the brain shows its largest value. Blue is below 0, and red above; the stronger reds "
    "are hatched."
)


def brain_exhibit(name: str, title: str, caption: str, weights: pd.DataFrame, atlas: RegionSource) -> Exhibit:
    """`weights` has the column `feature`, and one more for each row of pictures."""
    size = (DOUBLE, min(1.9 * (weights.shape[1] - 1), TALLEST))
    return Exhibit(name, title, caption, weights, partial(_draw, atlas.features()), size)


def _draw(atlas: Atlas, figure: Figure, weights: pd.DataFrame) -> None:
    sets = weights.set_index("feature").reindex(atlas.names).fillna(0)
    for row, column in zip(figure.subplots(sets.shape[1], len(SIGHTS), squeeze=False), sets, strict=True):
        volume, limit = atlas.paint(sets[column].to_dict()).data, sets[column].abs().max() or 1
        for axes, (axis, sight, left, right) in zip(row, SIGHTS, strict=True):
            seen = np.take_along_axis(volume, np.abs(volume).argmax(axis, keepdims=True), axis).squeeze(axis).T
            outline, (width, height) = atlas.labels.data.any(axis).T, np.delete(atlas.labels.spacing, axis)
            image = axes.imshow(
                np.ma.array(seen, mask=~outline),
                "RdBu_r",
                aspect=height / width,
                vmin=-limit,
                vmax=limit,
                origin="lower",
                interpolation="none",
            )
            if seen.max() > HATCHED_FROM * limit:
                axes.contourf(seen > HATCHED_FROM * limit, [0.5, 1.5], colors="none", hatches=["//////"])
            axes.contour(outline, [0.5], colors=GREY, linewidths=0.5)
            axes.text(0, 0, left, transform=axes.transAxes, fontsize=7)
            axes.text(1, 0, right, transform=axes.transAxes, fontsize=7, ha="right")
            axes.set_title(sight)
            axes.set_axis_off()
        figure.colorbar(image, ax=row, label=shortened(column, 24), shrink=0.8)
