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
from viewalign.prediction.frozen import FrozenModel


class Scanner:
    """`scratch` is a folder for the images that the model carries."""

    def __init__(self, frozen: FrozenModel, scratch: Path) -> None:
        self._frozen, self._scratch = frozen, scratch
        self.records: dict[str, dict[str, ScanRecord]] = {}

    def measure(self, scans: Mapping[str, Mapping[str, Path]]) -> None:
        """`scans` is by modality, then by subject."""
        settings = {name: self._frozen.description.inputs[name].images for name in scans}
        raw = sorted(
            (name for name in scans if settings[name]["space"] == "native"),
            key=lambda name: settings[name]["kind"] != "t1",
        )
        if raw and not find_spec("ants"):
            raise InputError(f"The raw scans of {listing(raw)} need viewalign's `imaging` extra.")
        self.records = {name: {} for name in scans}
        for subject in progress(sorted({subject for files in scans.values() for subject in files}), "subjects"):
            own = {name: files[subject] for name, files in scans.items() if subject in files}
            for name in set(own) - set(raw):
                self.records[name][subject] = recorded(partial(measure_scan, own[name], self._recipe(name)))
            if raw:
                self._measure_raw(subject, {name: own[name] for name in raw if name in own})

    def _measure_raw(self, subject: str, files: Mapping[str, Path]) -> None:
        from viewalign.imaging.native.pet import process_pet
        from viewalign.imaging.native.t1 import process_t1

        anatomies = {}
        for name, path in files.items():
            settings, recipe = self._frozen.description.inputs[name].images, self._recipe(name)
            if settings["kind"] == "t1":
                record, anatomies[name] = process_t1(path, recipe, None, self._file("template"), settings["resolution"])
            elif settings["anatomy"] in anatomies:
                record = recorded(partial(process_pet, path, recipe, anatomies[settings["anatomy"]]))
            else:
                record = ScanRecord(failure=f"{path}: a raw PET needs the subject's {settings['anatomy']} image too.")
            self.records[name][subject] = record

    def features(self, name: str, icv: Mapping[str, float] | None) -> tuple[Features, list[Note]]:
        records = self.records[name]
        if failed := [f"\n  {subject}: {record.failure}" for subject, record in records.items() if record.failure]:
            raise InputError(f"{len(failed)} scans of {name!r} failed. Mend them, or leave them out." + "".join(failed))
        values = np.array(
            [np.divide(record.values or [], icv[subject] if icv else 1) for subject, record in records.items()]
        )
        notes = [
            Note(f"{name}: {'; '.join(record.flags)}.", [subject])
            for subject, record in records.items()
            if record.flags
        ]
        return Features(
            np.array(list(records)), np.array(self._frozen.description.inputs[name].features), values
        ), notes

    def _recipe(self, name: str) -> Recipe:
        settings = self._frozen.description.inputs[name].images
        atlas = AtlasSource(self._file("atlas"), tuple(map(tuple, settings["regions"])), settings["voxel_size"])
        reference = self._file(settings["reference_mask"]) or tuple(settings["reference"]) or None
        return Recipe(settings["kind"], atlas, settings["as_volumes"], reference, settings["min_coverage"])

    def _file(self, name: str | None) -> Path | None:
        images = self._frozen.images
        if name not in images:
            return None
        path = self._scratch / f"{list(images).index(name)}.nii"
        if not path.exists():
            Volume(images[name], images[f"{name}_affine"]).save(path)
        return path
