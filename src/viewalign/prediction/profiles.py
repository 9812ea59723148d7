"""Whether a table of new subjects differs from the training cohort in a way that no mix of classes explains."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from scipy.special import ndtri

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.target import CATEGORICAL, Target
from viewalign.preprocessing.bands import one_row_each

FEWEST_JUDGED = 5
TOLERATED = 0.5  # standard deviations by which any two clinics may differ
FALSE_ALARMS = 0.01
LEAST_SPREAD = 0.5  # of a row's mean score, so that a tiny shift of very many features does not count


@dataclass(frozen=True)
class Profiles:
    """One modality's normal scores in each class. The last column is for the mean of a row's scores.

    Attributes
    ----------
    means, counts : classes x columns. A mean that too few people would give is NaN.
    spread : each column's standard deviation among everyone; NaN for one that is not judged, such as a category.
    """

    means: np.ndarray
    counts: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, target: Target, people: np.ndarray) -> "Profiles":
        """`scores` is the training rows x features, with NaN for gaps. An outcome with no classes is cut in fifths."""
        is_graded = pd.DataFrame(scores).nunique().to_numpy() > 2
        scores, classes = _with_mean(np.where(is_graded, scores, np.nan)), _classes(target)
        parts = [pd.DataFrame(one_row_each(scores[classes == each], people[classes == each])) for each in set(classes)]
        counts = np.array([part.count() for part in parts])
        is_shown = counts >= FEWEST_SHOWN
        spread = np.where(is_shown.any(axis=0), np.maximum(pd.DataFrame(scores).std(), LEAST_SPREAD), np.nan)
        return cls(np.where(is_shown, [part.mean() for part in parts], np.nan), counts * is_shown, spread)

    def shifts(self, scores: np.ndarray) -> np.ndarray:
        """For each column of a new table's `scores`, in standard deviations: its unexplained shift, or 0 for none."""
        frame = pd.DataFrame(_with_mean(np.where(np.isnan(self.spread[:-1]), np.nan, scores)))
        sizes, shifts = frame.count().to_numpy(), np.zeros(len(self.spread))
        judged = (sizes >= FEWEST_JUDGED) & ~np.isnan(self.spread)
        if not judged.any():
            return shifts
        means, observed = np.nan_to_num(self.means[:, judged]), frame.mean().to_numpy()[judged]
        # The heavy last row makes the shares add up to 1.
        shares = nnls(np.vstack([means.T, np.full(len(means), 1e4)]), np.append(observed, 1e4))[0]
        error = np.sqrt(1 / sizes[judged] + shares**2 @ (1 / np.maximum(self.counts[:, judged], 1)))
        left = (observed - shares @ means) / self.spread[judged]
        shifts[judged] = np.where(np.abs(left) > TOLERATED - ndtri(FALSE_ALARMS / 2 / len(left)) * error, left, 0)
        return shifts


def _classes(target: Target) -> np.ndarray:
    if target.kind in CATEGORICAL:
        return target.class_numbers
    bands = max(min(5, len(target) // (4 * FEWEST_SHOWN * len(target.classes))), 2)
    places = pd.Series(target.values).groupby(target.class_numbers).rank(pct=True).to_numpy()
    return bands * target.class_numbers + np.ceil(bands * places).astype(int)


def _with_mean(scores: np.ndarray) -> np.ndarray:
    return np.column_stack([scores, pd.DataFrame(scores).mean(axis=1)])
