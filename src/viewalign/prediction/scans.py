"""New subjects' features from their images, by the recipe that a model was trained with."""

from collections.abc import Mapping
from pathlib import Path

from viewalign.core.errors import InputError
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.core.progress import progress
from viewalign.imaging.batches import measure_scan
from viewalign.imaging.checks.peers import compared
from viewalign.imaging.gather import failed_scans, gather_features
from viewalign.imaging.installed import require_image_tools
from viewalign.imaging.pet.frames import pet_file, tracer_of
from viewalign.imaging.pet.in_segmentation import process_pet_in_segmentation
from viewalign.imaging.recipe import AtlasSource, OwnRegions, Recipe, RegionSource, ScanFile
from viewalign.imaging.record import ScanRecord
from viewalign.imaging.volume import Volume
from viewalign.prediction.inputs import ImageRecipe


class Scanner:
    """Measures the modalities of `recipes`. `scratch` is a folder for the `images` that the model carries."""

    def __init__(self, recipes: Mapping[str, ImageRecipe], images: Mapping[str, Volume], scratch: Path) -> None:
        self._stored = recipes
        self._images = images
        self._scratch = scratch
        self.recipes = {name: self._recipe(stored) for name, stored in recipes.items()}

    def features(
        self, scans: Mapping[str, Mapping[str, Path]], icv: Mapping[str, Mapping[str, float]]
    ) -> tuple[dict[str, Features], list[Note]]:
        """Each modality's features, and the scans' flags; or one InputError for all that fail.

        `scans` is by modality and then by subject. So is `icv`, for the modalities that are divided by it.
        """
        require_image_tools(self.recipes, "")
        records: dict[str, dict[str, ScanRecord]] = {name: {} for name in scans}
        for subject in progress(sorted({subject for files in scans.values() for subject in files}), "subjects"):
            paths = {name: files[subject] for name, files in scans.items() if subject in files}
            for name, record in self._measure(paths).items():
                records[name][subject] = record
        checked = [
            (name, subject, record)
            for name in records
            for subject, record in compared(records[name], self.recipes[name]).items()
        ]
        failures = [(name, subject, record.failure) for name, subject, record in checked if record.failure]
        if failures:
            raise failed_scans(failures, "Mend them, or leave them out.")
        features = {
            name: gather_features(records[name], list(self._stored[name].features), icv.get(name)) for name in scans
        }
        flagged = [(name, subject, record.flags) for name, subject, record in checked if record.flags]
        return features, [Note(f"{name}: {'; '.join(flags)}.", [subject]) for name, subject, flags in flagged]

    def _measure(self, paths: Mapping[str, Path]) -> dict[str, ScanRecord]:
        """One subject's records, by modality."""
        records, anatomies = {}, {}
        for name in sorted(paths, key=lambda name: self._stored[name].kind == "pet"):  # a PET needs its T1 first
            stored, recipe = self._stored[name], self.recipes[name]
            file = _inspected(paths[name], recipe)
            if stored.kind == "t1":
                from viewalign.imaging.native.t1 import process_t1

                found = process_t1(file, recipe, None, self._file(stored.template), stored.resolution)
                records[name], anatomies[name] = found.record, found.anatomy
            elif stored.anatomy is None:
                records[name] = measure_scan(file, recipe)
            elif stored.anatomy not in paths:
                failure = f"{file.path}: a raw PET needs the subject's {stored.anatomy} image too."
                records[name] = ScanRecord(failure=failure)
            elif stored.anatomy in anatomies:
                from viewalign.imaging.native.pet import process_pet

                records[name], _ = process_pet(file, recipe, anatomies[stored.anatomy])
            else:
                records[name], _ = process_pet_in_segmentation(file, recipe, paths[stored.anatomy])
        return records

    def _recipe(self, stored: ImageRecipe) -> Recipe:
        names = tuple((index, region) for index, region in stored.regions)
        regions: RegionSource
        if stored.region_source == "atlas":
            regions = AtlasSource(self._file("atlas"), names, stored.voxel_size)
        else:
            measured = tuple(row for row in names if row[1] in stored.features)
            regions = OwnRegions(names, measured, freesurfer_numbers=stored.region_source == "freesurfer")
        window = stored.window
        return Recipe(
            kind=stored.kind,
            regions=regions,
            as_volumes=stored.as_volumes,
            reference=self._file(stored.reference_mask) or tuple(stored.reference) or None,
            min_coverage=stored.min_coverage,
            composite=tuple(stored.composite),
            tracers=tuple(stored.tracers),
            window=window if window is None or window == "all" else (window[0], window[1]),
            icv_given=stored.icv is not None,
        )

    def _file(self, name: str | None) -> Path | None:
        if name is None or name not in self._images:
            return None
        path = self._scratch / f"{list(self._images).index(name)}.nii"
        if not path.exists():
            self._images[name].save(path)
        return path


def _inspected(path: Path, recipe: Recipe) -> ScanFile:
    if recipe.kind != "pet":
        return ScanFile(path)
    try:
        return pet_file(path, tracer_of(path, recipe.tracers), recipe.window)
    except InputError as error:
        return ScanFile(path, fault=str(error))
