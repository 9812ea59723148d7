"""Rows that are of one person: those that are identical beyond chance, and those that only look alike."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.stats import rankdata
from sklearn.metrics.pairwise import nan_euclidean_distances

from viewalign.core.arrays import part_of

FEWEST_TELLING_VALUES = 3
RARE = 0.05  # the share of other rows that may have a value, if it is to tell
FEWEST_DIFFERENCES = 5  # from the nearest other row; agreement by chance would come with near misses
CHANCE = 1e-3
SAME_ORDER = 0.99  # a rank correlation
MOST_COMPARED = 100  # columns, the most varied ones; more could add nothing to the evidence
MOST_ROWS_OF_A_PERSON = 12  # more identical rows than this were filled in, as with a mean

FEWEST_LEVELS = 10  # of a feature whose distances are judged
MOST_JUDGED, OTHERS_AT_ONCE = 1000, 3000
NEAR, NEIGHBOURS = 8, 24  # repeats are looked for among the first, and the rest of these are taken as strangers
# The least of each of three signs that counts. The last two must also be beyond their noise.
SHARE_APART, STEP_RATIO, EXTRA_AGREEMENT = 0.05, 1.3, 0.1
STANDARD_ERRORS = 3.5


def identical_rows(modalities: Mapping[str, np.ndarray]) -> np.ndarray:
    """A number for each row, shared by those that agree on a whole modality, or on all, as no two people would."""
    n = len(next(iter(modalities.values())))
    return linked([rows for X in _alone_and_together(modalities) for rows in _identical_sets(X)], n)


def linked(sets: Sequence[np.ndarray], n: int) -> np.ndarray:
    """A number for each of `n` rows, shared by those that are in one of the `sets`, or in sets that overlap."""
    first, second = np.array([(rows[0], row) for rows in sets for row in rows], dtype=int).reshape(-1, 2).T
    return connected_components(sparse.coo_matrix((np.ones(len(first)), (first, second)), (n, n)), directed=False)[1]


def _alone_and_together(modalities: Mapping[str, np.ndarray]) -> Iterator[np.ndarray]:
    yield from modalities.values()
    if len(modalities) > 1:
        yield np.hstack(list(modalities.values()))


def _identical_sets(X: np.ndarray) -> Iterator[np.ndarray]:
    rows = np.flatnonzero(~np.isnan(X).all(axis=1))
    kinds = pd.factorize(pd.Series([row.tobytes() for row in np.nan_to_num(X[rows], nan=np.inf) + 0.0]))[0]
    _, first, counts = np.unique(kinds, return_index=True, return_counts=True)
    candidates = np.flatnonzero((counts > 1) & (counts <= MOST_ROWS_OF_A_PERSON))
    if not len(candidates):
        return
    distinct = _independent_columns(X[rows[first]])
    chances = _chances_of_a_tie(distinct)[candidates]
    by_chance = np.exp(np.nansum(np.log(chances), axis=1)) * len(rows) ** 2 / 2  # how many such pairs to expect
    # Each further set that is as unlikely makes chance a poorer explanation of them all.
    unlikely = by_chance < CHANCE * rankdata(by_chance, "max") ** 2
    for kind, own in zip(candidates[unlikely], chances[unlikely], strict=True):
        if np.sum(own < RARE) >= FEWEST_TELLING_VALUES or _fewest_differences(distinct, kind) >= FEWEST_DIFFERENCES:
            yield rows[kinds == kind]


def _independent_columns(distinct: np.ndarray) -> np.ndarray:
    """Without any column that is nearly in the order of an earlier one, as a score and its percentile are."""
    frame = pd.DataFrame(distinct)
    frame = frame[frame.nunique().nlargest(MOST_COMPARED).index]
    alike = frame.rank().corr(min_periods=FEWEST_LEVELS).abs().to_numpy() > SAME_ORDER
    return frame.loc[:, ~np.triu(alike, 1).any(axis=0)].to_numpy()


def _chances_of_a_tie(distinct: np.ndarray) -> np.ndarray:
    """For each cell, how likely a stranger is to have its value, by the ties among these rows; NaN for a gap."""
    frame = pd.DataFrame(distinct)
    others, count = frame.rank(method="max") - frame.rank(method="min"), frame.count()
    return ((others.clip(lower=others.mean(), axis=1) + 1 / count) / count).to_numpy()


def _fewest_differences(distinct: np.ndarray, row: int) -> int:
    known = ~np.isnan(distinct[row])
    differences = np.sum(np.delete(distinct, row, axis=0)[:, known] != distinct[row, known], axis=1)
    return int(differences.min(initial=known.sum()))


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
    for X in _alone_and_together(modalities):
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
