"""New subjects' features from their images, by the recipe that a model was trained with."""

from collections.abc import Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from viewalign.core.errors import InputError, listing
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.core.progress import progress
from viewalign.imaging.recipe import AtlasSource, Recipe
from viewalign.imaging.record import ScanRecord, recorded
from viewalign.imaging.template_space import measure_scan
from viewalign.imaging.volume import Volume
from viewalign.prediction.inputs import ImageRecipe


class Scanner:
    """Measures the modalities of `recipes`. `scratch` is a folder for the `images` that the model carries."""

    def __init__(self, recipes: Mapping[str, ImageRecipe], images: Mapping[str, Volume], scratch: Path) -> None:
        self._recipes = recipes
        self._images = images
        self._scratch = scratch

    def measure(self, scans: Mapping[str, Mapping[str, Path]]) -> dict[str, dict[str, ScanRecord]]:
        """`scans` and the result are by modality, then by subject."""
        raw = [name for name in scans if self._recipes[name].space == "native"]
        raw.sort(key=lambda name: self._recipes[name].kind != "t1")  # a PET needs its T1 first
        if raw and not find_spec("ants"):
            raise InputError(f"The raw scans of {listing(raw)} need viewalign's `imaging` extra.")
        records: dict[str, dict[str, ScanRecord]] = {name: {} for name in scans}
        for subject in progress(sorted({subject for files in scans.values() for subject in files}), "subjects"):
            own = {name: files[subject] for name, files in scans.items() if subject in files}
            found = self._measure_raw({name: own[name] for name in raw if name in own}) if raw else {}
            for name in own.keys() - found.keys():
                found[name] = recorded(partial(measure_scan, own[name], self._recipe(name)))
            for name, record in found.items():
                records[name][subject] = record
        return records

    def features(
        self, name: str, records: Mapping[str, ScanRecord], icv: Mapping[str, float] | None
    ) -> tuple[Features, list[Note]]:
        """One modality's `records` as features, over each subject's `icv` if that is given; and their flags."""
        failed = [f"\n  {subject}: {record.failure}" for subject, record in records.items() if record.failure]
        if failed:
            raise InputError(f"{len(failed)} scans of {name!r} failed. Mend them, or leave them out." + "".join(failed))
        values = np.array([record.values for record in records.values()])
        if icv:
            values /= np.array([icv[subject] for subject in records])[:, None]
        notes = [
            Note(f"{name}: {'; '.join(record.flags)}.", [subject])
            for subject, record in records.items()
            if record.flags
        ]
        return Features(np.array(list(records)), np.array(self._recipes[name].features), values), notes

    def _measure_raw(self, files: Mapping[str, Path]) -> dict[str, ScanRecord]:
        from viewalign.imaging.native.pet import process_pet
        from viewalign.imaging.native.t1 import process_t1

        records, anatomies = {}, {}
        for name, path in files.items():
            stored, recipe = self._recipes[name], self._recipe(name)
            if stored.kind == "t1":
                template = self._file("template")
                records[name], anatomies[name] = process_t1(path, recipe, None, template, stored.resolution)
            elif stored.anatomy in anatomies:
                records[name] = recorded(partial(process_pet, path, recipe, anatomies[stored.anatomy]))
            else:
                records[name] = ScanRecord(failure=f"{path}: a raw PET needs the subject's {stored.anatomy} image too.")
        return records

    def _recipe(self, name: str) -> Recipe:
        stored = self._recipes[name]
        regions = tuple((index, region) for index, region in stored.regions)
        atlas = AtlasSource(self._file("atlas"), regions, stored.voxel_size)
        reference = self._file(stored.reference_mask) or tuple(stored.reference) or None
        return Recipe(stored.kind, atlas, stored.as_volumes, reference, stored.min_coverage)

    def _file(self, name: str | None) -> Path | None:
        if name is None or name not in self._images:
            return None
        path = self._scratch / f"{list(self._images).index(name)}.nii"
        if not path.exists():
            self._images[name].save(path)
        return path
