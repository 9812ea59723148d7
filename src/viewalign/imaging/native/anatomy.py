"""A subject's head, and its correspondence to the template."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import nibabel as nib
import numpy as np
from scipy import ndimage

from viewalign.core.files import write_arrays
from viewalign.imaging.atlas import Atlas
from viewalign.imaging.regions import Regions
from viewalign.imaging.volume import Volume

OVERHANG_MM = 6


@dataclass(frozen=True)
class Anatomy:
    """What registering a T1 found, which the subject's PET needs too."""

    head: Volume  # rigidly aligned to the template, so it keeps its own size
    brain: np.ndarray  # a mask on the head's grid
    displacement: Volume  # 3 x a coarser grid: from a point of the head to its point in the template

    @cached_property
    def _reach(self) -> np.ndarray:
        """Atlas regions overhang the brain a little. They are kept whole, as they are in template space."""
        return ndimage.binary_dilation(self.brain, iterations=round(OVERHANG_MM / self.head.spacing[0]))

    @cached_property
    def _template_points(self) -> np.ndarray:
        points = self.head.points()[:, self._reach]
        return points + np.array([self.displacement.like(part).linear(points) for part in self.displacement.data])

    def warp(self, standard: Volume) -> np.ndarray:
        """An image in the template's space, deformed onto the head."""
        image = np.zeros(self.brain.shape, standard.data.dtype)
        image[self._reach] = standard.nearest(self._template_points)
        return image

    def place(self, atlas: Atlas) -> Regions:
        """The atlas, deformed onto the head. Every region counts as wholly in view."""
        return Regions(self.head.like(self.warp(atlas.labels)), np.ones(len(atlas.names)))

    def as_stored(self) -> "Anatomy":
        """With the head at half precision, so that a PET is registered alike from memory and from disk."""
        rounded = (self.head.data / np.abs(self.head.data).max()).astype(np.float16)
        return replace(self, head=self.head.like(rounded.astype(np.float32)))


def save_anatomy(anatomy: Anatomy | None, path: str | Path) -> None:
    """Write an npz file. None stands for a T1 that could not be processed, and gives one with no arrays."""
    if anatomy is None:
        write_arrays(path)
        return
    head, displacement = anatomy.head, anatomy.displacement
    write_arrays(
        path,
        head=head.data.astype(np.float16),
        affine=head.affine,
        brain=anatomy.brain,
        displacement=displacement.data,
        displacement_affine=displacement.affine,
    )


def load_anatomy(path: str | Path) -> Anatomy | None:
    """What `save_anatomy` was given, with the head at half precision."""
    with np.load(path) as stored:
        if not stored.files:
            return None
        head = Volume(stored["head"].astype(np.float32), stored["affine"])
        return Anatomy(head, stored["brain"], Volume(stored["displacement"], stored["displacement_affine"]))


def without_pose(scan: Volume) -> Volume:
    """The scan with its voxels' size and shear, but upright and centred.

    Registration finds the pose anyway, so an oblique header or a distant origin then changes nothing.
    """
    shape_of_voxel = np.linalg.cholesky(scan.affine[:3, :3].T @ scan.affine[:3, :3]).T.round(4)
    centre = shape_of_voxel @ (np.array(scan.data.shape) - 1) / 2
    return Volume(scan.data, nib.affines.from_matvec(shape_of_voxel, -centre))
