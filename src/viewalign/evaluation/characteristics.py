"""Table 1: the subjects' characteristics, in all and by group."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_FOR_QUARTILES, HIDDEN, POOLED, is_small, singles_out
from viewalign.core.figures import decimals_for, with_decimals
from viewalign.evaluation.levels import UNKNOWN, levels, with_rare_pooled

MEAN, MEDIAN, MISSING = "mean (SD)", "median [IQR]", "missing"
NOBODY = "none"
Row = tuple[str, list[str], float]  # what is counted or measured, a cell for all and for each group, and the SMD


class Characteristics:
    """Describes rows that are these `people`, of these `classes`, in the `groups`, which are masks by name.

    A person counts once in each group that they have a row in, with the mean of their rows there.
    """

    def __init__(self, people: np.ndarray, classes: np.ndarray, groups: Mapping[str, np.ndarray]) -> None:
        self._people, self._classes = pd.factorize(people)[0], classes
        self._names = ["All", *groups]
        self._masks = [np.ones(len(people), dtype=bool), *groups.values()]
        self._sizes = [self._count(mask) for mask in self._masks]

    def table(self, variables: Sequence[tuple[str, pd.Series]]) -> pd.DataFrame:
        """For named columns of floats, text or booleans. With several groups, `SMD` is the largest between any two."""
        rows = [(name, of, *cells, smd) for name, values in variables for of, cells, smd in self._rows(values)]
        headings = [f"{name} (n = {size})" for name, size in zip(self._names, self._sizes, strict=True)]
        table = pd.DataFrame(rows, columns=["variable", "statistic", *headings, "SMD"])
        return table if len(self._masks) > 2 else table.drop(columns="SMD")

    def _rows(self, values: pd.Series) -> Iterator[Row]:
        if values.dtype == bool:
            yield from self._counts(values.to_numpy(), {"n (%)": values.to_numpy()})
        elif values.dtype == float and values.nunique() > 2:
            yield from self._measurement(values.to_numpy())
            if values.isna().any():
                yield from self._counts(values.isna().to_numpy(), {MISSING: values.isna().to_numpy()})
        else:
            shown = self._levels(values)
            if np.all(shown == POOLED):
                yield "n (%)", [HIDDEN] * len(self._masks), np.nan
            else:
                parts = {MISSING if level == UNKNOWN else level: shown == level for level in shown.categories}
                yield from self._counts(shown.codes, parts)

    def _levels(self, values: pd.Series) -> pd.Categorical:
        """Pooled until every group can show them. If that would leave only the pool, some groups are hidden instead."""
        overall = with_rare_pooled(levels(values), self._people, self._classes)
        by_group = with_rare_pooled(overall, self._people, np.argmax([*self._masks[1:], self._masks[0]], axis=0))
        return by_group if len(by_group.categories) > 1 else overall

    def _counts(self, codes: np.ndarray, parts: Mapping[str, np.ndarray]) -> Iterator[Row]:
        """A row for each of the `parts`. A group is hidden in all of them if it has few with any one of the `codes`."""
        hidden = self._hidden(lambda mask: any(is_small(self._people[mask & (codes == each)]) for each in set(codes)))
        for name, part in parts.items():
            counts = [self._count(mask & part) for mask in self._masks]
            shares = np.divide(counts, np.maximum(self._sizes, 1))
            cells = [f"{count} ({share:.0%})" for count, share in zip(counts, shares, strict=True)]
            yield _row(name, cells, hidden, largest_smd(shares[1:], (shares * (1 - shares))[1:]))

    def _measurement(self, values: np.ndarray) -> Iterator[Row]:
        known = ~np.isnan(values)
        hidden = self._hidden(lambda mask: singles_out(values[mask], self._people[mask]), known)
        by_group = [pd.Series(values[mask]).groupby(self._people[mask]).mean().dropna() for mask in self._masks]
        decimals = decimals_for(by_group[0].std())
        means, medians = [], []
        for own in by_group:
            mean, sd, low, middle, high = (
                with_decimals(each, decimals) for each in (own.mean(), own.std(), *own.quantile([0.25, 0.5, 0.75]))
            )
            means.append(f"{mean} ({sd})" if len(own) else NOBODY)
            quartiles = f"{middle} [{low} to {high}]" if len(own) >= FEWEST_FOR_QUARTILES else HIDDEN
            medians.append(quartiles if len(own) else NOBODY)
        measured = [own for own in by_group[1:] if len(own)]
        yield _row(MEAN, means, hidden, largest_smd([own.mean() for own in measured], [own.var() for own in measured]))
        if len(by_group[0]) >= FEWEST_FOR_QUARTILES:
            yield _row(MEDIAN, medians, hidden, np.nan)

    def _hidden(self, describes_a_few: Callable[[np.ndarray], bool], known: np.ndarray | bool = True) -> list[bool]:
        """For all and for each group. The total would give a hidden group away, so the next smallest go with it."""
        hidden = [describes_a_few(mask) for mask in self._masks]
        for number in sorted(range(1, len(hidden)), key=lambda number: self._sizes[number]):
            together = [mask for mask, is_hidden in zip(self._masks[1:], hidden[1:], strict=True) if is_hidden]
            if together and describes_a_few(np.any(together, axis=0)) and np.any(self._masks[number] & known):
                hidden[number] = True
        return hidden

    def _count(self, mask: np.ndarray) -> int:
        return len(np.unique(self._people[mask]))


def _row(name: str, cells: Sequence[str], hidden: Sequence[bool], smd: float) -> Row:
    shown = [HIDDEN if is_hidden else cell for cell, is_hidden in zip(cells, hidden, strict=True)]
    return name, shown, np.nan if any(hidden) else smd


def largest_smd(means: Sequence[float] | np.ndarray, variances: Sequence[float] | np.ndarray) -> float:
    """The standardised mean difference of the two groups that differ most. Groups that do not vary have none."""
    pairs = combinations(zip(means, variances, strict=True), 2)
    found = [abs(a - b) / np.sqrt((of_a + of_b) / 2) for (a, of_a), (b, of_b) in pairs if of_a + of_b > 0]
    return float(max(found, default=np.nan))
