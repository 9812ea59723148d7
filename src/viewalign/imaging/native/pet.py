"""From a raw PET to each region's mean, by way of the subject's own T1."""

from pathlib import Path

import numpy as np

from viewalign.core.errors import InputError
from viewalign.imaging.native.anatomy import Anatomy, without_pose
from viewalign.imaging.native.orientation import orientation_fault
from viewalign.imaging.native.tools import register_linearly
from viewalign.imaging.overlay import picture
from viewalign.imaging.recipe import Recipe
from viewalign.imaging.record import ScanRecord
from viewalign.imaging.volume import Volume, transform

REGISTRATION_SPACING = 2.5
PET_RESOLUTION_MM = 8.0
LEAST_BRAIN_MATCH = 0.5


def process_pet(path: Path, recipe: Recipe, anatomy: Anatomy | None) -> ScanRecord:
    """Register a PET rigidly to the subject's T1, and measure it there.

    `anatomy` is from that T1, or None if it could not be processed. A scan that cannot be read or registered
    raises an InputError; one that fails a later check gets a record that says so.
    """
    if anatomy is None:
        raise InputError(f"{path}: the subject's T1 could not be processed.")
    scan, flags = recipe.load(path)
    if not np.any(scan.data > 0):
        raise InputError(f"{path}: the image is empty.")
    scan = without_pose(scan)
    counts = scan.like(np.maximum(np.nan_to_num(scan.data), 0) / np.nanmax(scan.data))
    try:
        rigid = _register(anatomy, counts.at_spacing(REGISTRATION_SPACING))
    except RuntimeError as error:
        raise InputError(f"{path}: could not be registered to the T1: {error}") from None
    aligned = anatomy.head.like(scan.linear(transform(rigid, anatomy.head.points()), outside=np.nan))
    ruler = recipe.lay_out(anatomy.place)
    overlay = picture(aligned, [("the T1's brain mask", anatomy.brain), ("atlas", ruler.outlines())])
    try:
        values, quality, more_flags = ruler.measure(aligned.data, path)
    except InputError as error:
        return ScanRecord(flags=flags, failure=str(error), picture=overlay)
    match = _brain_match(anatomy, counts, rigid)
    quality["brain match"] = match
    fault = orientation_fault(anatomy.head.like(anatomy.brain), counts)
    if not fault and not match >= LEAST_BRAIN_MATCH:  # NaN fails too
        fault = f"its correlation with the T1's brain is {match:.2f}, below {LEAST_BRAIN_MATCH}."
    failure = f"{path}: {fault}" if fault else None
    return ScanRecord(values.tolist(), quality, flags + more_flags, failure, overlay)


def _register(anatomy: Anatomy, counts: Volume) -> np.ndarray:
    """Starts with the brains' centres together; the heads' differ with how much neck each scan has."""
    bright = counts.data > np.percentile(counts.data[counts.data > counts.data.mean()], 50)
    start = np.eye(4)
    start[:3, 3] = counts.points()[:, bright].mean(axis=1) - anatomy.head.points()[:, anatomy.brain].mean(axis=1)
    return register_linearly(anatomy.head.at_spacing(REGISTRATION_SPACING), counts, "Rigid", start)


def _brain_match(anatomy: Anatomy, counts: Volume, rigid: np.ndarray) -> float:
    """How closely uptake follows brain tissue, over the part of the head that the PET covers."""
    tissue = anatomy.head.like(anatomy.brain).at_spacing(PET_RESOLUTION_MM)
    uptake = counts.smoothed_for(PET_RESOLUTION_MM).linear(transform(rigid, tissue.points()), outside=np.nan)
    covered = ~np.isnan(uptake)
    return float(np.corrcoef(uptake[covered], tissue.data[covered])[0, 1])
