"""What to measure in each scan of one modality, and measuring it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from viewalign.core.errors import InputError
from viewalign.imaging.atlas import AAL_CEREBRUM, Atlas, aal, one_region, read_atlas
from viewalign.imaging.regions import Regions
from viewalign.imaging.volume import Volume, load_volume

LEAST_ATLAS_COVERAGE = 0.2  # the regions' mean coverage, below which a scan fails


@dataclass(frozen=True)
class AtlasSource:
    """A label image and its regions' names; with no image, AAL, whose features are the cerebrum's."""

    image: Path | None = None
    names: tuple[tuple[int, str], ...] = ()  # each region's value in the image, and its name
    voxel_size: float | None = None  # in mm; if given, the features are cubes of this size instead of regions

    def whole(self) -> Atlas:
        """Every region, including those that are not features."""
        return _whole(self.image, self.names)

    def features(self) -> Atlas:
        """The regions or cubes that each become a feature."""
        return _features(self)


@cache
def _whole(image: Path | None, names: tuple[tuple[int, str], ...]) -> Atlas:
    return read_atlas(image, dict(names)) if image else aal()


@cache
def _features(source: AtlasSource) -> Atlas:
    regions = source.whole() if source.image else source.whole().first(AAL_CEREBRUM)
    return regions.cubes(source.voxel_size) if source.voxel_size else regions


@dataclass(frozen=True)
class Recipe:
    """How one modality's scans become features."""

    kind: str  # "t1", "gm_map", "pet" or "fa"
    atlas: AtlasSource
    as_volumes: bool = False  # sum each region to a volume, instead of averaging it
    reference: tuple[str, ...] | Path | None = None  # regions or a mask, whose mean divides the others
    min_coverage: float = 0.5  # the least share of a region that must be measured for it to have a value

    def load(self, path: Path) -> tuple[Volume, list[str]]:
        """The scan, with NaN where nothing was measured, and anything to flag about it."""
        scan, flags = load_volume(path, frames_allowed=self.kind == "pet")
        if self.kind in ("pet", "fa"):  # these are padded with exact zeros where nothing was measured
            scan = scan.like(np.where(scan.data == 0, np.nan, scan.data))
        return scan, flags

    def reference_region(self) -> Atlas | None:
        """The reference as an atlas of one region; None if the recipe has no reference."""
        if isinstance(self.reference, Path):
            mask, _ = load_volume(self.reference)
            if not np.any(mask.data > 0.5):
                raise InputError(f"{self.reference}: the reference mask is empty.")
            return one_region(mask)
        return self.atlas.whole().union(self.reference) if self.reference else None

    def lay_out(self, place: Callable[[Atlas], Regions]) -> "Ruler":
        """A ruler for one grid. `place` lays an atlas over that grid."""
        reference = self.reference_region()
        return Ruler(self, place(self.atlas.features()), place(reference) if reference else None)


@dataclass(frozen=True)
class Ruler:
    """A recipe's regions on one grid."""

    recipe: Recipe
    regions: Regions  # one for each feature
    reference: Regions | None  # the one region whose mean divides the others

    def measure(self, values: np.ndarray, path: Path) -> tuple[np.ndarray, dict[str, float], list[str]]:
        """The features, quality figures and flags of `values`, an image on this grid. `path` is for messages."""
        least = self.recipe.min_coverage
        features, coverage = self.regions.means(values, least)
        if coverage.mean() < LEAST_ATLAS_COVERAGE or not np.any(np.nan_to_num(features)):
            raise InputError(
                f"{path}: hardly overlaps the atlas, or is empty there ({coverage.mean():.0%} of it has values). "
                "Check `space` and the image's header."
            )
        quality = {"coverage": float(coverage.mean())}
        if self.recipe.as_volumes:
            features = features * self.regions.volumes()
        if self.reference:
            (level,), (covered,) = self.reference.means(values, least)
            if covered < least:
                raise InputError(f"{path}: covers {covered:.0%} of the reference region; {least:.0%} is needed.")
            if level <= 0:
                raise InputError(f"{path}: the reference region's mean is {level:g}, so it cannot divide the others.")
            features = features / level
            quality["reference coverage"] = float(covered)
        flags = ["some regions not measured"] if np.isnan(features).any() else []
        return features, quality, flags

    def outlines(self) -> np.ndarray:
        """Labels to draw over the scan: the regions, or their outer edge if they are cubes, and the reference."""
        labels = self.regions.labels.data
        if self.recipe.atlas.voxel_size:
            labels = np.minimum(labels, 1)
        if self.reference:
            labels = np.where(self.reference.labels.data > 0, -1, labels)  # negative labels get their own colour
        return labels
