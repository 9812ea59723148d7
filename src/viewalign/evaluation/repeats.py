"""Rows that look too alike to be of different people."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import nan_euclidean_distances

from viewalign.core.arrays import part_of
from viewalign.evaluation.identical import CHANCE, FEWEST_TELLING_VALUES, alone_and_together

FEWEST_LEVELS = 10  # of a feature whose distances are judged
MOST_JUDGED, OTHERS_AT_ONCE = 1000, 3000
NEAR, NEIGHBOURS = 8, 24  # repeats are looked for among the first, and the rest of these are taken as strangers
# The least of each of three signs that counts. The last two must also be beyond their noise.
SHARE_APART, STEP_RATIO, EXTRA_AGREEMENT = 0.05, 1.3, 0.1
STANDARD_ERRORS = 3.5


def look_like_repeats(
    modalities: Mapping[str, np.ndarray], people: np.ndarray, strata: np.ndarray, judged: np.ndarray | None = None
) -> bool:
    """Whether rows of supposedly different `people` are too alike for strangers, in any modality or in all together.

    `strata` are the rows' classes. If a mask is given as `judged`, those rows are compared with the others alone.
    """
    ours = np.ones(len(people), dtype=bool) if judged is None else judged.copy()
    theirs = np.ones(len(people), dtype=bool) if judged is None else ~judged
    theirs[pd.Series(people).duplicated()] = False  # each person is one neighbour
    who = np.unique(people, return_inverse=True)[1]
    for X in alone_and_together(modalities):
        frame = pd.DataFrame(X, copy=False)
        levels = frame.nunique().to_numpy()
        is_graded = levels >= FEWEST_LEVELS
        if is_graded.sum() < FEWEST_TELLING_VALUES:
            continue
        has = np.sum(~np.isnan(X) & is_graded, axis=1) >= max(FEWEST_TELLING_VALUES, is_graded.sum() / 2)
        rows, others = np.flatnonzero(has & ours), np.flatnonzero(has & theirs)
        if not len(rows) or len(others) < NEIGHBOURS + NEAR:
            continue
        rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_JUDGED)).astype(int)]
        n_people, ranks = len(np.unique(who[rows])), frame.rank(pct=True).to_numpy()
        distances, neighbours = _nearest(part_of(ranks, columns=is_graded), rows, others, who)
        # Values that were rounded tie by chance, so nobody counts as nearer than half a step in each.
        if _are_too_close(np.hypot(distances, np.linalg.norm(0.5 / levels[is_graded])), n_people):
            return True
        if not is_graded.all():
            _, neighbours = _nearest(ranks, rows, others, who)
        if _nearest_agrees_too_often(strata[neighbours] == strata[rows, None], n_people):
            return True
    return False


def _nearest(ranks: np.ndarray, rows: np.ndarray, others: np.ndarray, who: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows x NEIGHBOURS: the distances to the nearest of the `others` who are someone else, and their row numbers."""
    distances, neighbours = np.empty((len(rows), 0)), np.empty((len(rows), 0), dtype=int)
    for batch in np.array_split(others, 1 + len(others) // OTHERS_AT_ONCE):
        found = nan_euclidean_distances(ranks[rows], ranks[batch])
        distances = np.hstack([distances, np.where((who[rows, None] == who[batch]) | np.isnan(found), np.inf, found)])
        neighbours = np.hstack([neighbours, np.broadcast_to(batch, found.shape)])
        kept = np.argsort(distances)[:, :NEIGHBOURS]
        distances, neighbours = np.take_along_axis(distances, kept, 1), np.take_along_axis(neighbours, kept, 1)
    return distances, neighbours


def _are_too_close(nearest: np.ndarray, n_people: int) -> bool:
    """Among strangers, j log(d[j + 1] / d[j]) is exponential with one mean for all j. After a repeat it jumps."""
    with np.errstate(invalid="ignore"):
        steps = np.nan_to_num(np.diff(np.log(nearest), axis=1) * np.arange(1, NEIGHBOURS), posinf=0)
    near, far = steps[:, :NEAR], steps[:, NEAR:]
    apart = near.max(axis=1) > np.maximum(far.mean(axis=1), far.mean()) * np.log(NEAR / CHANCE)
    some_by_far = apart.mean() > SHARE_APART and apart.sum() >= FEWEST_TELLING_VALUES
    most_somewhat = near.mean(axis=0).max() > far.mean() * (STEP_RATIO + STANDARD_ERRORS / np.sqrt(n_people))
    return bool(some_by_far or most_somewhat)


def _nearest_agrees_too_often(agrees: np.ndarray, n_people: int) -> bool:
    """A disease makes a whole neighbourhood share a class. A repeat does so for the nearest row alone."""
    extra = agrees[:, 0] - agrees[:, NEAR // 2 : NEAR + NEAR // 2].mean(axis=1)
    error = 0.5 / np.sqrt(n_people / 2)  # nearest neighbours are often each other's, so they count as pairs
    return bool(extra.mean() > max(EXTRA_AGREEMENT, STANDARD_ERRORS * error))
