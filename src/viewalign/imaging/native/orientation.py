"""Catching a header that points the wrong way.

A brain is round enough for a deformable registration to fit it sideways, with plausible volumes. And
a header that is turned may as well be mirrored, so such a scan is refused, not turned back.
"""

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from viewalign.imaging.volume import Volume

SPACING = 8.0
MOST_TILT_DEGREES = 50


def orientation_fault(brain: Volume, scan: Volume) -> str | None:
    """Fit the scan rigidly to an upright brain from each of the 24 right-angled turns, and judge the best fit."""
    brain, scan = brain.at_spacing(SPACING), scan.at_spacing(SPACING / 2).smoothed_for(SPACING)
    points = brain.points().reshape(3, -1) - _centre(brain)
    near = np.linalg.norm(points, axis=0) < 115
    points, wanted, centre = points[:, near], _unit(brain.data.ravel()[near]), _centre(scan)

    def misfit(pose: np.ndarray, start: Rotation) -> np.ndarray:
        turn = (start * Rotation.from_rotvec(pose[:3] - 100, degrees=True)).as_matrix()
        return _unit(scan.linear(turn @ points + centre + pose[3:, None] - 100)) - wanted

    # The offset of 100 gives the finite differences, which are relative, a useful size.
    fits = [
        (least_squares(misfit, np.full(6, 100.0), diff_step=5e-3, max_nfev=8, args=(start,)), start)
        for start in Rotation.create_group("O")
    ]
    fit, start = min(fits, key=lambda pair: pair[0].cost)
    tilt = np.degrees((start * Rotation.from_rotvec(fit.x[:3] - 100, degrees=True)).magnitude())
    if tilt > MOST_TILT_DEGREES:
        return f"it fits best when turned by {tilt:.0f} degrees, so its header's orientation looks wrong."
    return None


def _centre(image: Volume) -> np.ndarray:
    return image.points()[:, image.data > np.percentile(image.data, 99) / 2].mean(axis=1, keepdims=True)


def _unit(values: np.ndarray) -> np.ndarray:
    centred = values.astype(float) - values.mean()
    return centred / (np.linalg.norm(centred) or 1)
