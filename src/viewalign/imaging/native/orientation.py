"""Catching a header that points the wrong way.

A brain is round enough for a deformable registration to fit it sideways, with plausible volumes. And
a header that is turned may as well be mirrored, so such a scan is refused, not turned back.
"""

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from viewalign.imaging.volume import Volume

SPACING = 8.0  # mm
RADIUS_MM = 115  # around the brain's centre, within which the images are compared
MOST_TILT_DEGREES = 50
# Added to a pose's three angles and three shifts, to give the finite differences, which are relative, a useful size.
POSE_OFFSET = 100.0


def orientation_fault(brain: Volume, scan: Volume) -> str | None:
    """What looks wrong with the scan's orientation, as the end of a message; None if nothing does.

    The scan is fitted rigidly to an upright `brain` from each of the 24 right-angled turns, and the best fit is judged.
    """
    brain = brain.at_spacing(SPACING)
    scan = scan.at_spacing(SPACING / 2).smoothed_for(SPACING)
    points = brain.points().reshape(3, -1) - _centre(brain)
    near = np.linalg.norm(points, axis=0) < RADIUS_MM
    points = points[:, near]
    wanted = _unit(brain.data.ravel()[near])
    centre = _centre(scan)

    def misfit(pose: np.ndarray, start: Rotation) -> np.ndarray:
        turn = (start * Rotation.from_rotvec(pose[:3] - POSE_OFFSET, degrees=True)).as_matrix()
        return _unit(scan.linear(turn @ points + centre + pose[3:, None] - POSE_OFFSET)) - wanted

    fits = [
        (least_squares(misfit, np.full(6, POSE_OFFSET), diff_step=5e-3, max_nfev=8, args=(start,)), start)
        for start in Rotation.create_group("O")
    ]
    fit, start = min(fits, key=lambda pair: pair[0].cost)
    tilt = np.degrees((start * Rotation.from_rotvec(fit.x[:3] - POSE_OFFSET, degrees=True)).magnitude())
    if tilt > MOST_TILT_DEGREES:
        return f"it fits best when turned by {tilt:.0f} degrees, so its header's orientation looks wrong."
    return None


def _centre(image: Volume) -> np.ndarray:
    return image.points()[:, image.data > np.percentile(image.data, 99) / 2].mean(axis=1, keepdims=True)


def _unit(values: np.ndarray) -> np.ndarray:
    centred = values.astype(float) - values.mean()
    return centred / (np.linalg.norm(centred) or 1)
