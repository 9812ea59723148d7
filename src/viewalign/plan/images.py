"""The plan of one image modality."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from viewalign.config.images import CustomAtlas, ImageModality
from viewalign.config.schema import Config
from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError, listing, suggestion, within
from viewalign.core.notes import Note
from viewalign.imaging.atlas import AAL_VERMIS
from viewalign.imaging.recipe import AtlasSource, Recipe
from viewalign.imaging.volume import IMAGE_SUFFIXES, open_image
from viewalign.plan.origin import Origin
from viewalign.readers.identifiers import loose_id
from viewalign.readers.numbers import read_numbers
from viewalign.readers.scans import find_by_pattern, find_scans
from viewalign.readers.subjects import Subjects
from viewalign.readers.table import read_table

MOST_FAULTS_SHOWN = 10


@dataclass(frozen=True)
class ImagePlan:
    """One modality whose features are still to be measured.

    Attributes
    ----------
    source, recipe : its settings, and what to measure.
    scans, masks : each subject's image, and any brain mask.
    excluded, accepted : the subjects whose scans the config leaves out, and those that it keeps despite a check.
    icv : each subject's intracranial volume, if the features are divided by it.
    anatomy : for a raw PET, the T1 modality.
    notes : for the user.
    """

    source: ImageModality
    recipe: Recipe
    scans: dict[str, Path]
    masks: dict[str, Path]
    excluded: list[str]
    accepted: list[str]
    icv: dict[str, float] | None
    anatomy: str | None
    notes: list[Note]

    @property
    def subjects(self) -> np.ndarray:
        """The IDs of those who have the modality."""
        return np.array(list(self.scans), dtype=str)

    @property
    def feature_names(self) -> list[str]:
        """The atlas's regions."""
        return list(self.recipe.atlas.features().names)


def plan_images(
    sources: dict[str, ImageModality], config: Config, subjects: Subjects, origin: Origin
) -> dict[str, ImagePlan]:
    """Find and check the scans of each of the `sources`, the T1s first."""
    atlas = _atlas(config.atlas) if isinstance(config.atlas, CustomAtlas) else AtlasSource()
    if config.registration.template:
        open_image(config.registration.template)
    plans: dict[str, ImagePlan] = {}
    for name, source in sorted(sources.items(), key=lambda item: item[1].kind != "t1"):
        with within(f"{origin.name}: modalities.{name}"):
            plans[name] = _plan(name, source, _recipe(source, atlas, origin.folder), subjects, plans)
    return plans


def _atlas(atlas: CustomAtlas) -> AtlasSource:
    table = read_table(TableSource(table=atlas.labels, id="name"))
    (indices,) = read_numbers(table, [table.column("index")])[0].to_numpy().T
    if np.any(indices % 1 != 0) or len(set(indices)) < len(indices):
        raise table.error("each region needs a whole number of its own in the column 'index'.")
    names = sorted((int(index), name) for index, name in zip(indices, table.ids, strict=True) if index != 0)
    return AtlasSource(atlas.image, tuple(names))


def _recipe(source: ImageModality, atlas: AtlasSource, folder: Path) -> Recipe:
    reference: tuple[str, ...] | Path | None = None
    if source.kind == "pet":
        if source.reference is None and atlas.image:
            raise InputError("with your own atlas, PET needs `reference:`: some of its regions, a mask, or none.")
        reference = tuple(source.reference or AAL_VERMIS)
        if len(reference) == 1 and reference[0].endswith(IMAGE_SUFFIXES):
            reference = folder / Path(reference[0]).expanduser()
        elif reference == ("none",):
            reference = None
    as_volumes = source.kind == "t1" or bool(source.modulated)
    recipe = Recipe(
        source.kind, replace(atlas, voxel_size=source.voxel_size), as_volumes, reference, source.min_coverage
    )
    recipe.atlas.features()  # these two fail now, rather than once a scan
    recipe.reference_region()
    return recipe


def _plan(
    name: str, source: ImageModality, recipe: Recipe, subjects: Subjects, earlier: dict[str, ImagePlan]
) -> ImagePlan:
    scans, notes = find_scans(name, source, subjects)
    excluded, accepted = (_named(ids, subjects) for ids in (source.exclude_subjects, source.accept_subjects))
    anatomy = None
    if source.kind == "pet" and source.space == "native":
        anatomy = _anatomy(source, earlier)
        excluded += earlier[anatomy].excluded
        without = sorted(set(scans) - set(excluded) - set(earlier[anatomy].scans))
        if without:
            raise InputError(
                f"{listing(without)} have no {anatomy} to register to. List them under `exclude_subjects:`."
            )
    excluded = [subject for subject in scans if subject in excluded]
    scans = {subject: path for subject, path in scans.items() if subject not in excluded}
    if not scans:
        raise InputError("every scan is excluded.")
    if excluded:
        notes.append(Note(f"{name}: the config excludes {len(excluded)} scans.", excluded))
    masks = find_by_pattern(name, source.masks, subjects)[0] if source.masks else {}
    _check_headers(scans, masks, source.kind)
    icv = _intracranial_volumes(source.icv, subjects, list(scans)) if source.icv else None
    return ImagePlan(source, recipe, scans, masks, excluded, accepted, icv, anatomy, notes)


def _named(ids: list[str], subjects: Subjects) -> list[str]:
    known = subjects.ids.tolist()
    found = []
    for text in ids:
        options = [text] if text in known else [subject for subject in known if loose_id(subject) == loose_id(text)]
        if len(options) != 1:
            raise InputError(f"{text!r} is not a subject. {suggestion(text, known)}")
        found += options
    return found


def _anatomy(source: ImageModality, earlier: dict[str, ImagePlan]) -> str:
    options = [name for name, plan in earlier.items() if plan.source.kind == "t1"]
    if not options:
        raise InputError("a raw PET needs a modality of kind t1. If it is in the atlas's space, add `space: template`.")
    if source.anatomy not in options and (source.anatomy or len(options) > 1):
        raise InputError(f"say with `anatomy:` which T1 to register to: {listing(options)}.")
    return source.anatomy or options[0]


def _check_headers(scans: dict[str, Path], masks: dict[str, Path], kind: str) -> None:
    faults = []
    for subject, path in scans.items():
        try:
            open_image(path, frames_allowed=kind == "pet")
            if subject in masks:
                open_image(masks[subject])
        except InputError as error:
            faults.append(f"\n  {subject}: {error}")
    if faults:
        raise InputError(
            f"{len(faults)} scans cannot be used. Mend them, or list their subjects under `exclude_subjects:`."
            + "".join(faults[:MOST_FAULTS_SHOWN])
        )


def _intracranial_volumes(name: str, subjects: Subjects, scanned: list[str]) -> dict[str, float]:
    column = subjects.table.column(name)
    volumes = read_numbers(subjects.table, [column])[0][column].set_axis(subjects.ids)[scanned]
    if not (volumes > 0).all():
        raise subjects.table.error(
            f"no intracranial volume for {listing(volumes.index[~(volumes > 0)])}.", column=column
        )
    return volumes.to_dict()
