"""The settings of the pieces of work that take scans to features.

`contents` is always the files that a job reads, each with its digest, so that it is redone when one of them changes.
"""

from dataclasses import dataclass
from pathlib import Path

from viewalign.imaging.recipe import AtlasSource, Recipe


@dataclass(frozen=True)
class T1Job:
    """One `subject`'s raw T1. The other fields are the arguments of `process_t1`."""

    subject: str
    path: Path
    recipe: Recipe
    mask: Path | None
    template: Path | None
    resolution: float
    contents: list[tuple[Path, str]]


@dataclass(frozen=True)
class PetJob:
    """One `subject`'s raw PET at `path`, to be measured by `recipe`."""

    subject: str
    path: Path
    recipe: Recipe
    contents: list[tuple[Path, str]]


@dataclass(frozen=True)
class Scan:
    """An image at `path`. `key` is a digest of all that decides its record."""

    path: Path
    key: str
    contents: list[tuple[Path, str]]


@dataclass(frozen=True)
class BatchJob:
    """Some images in the atlas's space. The fields are the arguments of `measure_scans`."""

    scans: dict[str, Scan]
    recipe: Recipe


@dataclass(frozen=True)
class ChecksJob:
    """The page of image checks.

    Attributes
    ----------
    records : for each modality, the files of its scans' records.
    excluded, accepted, icv : as in `check_table`.
    labels : each subject's diagnosis, with the rare ones pooled.
    simulated : whether the scans are made up.
    """

    records: dict[str, list[str]]
    excluded: dict[str, list[str]]
    accepted: dict[str, list[str]]
    icv: dict[str, dict[str, float] | None]
    labels: dict[str, str]
    simulated: bool


@dataclass(frozen=True)
class GatherJob:
    """One modality's features, in the regions of `atlas`. The other fields are as in `gather_features`."""

    name: str
    atlas: AtlasSource
    accepted: list[str]
    icv: dict[str, float] | None
