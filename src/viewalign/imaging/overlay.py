"""Pictures for the visual check: slices of a scan, with outlines drawn over them."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from viewalign.imaging.volume import Volume

PIXELS_PER_MM = 1.15
HALF_WIDTH_MM = 100
CUTS = ((2, -22), (2, 2), (2, 32), (1, 0), (0, -6), (0, 28))  # the axis, and mm from the brain's centre
REGION = (255, 120, 20)  # orange
REFERENCE = (40, 220, 255)  # blue


def picture(scan: Volume, layers: Sequence[tuple[str, np.ndarray]]) -> str:
    """A base64 JPEG, with one row a layer. A layer is a caption and labels; negative labels are drawn in blue."""
    inside = layers[-1][1] != 0
    shown = np.isfinite(scan.data)
    if inside.any():
        shown &= inside
    # White lies a little above the brightest tissue, so that a few hot voxels do not darken the rest.
    white = 1.1 * np.percentile(scan.data[shown], 99) if shown.any() else 1.0
    centre = ndimage.center_of_mass(inside) if inside.any() else np.array(scan.data.shape) / 2
    planes = [_plane((scan.affine @ [*centre, 1])[:3], axis, offset) for axis, offset in CUTS]
    greys = [np.clip(np.nan_to_num(scan.linear(plane)) / max(white, 1e-30), 0, 1) for plane in planes]
    rows = []
    for _, labels in layers:
        tiles = [_outlined(grey, scan.like(labels).nearest(plane)) for grey, plane in zip(greys, planes, strict=True)]
        rows.append(np.hstack(tiles))
    image = Image.fromarray(np.vstack(rows).astype(np.uint8))
    pen = ImageDraw.Draw(image)
    side = len(greys[0])
    for row, (caption, _) in enumerate(layers):
        pen.text((4, row * side + 2), caption, fill="white")
        for column, (axis, _) in enumerate(CUTS):
            left_edge = "P" if axis == 0 else "L"  # posterior in a sagittal cut, and otherwise the subject's left
            pen.text((column * side + 4, (row + 1) * side - 14), left_edge, fill="white")
    file = io.BytesIO()
    image.save(file, "JPEG", quality=75)
    return base64.b64encode(file.getvalue()).decode()


def _plane(centre: np.ndarray, axis: int, offset: float) -> np.ndarray:
    steps = np.arange(-HALF_WIDTH_MM, HALF_WIDTH_MM, 1 / PIXELS_PER_MM)
    in_plane = list(np.meshgrid(steps, -steps))
    in_plane.insert(axis, np.full_like(in_plane[0], offset))
    return np.array(in_plane) + centre[:, None, None]


def _outlined(grey: np.ndarray, labels: np.ndarray) -> np.ndarray:
    labels = labels.astype(np.int32)
    highest, lowest = ndimage.maximum_filter(labels, 2), ndimage.minimum_filter(labels, 2)
    colour = np.where((lowest < 0)[..., None], REFERENCE, REGION)
    outline = 0.7 * colour + 76 * grey[..., None]  # 70% colour, and 30% (76 of 255) the scan beneath
    return np.where((highest != lowest)[..., None], outline, 255 * grey[..., None])
