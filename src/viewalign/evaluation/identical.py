"""Rows that are identical beyond chance, and so are of one person."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

FEWEST_TELLING_VALUES = 3
RARE = 0.05  # the share of other rows that may have a value, if it is to tell
FEWEST_DIFFERENCES = 5  # from the nearest other row; agreement by chance would come with near misses
CHANCE = 1e-3
SAME_ORDER = 0.99  # a rank correlation
MOST_COMPARED = 100  # columns, the most varied ones; more could add nothing to the evidence
MOST_ROWS_OF_A_PERSON = 12  # more identical rows than this were filled in, as with a mean
FEWEST_TO_CORRELATE = 10


def identical_rows(modalities: Mapping[str, np.ndarray]) -> np.ndarray:
    """A number for each row, shared by those that agree on a whole modality, or on all, as no two people would."""
    n = len(next(iter(modalities.values())))
    return linked([rows for X in alone_and_together(modalities) for rows in _identical_sets(X)], n)


def linked(sets: Sequence[np.ndarray], n: int) -> np.ndarray:
    """A number for each of `n` rows, shared by those that are in one of the `sets`, or in sets that overlap."""
    links = [(rows[0], row) for rows in sets for row in rows[1:]]
    if not links:
        return np.arange(n)
    from scipy.sparse import coo_matrix, csgraph  # slow to import

    graph = coo_matrix((np.ones(len(links)), np.transpose(links)), (n, n))
    return csgraph.connected_components(graph, directed=False)[1]


def alone_and_together(modalities: Mapping[str, np.ndarray]) -> Iterator[np.ndarray]:
    """Each modality's values, and then all side by side."""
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
    unlikely = by_chance < CHANCE * pd.Series(by_chance).rank(method="max").to_numpy() ** 2
    for kind, own in zip(candidates[unlikely], chances[unlikely], strict=True):
        if np.sum(own < RARE) >= FEWEST_TELLING_VALUES or _fewest_differences(distinct, kind) >= FEWEST_DIFFERENCES:
            yield rows[kinds == kind]


def _independent_columns(distinct: np.ndarray) -> np.ndarray:
    """Without any column that is nearly in the order of an earlier one, as a score and its percentile are."""
    frame = pd.DataFrame(distinct)
    frame = frame[frame.nunique().nlargest(MOST_COMPARED).index]
    alike = frame.rank().corr(min_periods=FEWEST_TO_CORRELATE).abs().to_numpy() > SAME_ORDER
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
