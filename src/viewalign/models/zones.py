"""Two thresholds on a score, which leave a zone of doubt between a negative and a positive result."""

from dataclasses import dataclass

import numpy as np

from viewalign.models.calibration import smooth_quantile


@dataclass(frozen=True)
class Zones:
    """A score of `lower` or less is negative, and one above `upper` is positive. 0 lies between them."""

    lower: float
    upper: float

    @classmethod
    def fit(cls, scores: np.ndarray, y: np.ndarray, sensitivity: float, specificity: float) -> "Zones":
        """From held-out `scores`: the `sensitivity` is the share of cases who are not negative, and so for controls.

        Where 0 does better than is asked, it is the threshold, so that a zone never contradicts the call.
        """
        cases, controls = scores[y == 1], scores[y == 0]
        lower = smooth_quantile(cases, 1 - sensitivity) if len(cases) else 0.0
        upper = smooth_quantile(controls, specificity) if len(controls) else 0.0
        return cls(min(lower, 0.0), max(upper, 0.0))

    def of(self, scores: np.ndarray, is_scored: np.ndarray) -> np.ndarray:
        """Each subject's position in `ZONES`. One who `is_scored` by no modality is intermediate."""
        return np.where(is_scored, (scores > self.lower).astype(int) + (scores > self.upper), 1)
