"""A subject's head, and its correspondence to the template."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nibabel as nib
import numpy as np

from viewalign.files import write_arrays
from viewalign.imaging.atlas import Atlas
from viewalign.imaging.regions import Regions
from viewalign.imaging.volume import Volume


@dataclass(frozen=True)
class Anatomy:
    head: Volume  # rigidly aligned to the template, so it keeps its own size
    brain: np.ndarray
    displacement: Volume  # 3 x a coarser grid: from a point of the head to its point in the template

    @cached_property
    def template_points(self) -> np.ndarray:
        """Where each brain voxel lies in the template."""
        points = self.head.points()[:, self.brain]
        return points + np.array([self.displacement.like(part).linear(points) for part in self.displacement.data])

    def in_brain(self, values: np.ndarray) -> np.ndarray:
        """An image from one value a brain voxel."""
        image = np.zeros(self.brain.shape, values.dtype)
        image[self.brain] = values
        return image

    def place(self, atlas: Atlas) -> Regions:
        labels = self.in_brain(atlas.labels.nearest(self.template_points))
        return Regions(self.head.like(labels), np.ones(len(atlas.names)))


def save_anatomy(anatomy: Anatomy | None, path: str | Path) -> None:
    """None stands for a T1 that could not be processed."""
    if anatomy is None:
        write_arrays(path)
        return
    head, displacement = anatomy.head, anatomy.displacement
    write_arrays(
        path,
        head=(head.data / np.abs(head.data).max()).astype(np.float16),
        affine=head.affine,
        brain=anatomy.brain,
        displacement=displacement.data,
        displacement_affine=displacement.affine,
    )


def load_anatomy(path: str | Path) -> Anatomy | None:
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
