"""What is usual in a table of training subjects, and what is out of the question. Every figure is of five or more."""

import warnings
from dataclasses import dataclass

import numpy as np

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.preprocessing.bands import bands, one_row_each

USUAL = (0.05, 0.5, 0.95)  # quantiles
FEWEST_FOR_LEVEL, FEWEST_FOR_SPREAD = 3, 10  # graded values in a row
# How far a value, and a row as a whole, may lie beyond the outermost bands, in widths of the range between them.
VALUE_MARGIN, LOG_MARGIN, ROW_MARGIN = 1.0, 0.6, 0.6
MOST_EXCEPTIONS = 0.005  # a share of the subjects
FARTHEST_SHARE, TAIL_FACTOR = 0.02, 3.0  # a table with long tails gets this multiple of its farthest subjects' distance


@dataclass(frozen=True)
class Norms:
    """Of one table's raw features. A figure that too few people would give is NaN, and such a limit is infinite.

    Attributes
    ----------
    usual, controls : the USUAL quantiles x features, among everyone and among the controls.
    limits : the lowest and the highest value that is possible, x features.
    offset : a skewed feature is judged by its logarithm, once this is added. It is NaN for the others.
    row_limits : the same two x a row's level and the logarithm of its spread.
    fewest : how many values a row needs.
    """

    usual: np.ndarray
    controls: np.ndarray
    limits: np.ndarray
    offset: np.ndarray
    row_limits: np.ndarray
    fewest: int

    @classmethod
    def fit(cls, X: np.ndarray, people: np.ndarray, is_control: np.ndarray) -> "Norms":
        """`X` is the training rows, which are these `people`."""
        controls = _quantiles(one_row_each(X[is_control], people[is_control]), USUAL)
        X = one_row_each(X, people)
        X = X[~np.isnan(X).all(axis=1)]
        lowest, *usual, highest = _quantiles(X, (0, *USUAL, 1))
        is_orderly = _is_orderly(X, lowest, highest)
        offset = _offsets(X, lowest, usual[1], highest, is_orderly)
        margins = np.where(np.isnan(offset), VALUE_MARGIN, LOG_MARGIN)
        limits = _limits(_on_scale(X, offset), _on_scale(np.array([lowest, highest]), offset), margins)
        limits = np.where(np.isnan(offset), limits, np.exp(np.minimum(limits, 700)) - offset)
        if is_orderly:
            limits = _with_floors(limits, X, lowest, highest)
        shapes = _row_shapes(X, np.array(usual), offset)
        row_limits = _limits(shapes, _quantiles(shapes, (0, 1)), np.full(2, ROW_MARGIN))
        counts = np.sum(~np.isnan(X), axis=1, keepdims=True).astype(float)
        sparse, typical = np.nan_to_num(_quantiles(counts, (FARTHEST_SHARE, 0.5))[:, 0])
        fewest = max(int(min(np.floor(sparse), np.ceil(typical / 2))), 1)
        return cls(np.array(usual), controls, limits, offset, row_limits, fewest)

    def impossible(self, X: np.ndarray) -> np.ndarray:
        """Like `X`: the values beyond their limits."""
        return (self.limits[0] > X) | (self.limits[1] < X)

    def is_displaced(self, X: np.ndarray) -> np.ndarray:
        """A mask of the rows whose values, as a whole, lie higher, lower, wider or closer than any subject's would."""
        shapes = _row_shapes(X, self.usual, self.offset)
        return np.any((shapes < self.row_limits[0]) | (shapes > self.row_limits[1]), axis=1)


def _quantiles(X: np.ndarray, shares: tuple[float, ...]) -> np.ndarray:
    """Shares x columns, from the columns' bands. 0 and 1 give the outermost bands, and not the extremes."""
    found = np.full((len(shares), X.shape[1]), np.nan)
    for number, column in enumerate(X.T):
        means, below = bands(column)
        if len(means):
            found[:, number] = np.interp(shares, below, means)
    return found


def _is_orderly(X: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> bool:
    """Whether few subjects are the only one with a 0, a negative value or a third value of some feature.

    As large a share of new subjects would be the first with one (Good 1953), and must not be doubted for it.
    """
    exceptions = np.hstack([X <= 0, X < 0, (lowest != X) & (highest != X) & ~np.isnan(X) & (highest > lowest)])
    return bool(exceptions[:, exceptions.sum(axis=0) == 1].any(axis=1).sum() <= MOST_EXCEPTIONS * len(X))


def _offsets(
    X: np.ndarray, lowest: np.ndarray, middle: np.ndarray, highest: np.ndarray, is_orderly: bool
) -> np.ndarray:
    """For features that are never negative, and have their longer tail above. 0 and less need room on a log scale."""
    least = np.fmin.reduce(X, initial=np.inf)
    is_skewed = (least >= 0) & (highest - middle > 1.5 * (middle - lowest))
    room = np.where(is_orderly & (least > 0) & (lowest > middle / 20), 0, np.maximum(middle / 2, highest / 50))
    return np.where(is_skewed, room, np.nan)


def _on_scale(X: np.ndarray, offset: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(offset), X, np.log(np.maximum(X + offset, 1e-300)))


def _limits(X: np.ndarray, ends: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """Beyond the `ends` of each column by its margin, and further on a side to which the rows of `X` often stray."""
    allowed, limits = margins * np.where(ends[1] > ends[0], ends[1] - ends[0], np.nan), []
    for end, side in zip(ends, (-1, 1), strict=True):
        distances = np.sort(np.fmax.reduce(side * (X - end) / allowed, axis=1, initial=0))
        farthest = distances[-max(FEWEST_SHOWN, round(FARTHEST_SHARE * len(X))) - 1 : -1]  # the last may be a mistake
        stretch = max(1, TAIL_FACTOR * farthest.mean()) if len(farthest) else 1
        limits.append(np.where(np.isnan(allowed), side * np.inf, end + side * stretch * allowed))
    return np.array(limits)


def _with_floors(limits: np.ndarray, X: np.ndarray, lowest: np.ndarray, highest: np.ndarray) -> np.ndarray:
    """A yes or no has no third value. A feature that stops at 0 is never negative, nor tiny if it stays well above."""
    is_two_valued = np.all((lowest == X) | (highest == X) | np.isnan(X), axis=0) & (highest > lowest)
    least, is_well_above = np.fmin.reduce(X, initial=np.inf), lowest > (highest - lowest) / 10
    floor = np.select(
        [is_well_above & (least > lowest / 5), (is_well_above | (lowest == 0)) & (least >= 0)],
        [lowest / 10, 0],
        -np.inf,
    )
    low = np.where(highest > lowest, np.maximum(limits[0], floor), -np.inf)
    return np.where(is_two_valued, [lowest, highest], [low, limits[1]])


def _row_shapes(X: np.ndarray, usual: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """Rows x 2: the median of a row's standardised values, and the logarithm of their spread; NaN if they are few."""
    low, middle, high = _on_scale(usual, offset)
    graded = (low < middle) & (middle < high)
    scaled = ((_on_scale(X, offset) - middle) / np.where(graded, high - low, np.nan))[:, graded]
    counts = np.sum(~np.isnan(scaled), axis=1, keepdims=True)
    if not graded.any():
        return np.full((len(X), 2), np.nan)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of rows with no values
        level = np.nanmedian(scaled, axis=1, keepdims=True)
        spread = np.log(np.nanmean(np.minimum(np.abs(scaled - level), 3), axis=1, keepdims=True) + 1e-3)
    needed = np.maximum([FEWEST_FOR_LEVEL, FEWEST_FOR_SPREAD], graded.sum() / 4)
    return np.where(counts >= needed, np.hstack([level, spread]), np.nan)
