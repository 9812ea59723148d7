"""The plan of one image modality."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from viewalign.config.images import ImageModality
from viewalign.config.schema import Config
from viewalign.config.tracers import tracer_named
from viewalign.core.errors import InputError, listing, suggestion, within
from viewalign.core.notes import Note
from viewalign.imaging.gather import Failure, failed_scans
from viewalign.imaging.recipe import AtlasSource, Recipe, ScanFile
from viewalign.imaging.volume import open_image
from viewalign.plan.image_files import inspect_images, inspect_pets
from viewalign.plan.image_recipes import pet_recipe, plain_recipe, regions_of
from viewalign.plan.origin import Origin
from viewalign.readers.bids import refuse_mixtures
from viewalign.readers.identifiers import loose_id
from viewalign.readers.numbers import read_numbers
from viewalign.readers.scans import find_by_pattern, find_scans
from viewalign.readers.subjects import Subjects

ANATOMICAL = ("t1", "segmentation")  # the kinds in whose regions a raw PET can be measured
MOST_HEAD_RATIO = 3.0  # to the median intracranial volume
MEND_OR_EXCLUDE = "Mend them, or list their subjects under their modality's `exclude_subjects:`."


@dataclass(frozen=True)
class ImagePlan:
    """One modality whose features are still to be measured.

    Attributes
    ----------
    source, recipe : its settings, and what to measure.
    scans, masks : each subject's image, and any brain mask.
    excluded, accepted : the subjects whose scans the config leaves out, and those that it keeps despite a check.
    icv : each subject's intracranial volume, if the config gives it.
    template : for a raw T1 that is measured in an atlas, any template of the user's own.
    anatomy : for a raw PET, the modality in whose regions it is measured.
    notes : for the user.
    """

    source: ImageModality
    recipe: Recipe
    scans: dict[str, ScanFile]
    masks: dict[str, Path]
    excluded: list[str]
    accepted: list[str]
    icv: dict[str, float] | None
    template: Path | None
    anatomy: str | None
    notes: list[Note]

    @property
    def subjects(self) -> np.ndarray:
        """The IDs of those who have the modality."""
        return np.array(list(self.scans), dtype=str)

    @property
    def feature_names(self) -> list[str]:
        """The recipe's."""
        return self.recipe.feature_names

    @property
    def is_segmented(self) -> bool:
        """Whether each scan is measured in its own regions, and not in an atlas."""
        return not isinstance(self.recipe.regions, AtlasSource)

    def file_faults(self, name: str) -> list[Failure]:
        """Those that show in a header or a sidecar, under the modality's `name`."""
        return _file_faults(name, self.scans)


def plan_images(
    sources: dict[str, ImageModality],
    config: Config,
    subjects: Subjects,
    origin: Origin,
    trained: Mapping[str, Recipe],
) -> dict[str, ImagePlan]:
    """Find and inspect the scans of the `sources`. For an external cohort, `trained` has the main one's recipes.

    A file with a fault does not stop the plan, so that a run can name it together with those that fail later.
    """
    if config.registration.template:
        open_image(config.registration.template)
    plans: dict[str, ImagePlan] = {}
    for name, source in sorted(sources.items(), key=lambda item: item[1].kind not in ANATOMICAL):
        with within(f"{origin.name}: modalities.{name}"):
            plans[name] = _plan(name, source, config, subjects, origin.folder, plans, trained.get(name))
    return plans


def _file_faults(name: str, scans: Mapping[str, ScanFile]) -> list[Failure]:
    return [(name, subject, file.fault) for subject, file in scans.items() if file.fault]


def _plan(
    name: str,
    source: ImageModality,
    config: Config,
    subjects: Subjects,
    folder: Path,
    earlier: Mapping[str, ImagePlan],
    trained: Recipe | None,
) -> ImagePlan:
    anatomy = _anatomy(source, earlier) if source.kind == "pet" and source.space == "native" else None
    on = earlier[anatomy] if anatomy else None
    paths, notes = find_scans(name, source, subjects)
    excluded = _excluded(source, paths, subjects, anatomy, on)
    paths = {subject: path for subject, path in paths.items() if subject not in excluded}
    if excluded:
        notes.append(Note(f"{name}: the config excludes {len(excluded)} scans.", excluded))
    if source.bids:
        refuse_mixtures(paths.values(), source)

    masks = find_by_pattern(name, source.masks, subjects)[0] if source.masks else {}
    if source.kind == "pet":
        scans, tracers = inspect_pets(paths, source, source.tracer or (trained.tracers if trained else ()))
    else:
        scans, tracers = inspect_images(paths, masks), []
    faults = _file_faults(name, scans)
    if len(faults) == len(scans):
        raise failed_scans(faults, MEND_OR_EXCLUDE)
    if faults:
        text = "cannot be used, and will stop the run once the rest are checked. `viewalign check` says why."
        notes.append(Note(f"{name}: {len(faults)} scans {text}", [subject for _, subject, _ in faults]))

    sound = [file.path for file in scans.values() if not file.fault]
    regions = regions_of(source, config, sound, on.recipe if on else None)
    if source.kind == "pet":
        in_segmentation = on is not None and on.source.kind == "segmentation"
        recipe = pet_recipe(source, regions, tracers, in_segmentation, folder)
    else:
        recipe = plain_recipe(source, regions)
    if trained and trained.kind == recipe.kind:
        recipe = _as_trained(recipe, trained, source)
    notes += [Note(f"{name}: {text}") for text in _remarks(source, recipe, config)]
    icv = _intracranial_volumes(source.icv, subjects, list(scans)) if source.icv else None
    accepted = _named(source.accept_subjects, subjects)
    template = config.registration.template if isinstance(regions, AtlasSource) else None
    return ImagePlan(source, recipe, scans, masks, excluded, accepted, icv, template, anatomy, notes)


def _excluded(
    source: ImageModality, paths: Mapping[str, Path], subjects: Subjects, anatomy: str | None, on: ImagePlan | None
) -> list[str]:
    """A raw PET is excluded with the scan of its `anatomy`, whose plan is `on`."""
    excluded = {*_named(source.exclude_subjects, subjects), *(on.excluded if on else [])}
    without = sorted(set(paths) - excluded - set(on.scans)) if on else []
    if without:
        raise InputError(f"{listing(without)} have no {anatomy} to register to. List them under `exclude_subjects:`.")
    if excluded.issuperset(paths):
        raise InputError("every scan is excluded.")
    return [subject for subject in paths if subject in excluded]


def _named(ids: list[str], subjects: Subjects) -> list[str]:
    known = subjects.ids.tolist()
    found = []
    for text in ids:
        options = [text] if text in known else [subject for subject in known if loose_id(subject) == loose_id(text)]
        if len(options) != 1:
            raise InputError(f"{text!r} is not a subject. {suggestion(text, known)}")
        found += options
    return found


def _anatomy(source: ImageModality, earlier: Mapping[str, ImagePlan]) -> str:
    options = [name for name, plan in earlier.items() if plan.source.kind in ANATOMICAL]
    if not options:
        raise InputError(
            "a raw PET needs a modality of kind t1 or segmentation. If it is in the atlas's space, add "
            "`space: template`."
        )
    if source.anatomy not in options and (source.anatomy or len(options) > 1):
        raise InputError(f"say with `anatomy:` which modality to measure it in: {listing(options)}.")
    return source.anatomy or options[0]


def _as_trained(recipe: Recipe, trained: Recipe, source: ImageModality) -> Recipe:
    """An external cohort's features must mean what the main cohort's do, whatever its own sidecars say."""
    ours, theirs = ({tracer_named(name).family for name in each.tracers} - {None} for each in (trained, recipe))
    if ours and theirs and ours != theirs:
        raise InputError(f"its tracer is {listing(recipe.tracers)}, and the main cohort's {listing(trained.tracers)}.")
    return replace(
        recipe,
        reference=recipe.reference if source.reference else trained.reference,
        composite=recipe.composite if source.composite else trained.composite,
    )


def _remarks(source: ImageModality, recipe: Recipe, config: Config) -> list[str]:
    """What a user might not expect of the recipe."""
    in_atlas = isinstance(recipe.regions, AtlasSource)
    remarks = []
    if source.kind == "segmentation" and not source.icv:
        remarks.append("the volumes are in cubic millimetres, and are not corrected for head size; `icv:` does that.")
    if source.kind == "t1" and in_atlas and not source.icv:
        remarks.append("as in the VAHL paper, the volumes are divided by the brain's own, which hides global atrophy.")
    if source.kind == "t1" and not in_atlas and config.registration.template:
        remarks.append("registration.template is used only with an `atlas`, and these are each subject's own regions.")
    if source.kind == "pet":
        known = bool(recipe.tracers) and tracer_named(recipe.tracers[0]).family is not None
        if not known:
            what = f"{listing(recipe.tracers)} has no usual analysis here" if recipe.tracers else "no tracer is stated"
            reference = "the config's" if source.reference else "the vermis"
            remarks.append(f"{what}, so the reference is {reference}. Name the `tracer:` to get its usual regions.")
        elif not (recipe.composite or source.composite or source.voxel_size):
            remarks.append(
                "there is no composite, as the regions of the usual one are not here; `composite:` names some."
            )
        if len(recipe.tracers) > 1:
            remarks.append(f"it pools {listing(recipe.tracers)}, whose values are on different scales.")
    return remarks


def _intracranial_volumes(name: str, subjects: Subjects, scanned: list[str]) -> dict[str, float]:
    column = subjects.table.column(name)
    volumes = read_numbers(subjects.table, [column])[0][column].set_axis(subjects.ids)[scanned]
    if not (volumes > 0).all():
        raise subjects.table.error(
            f"no intracranial volume for {listing(volumes.index[~(volumes > 0)])}.", column=column
        )
    odd = ~(volumes / volumes.quantile(0.5, "lower")).between(1 / MOST_HEAD_RATIO, MOST_HEAD_RATIO)
    if odd.any():
        raise subjects.table.error(
            f"the intracranial volumes of {listing(volumes.index[odd])} seem to be in another unit than the rest.",
            column=column,
        )
    return volumes.to_dict()
