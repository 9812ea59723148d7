"""The one rule for what may be shared: no figure describes a group of under five people that their attributes define.

A diagnosis is such an attribute, so a group counts as small if its cases or its controls are. Counts of calls, errors
and exclusions describe no attribute, and are always shown. `people` says who each row is, and `strata` its class.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

FEWEST_SHOWN = 5
FEWEST_FOR_QUARTILES = 4 * FEWEST_SHOWN  # so that each quarter is of five people
POOLED = "(rarer ones)"
HIDDEN = "too few"


def is_small(people: np.ndarray) -> bool:
    """Whether these rows are of somebody, but of too few to describe."""
    return 0 < len(np.unique(people)) < FEWEST_SHOWN


def has_small_cell(mask: np.ndarray, people: np.ndarray, strata: np.ndarray) -> bool:
    """Whether, in any class, few people are inside the `mask` or few are outside it."""
    cells = [side & (strata == stratum) for side in (mask, ~mask) for stratum in np.unique(strata)]
    return any(is_small(people[cell]) for cell in cells)


def pooled(levels: np.ndarray, people: np.ndarray, strata: np.ndarray | None = None) -> np.ndarray:
    """Each row's level, with the small ones joined as POOLED. The next smallest join them until that is not small."""
    rows = pd.DataFrame({"level": levels, "person": people, "stratum": 0 if strata is None else strata})
    cells = rows.groupby(["level", "stratum"]).person.nunique()
    joined = set(cells[cells < FEWEST_SHOWN].index.get_level_values("level"))
    by_size = rows.groupby("level").person.nunique().sort_values(kind="stable").index
    for level in by_size.difference(list(joined), sort=False):
        if (rows[rows.level.isin(joined)].groupby("stratum").person.nunique() >= FEWEST_SHOWN).all():
            break
        joined.add(level)
    return np.where(rows.level.isin(joined), POOLED, levels)


def singles_out(values: np.ndarray, people: np.ndarray) -> bool:
    """Whether a column's mean, or its very name, would describe a few people: those who have it or who differ in it."""
    return is_small(people[~np.isnan(values)]) or is_small(people[_unusual(values)])


def rare_levels(columns: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Like `columns`: where only a few people differ from a column's usual value, a mask of their rows."""
    rare = np.zeros(columns.shape, dtype=bool)
    for number, values in enumerate(columns.T):
        unusual = _unusual(values)
        rare[:, number] = unusual & is_small(people[unusual])
    return rare


def _unusual(values: np.ndarray) -> np.ndarray:
    known = ~np.isnan(values)
    if not known.any():
        return known
    distinct, counts = np.unique(values[known], return_counts=True)
    return known & (values != distinct[counts.argmax()])


def shareable_columns(X: np.ndarray, people: np.ndarray) -> np.ndarray:
    """A mask of the features that may be named. A constant one could be the category of someone left out."""
    varies = np.fmax.reduce(X) > np.fmin.reduce(X)
    return varies & ~np.array([singles_out(column, people) for column in X.T])


def binned(points: np.ndarray, people: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """For a scatter plot: the centre and size of each of some groups of neighbouring people, of five to nine each."""
    waiting = [pd.DataFrame(points).groupby(people).mean().to_numpy()]
    while waiting:
        part = waiting.pop()
        if len(part) >= 2 * FEWEST_SHOWN:
            widest = np.argmax(part.std(axis=0))
            waiting += np.array_split(part[np.argsort(part[:, widest])], 2)
        elif len(part) >= FEWEST_SHOWN:
            yield part.mean(axis=0), len(part)
