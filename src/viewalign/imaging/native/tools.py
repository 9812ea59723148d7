"""ANTs and the skull stripper, on this project's volumes.

Images never pass through ANTs' own readers, which disagree with nibabel on some headers. ANTs is given
upright volumes and RAS coordinates throughout, so its transforms are in RAS as well.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import ants
import nibabel as nib
import numpy as np
from scipy import ndimage

from viewalign.imaging.volume import Volume

# One thread, and this seed, give identical bits on every run; `random_seed=` does not.
ants.config.set_ants_deterministic(True, 1)


@contextmanager
def _scratch() -> Iterator[None]:
    """ANTs leaves its temporary files behind, so they go to a folder that is removed."""
    with tempfile.TemporaryDirectory() as folder:
        usual = tempfile.tempdir
        tempfile.tempdir = folder
        try:
            yield
        finally:
            tempfile.tempdir = usual


def _to_ants(volume: Volume) -> ants.ANTsImage:
    data = np.asarray(volume.data, np.float32)
    return ants.from_numpy(data, origin=volume.affine[:3, 3].tolist(), spacing=volume.spacing.tolist())


def strip_skull(head: Volume) -> np.ndarray:
    """The brain's mask, by deepbet, whose weights come with its package."""
    import torch  # slow to import, and not needed for PET or with the user's own masks
    from deepbet.bet import BrainExtraction

    torch.set_num_threads(1)
    _, mask, _ = BrainExtraction(no_gpu=True).run(nib.Nifti1Image(head.data, head.affine))
    return np.asarray(mask.dataobj) > 0


def correct_bias(head: Volume, brain: np.ndarray) -> Volume:
    """The head without its smooth intensity bias, which N4 estimates within the mask `brain`."""
    corrected = ants.n4_bias_field_correction(
        _to_ants(head),
        _to_ants(head.like(brain & (head.data > 0))),
        shrink_factor=max(round(4 / head.spacing[0]), 1),  # the field is smooth, so about 4 mm is enough
        convergence={"iters": [25, 25, 25], "tol": 1e-7},
    )
    return head.like(corrected.numpy())


def register_linearly(fixed: Volume, moving: Volume, kind: str, start: np.ndarray | None = None) -> np.ndarray:
    """The "Rigid" or "Affine" matrix, by mutual information, that takes points in `fixed` to `moving`.

    It starts from the matrix `start`, or else with the centres of mass together.
    """
    with _scratch():
        result = ants.registration(
            _to_ants(fixed),
            _to_ants(moving),
            kind,
            initial_transform=None if start is None else _transform_file(start),
            aff_iterations=(500, 250, 60),
            aff_shrink_factors=(4, 2, 1),
            aff_smoothing_sigmas=(2, 1, 0),
            aff_random_sampling_rate=0.25,
        )
        found = ants.read_transform(result["fwdtransforms"][0])
    # The matrix is read off from where the transform takes the origin, and a point 100 mm along each axis.
    origin = np.array(found.apply_to_point(np.zeros(3)))
    axes = [np.array(found.apply_to_point(point)) for point in 100.0 * np.eye(3)]
    return nib.affines.from_matvec((np.array(axes) - origin).T / 100, origin)


def register_deformably(fixed: Volume, moving: Volume, start: np.ndarray) -> np.ndarray:
    """By SyN, after the matrix `start`: each voxel's displacement to its point in `moving`, 3 x shape."""
    target, source = _to_ants(fixed), _to_ants(moving)
    with _scratch():
        result = ants.registration(
            target,
            source,
            "SyNOnly",
            initial_transform=_transform_file(start),
            reg_iterations=(40, 30, 15),
        )
        field = ants.apply_transforms(target, source, result["fwdtransforms"], compose=f"{tempfile.gettempdir()}/whole")
        return np.moveaxis(ants.image_read(field).numpy(), -1, 0)


def _transform_file(matrix: np.ndarray) -> str:
    path = f"{tempfile.gettempdir()}/start.mat"
    ants.write_transform(ants.create_ants_transform(matrix=matrix[:3, :3], translation=matrix[:3, 3].tolist()), path)
    return path


def classify_tissues(head: Volume, mask: np.ndarray) -> np.ndarray:
    """The probabilities of CSF, grey and white matter within `mask`, by Atropos, 3 x shape."""
    (box,) = ndimage.find_objects(mask.astype(np.uint8))  # its time goes by the image's size, not the mask's
    probabilities = np.zeros((3, *mask.shape), np.float32)
    with _scratch():
        result = ants.atropos(
            _to_ants(head.like(head.data[box])),
            _to_ants(head.like(mask[box])),
            i="Kmeans[3]",
            m="[0.1,1x1x1]",
            c="[3,0]",
            r=0,
        )
        probabilities[:, *box] = [image.numpy() for image in result["probabilityimages"]]
    return probabilities
