"""Pictures of per-feature weights: on a brain if there is an atlas, and otherwise as bars."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from viewalign.imaging.atlas import Atlas
from viewalign.imaging.recipe import RegionSource
from viewalign.report.exhibit import Exhibit, shortened

MOST_BARS = 12
SIGHTS = ((0, "from the side", "P"), (1, "from behind", "L"), (2, "from above", "L"))


def weight_exhibits(
    name: str, title: str, caption: str, weights: pd.DataFrame, atlas: RegionSource | None
) -> list[Exhibit]:
    """Bars and, with an `atlas`, a brain. `name`, `title` and `caption` are as in `Exhibit`.

    `weights` has the column `feature`, and one more for each set of weights.
    """
    if len(weights) > MOST_BARS:
        caption += f" The {MOST_BARS} largest are shown."
    sets = weights.shape[1] - 1
    size = (4.6, 0.8 + 0.12 * sets + min(len(weights), MOST_BARS) * max(0.22, 0.09 * sets))
    exhibits = [Exhibit(name, title, caption, weights, _draw_bars, size)]
    if atlas:
        on_brain = "The same weights, seen through the brain: each line of sight shows its largest."
        exhibits.append(brain_exhibit(f"{name}.brain", f"{title}, on the brain", on_brain, weights, atlas))
    return exhibits


def brain_exhibit(name: str, title: str, caption: str, weights: pd.DataFrame, atlas: RegionSource) -> Exhibit:
    """The brain of `weight_exhibits` alone."""
    size = (6.2, 2.1 * (weights.shape[1] - 1))
    return Exhibit(name, title, caption, weights, partial(_draw_brain, atlas.features()), size)


def _draw_bars(figure: Figure, weights: pd.DataFrame) -> None:
    largest = weights.loc[weights.iloc[:, 1:].abs().max(axis=1).nlargest(MOST_BARS).index[::-1]]
    axes, sets = figure.subplots(), weights.columns[1:]
    for number, column in enumerate(sets):
        axes.barh(
            np.arange(len(largest)) + ((len(sets) - 1) / 2 - number) * 0.8 / len(sets),
            largest[column],
            0.8 / len(sets),
            label=shortened(column),
        )
    axes.set_yticks(range(len(largest)), [shortened(name) for name in largest.feature])
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.locator_params(axis="x", nbins=4)
    if len(sets) > 1:
        figure.legend(loc="outside lower center", ncols=2)


def _draw_brain(atlas: Atlas, figure: Figure, weights: pd.DataFrame) -> None:
    sets = weights.set_index("feature").reindex(atlas.names).fillna(0)
    for row, column in zip(figure.subplots(sets.shape[1], len(SIGHTS), squeeze=False), sets, strict=True):
        volume, limit = atlas.paint(sets[column].to_dict()).data, sets[column].abs().max() or 1
        for axes, (axis, sight, side) in zip(row, SIGHTS, strict=True):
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
            axes.contour(outline, [0.5], colors="grey", linewidths=0.6)
            axes.text(0, 0, side, transform=axes.transAxes)
            axes.set_title(sight, fontsize=8)
            axes.set_axis_off()
        figure.colorbar(image, ax=row, label=column, shrink=0.8)
