"""From a raw T1 to each region's grey matter volume, over the intracranial volume."""

from pathlib import Path

import nibabel as nib
import numpy as np
from nilearn.datasets import load_mni152_template
from scipy import ndimage

from viewalign.core.errors import InputError
from viewalign.imaging.atlas import AAL_CEREBRUM, aal
from viewalign.imaging.native.anatomy import Anatomy, without_pose
from viewalign.imaging.native.orientation import orientation_fault
from viewalign.imaging.native.tools import (
    classify_tissues,
    correct_bias,
    register_deformably,
    register_linearly,
    strip_skull,
)
from viewalign.imaging.overlay import picture
from viewalign.imaging.recipe import Recipe
from viewalign.imaging.record import ScanRecord
from viewalign.imaging.volume import Volume, load_volume, transform

# The aligned head's box, in mm: the template's, with room for a large skull.
HEAD_BOX = Volume(np.empty((2, 2, 2)), nib.affines.from_matvec(np.diag([196, 236, 196]), [-98, -134, -86]))
LINEAR_SPACING = 3.0  # mm, for the rigid and affine registrations
DEFORMABLE_SPACING = 2.0  # mm
AAL_DEEP_NUCLEI = range(71, 79)  # caudate, putamen, pallidum and thalamus
CEREBELLAR_MARGIN_MM = 4
LEAST_TEMPLATE_MATCH = 0.5
LEAST_CEREBRUM_IN_VIEW = 0.98
BRAIN_MILLILITRES = (700, 2400)
LEAST_BRAIN_FOUND = 100_000  # cubic millimetres; a smaller mask counts as no brain at all


def process_t1(
    path: Path, recipe: Recipe, mask: Path | None = None, template: Path | None = None, resolution: float = 1.0
) -> tuple[ScanRecord, Anatomy | None]:
    """The scan's record, and its anatomy, which is None if the scan could not be processed.

    `mask` replaces skull stripping. `template` is a brain-only T1 in MNI space; by default, ICBM152.
    `resolution` is the voxel size, in mm, at which the scan is segmented and measured.
    """
    try:
        scan, flags = recipe.load(path)
        standard = load_template(template)
        anatomy, measured, fault = find_anatomy(scan, _brain_mask(scan, path, mask), standard, resolution)
        ruler = recipe.lay_out(anatomy.place)
        anatomical = anatomy.warp(aal().labels)
        grey = _grey_matter(anatomy, anatomical, ruler.regions.labels.data > 0, measured)
        volumes, quality, more_flags = ruler.measure(np.where(measured, grey, np.nan), path)
    except InputError as error:
        return ScanRecord(failure=str(error)), None
    except RuntimeError as error:
        if "memory" in str(error).lower():  # the machine's fault, not the scan's
            raise
        return ScanRecord(failure=f"{path}: could not be registered or segmented: {error}"), None

    head, brain = anatomy.head, anatomy.brain
    cerebrum = brain & (anatomical > 0) & (anatomical <= AAL_CEREBRUM)
    quality |= {
        "template match": float(np.corrcoef(head.data[brain], anatomy.warp(standard)[brain])[0, 1]),
        "brain volume (mL)": float(brain.sum() * head.voxel_volume / 1000),
        "grey matter in regions": float(grey[cerebrum].sum() / grey.sum()),
    }
    layers = [("brain mask", brain), ("grey matter", grey > 0.5), ("atlas", ruler.outlines())]
    features = volumes / (cerebrum.sum() * head.voxel_volume)
    fault = fault or _failure(quality)
    failure = f"{path}: {fault}" if fault else None
    record = ScanRecord(features.tolist(), quality, flags + more_flags, failure, picture(head, layers))
    return record, anatomy.as_stored()


def load_template(path: Path | None) -> Volume:
    """The brain-only T1 at `path`, with 0 for NaN; for None, ICBM152 at 1 mm."""
    if path:
        template, _ = load_volume(path)
        return template.like(np.nan_to_num(template.data))
    image = load_mni152_template(resolution=1)
    return Volume(image.get_fdata(dtype=np.float32), image.affine)


def find_anatomy(
    scan: Volume, brain: np.ndarray, template: Volume, resolution: float
) -> tuple[Anatomy, np.ndarray, str | None]:
    """Align the scan rigidly to `template`, at `resolution` mm, and deform the template onto it.

    `brain` is a mask on the scan's grid. Returns the anatomy, which voxels of the aligned head were measured, and
    any fault in the scan's geometry.
    """
    gaps = np.isnan(scan.data)
    scan = without_pose(scan.like(np.maximum(np.nan_to_num(scan.data), 0) / np.nanmedian(scan.data[brain])))
    coarse_template = template.at_spacing(LINEAR_SPACING)
    coarse_brain = scan.like(scan.data * brain).at_spacing(LINEAR_SPACING)
    rigid = register_linearly(coarse_template, coarse_brain, "Rigid")

    box = HEAD_BOX.grid(resolution)
    points = transform(rigid, box.points())
    aligned_brain = scan.like(brain.astype(np.float32)).linear(points) >= 0.5
    head = correct_bias(box.like(scan.smoothed_for(resolution).linear(points)), aligned_brain)
    # A voxel counts as measured if under 1% of it comes from a gap, or from beyond the scan.
    measured = scan.like(gaps.astype(np.float32)).linear(points, outside=1) < 0.01

    stripped = head.like(head.data * aligned_brain)
    affine = register_linearly(stripped.at_spacing(LINEAR_SPACING), coarse_template, "Affine", np.eye(4))
    spacing = max(DEFORMABLE_SPACING, resolution)
    fixed = _cropped(stripped.at_spacing(spacing))
    displacement = register_deformably(fixed, template.at_spacing(spacing), affine)

    fault = orientation_fault(coarse_template, coarse_brain) or _view_fault(scan, rigid)
    return Anatomy(head, aligned_brain, fixed.like(displacement)), measured, fault


def _view_fault(scan: Volume, rigid: np.ndarray) -> str | None:
    """Judged before any stretching, which would squeeze the template into whatever part was scanned."""
    cerebrum = aal().first(AAL_CEREBRUM).labels
    expected = transform(cerebrum.affine, np.array(np.nonzero(cerebrum.data))[:, ::50])  # a sample is enough
    small_brain = 0.95 * expected  # most brains are smaller than the template
    in_view = scan.like(np.ones(scan.data.shape, bool)).nearest(transform(rigid, small_brain)).mean()
    if in_view < LEAST_CEREBRUM_IN_VIEW:
        return f"only {in_view:.0%} of the cerebrum is in view, so the intracranial volume is unknown."
    return None


def _cropped(brain: Volume, margin: int = 5) -> Volume:
    voxels = np.array(np.nonzero(brain.data))
    low = np.maximum(voxels.min(axis=1) - margin, 0)
    high = voxels.max(axis=1) + margin + 1
    return Volume(brain.data[tuple(map(slice, low, high))], brain.affine @ nib.affines.from_matvec(np.eye(3), low))


def _brain_mask(scan: Volume, path: Path, mask: Path | None) -> np.ndarray:
    if mask:
        brain = load_volume(mask)[0].nearest(scan.points()) > 0.5
    else:
        try:
            brain = strip_skull(scan.like(np.nan_to_num(scan.data)))
        except (AssertionError, ValueError):  # how deepbet says that it sees no brain
            brain = np.zeros(scan.data.shape, bool)
    found = np.sum(scan.data[brain] > 0) * scan.voxel_volume
    if found < LEAST_BRAIN_FOUND or not np.nanmedian(scan.data[brain]) > 0:
        raise InputError(f"{path}: no brain was found" + (f" under the mask {mask}." if mask else "."))
    return brain


def _grey_matter(anatomy: Anatomy, anatomical: np.ndarray, wanted: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Each voxel's probability of grey matter, with the cerebellum removed unless it is `wanted`."""
    margin = max(round(CEREBELLAR_MARGIN_MM / anatomy.head.spacing[0]), 1)
    cerebellum = ndimage.binary_dilation(anatomical > AAL_CEREBRUM, iterations=margin)
    cerebellum &= ~wanted & ((anatomical == 0) | (anatomical > AAL_CEREBRUM))
    _, grey, white = classify_tissues(anatomy.head, anatomy.brain & measured & ~cerebellum)
    # The deep nuclei are nearly as bright as white matter, so intensity cannot tell them from it. There,
    # all but CSF counts as grey, and their volumes come from the deformation and from their CSF border.
    return np.where(np.isin(anatomical, AAL_DEEP_NUCLEI), grey + white, grey)


def _failure(quality: dict[str, float]) -> str | None:
    if not quality["template match"] >= LEAST_TEMPLATE_MATCH:  # NaN fails too
        return (
            f"its correlation with the warped template is {quality['template match']:.2f}, below "
            f"{LEAST_TEMPLATE_MATCH}. Is it a T1?"
        )
    if not BRAIN_MILLILITRES[0] <= quality["brain volume (mL)"] <= BRAIN_MILLILITRES[1]:
        return f"the brain mask holds {quality['brain volume (mL)']:.0f} mL. Check the mask and the voxel size."
    return None
