"""Pieces of English that several parts of the report share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def listed(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def counted(count: float, one: str, several: str = "") -> str:
    """As in "1 site" and "3 sites"."""
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def people(count: int) -> str:
    """As in "137 people"."""
    return counted(count, "person", "people")


def with_interval(table: pd.DataFrame, digits: int = 3) -> list[str]:
    """Each row's `mean`, `low` and `high` as one text, with this many decimals."""
    rows = table[["mean", "low", "high"]].to_numpy(float)
    texts = [f"{mean:z.{digits}f} ({low:z.{digits}f} to {high:z.{digits}f})" for mean, low, high in rows]
    return [
        "n/a" if text.startswith("nan") else text.replace(" (nan to nan)", "").replace("nan", "n/a") for text in texts
    ]


def in_a_sentence(row: pd.Series, digits: int = 3) -> str:
    """As `with_interval`, and saying what the interval is."""
    return with_interval(row.to_frame().T, digits)[0].replace("(", "(95% CI ")


def mean_and_sd(summary: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row for each value of the `keys` and one column a metric, in the order of the `summary`."""
    cells = [f"{mean:z.3f} ({sd:.3f})" for mean, sd in summary[["mean", "sd"]].to_numpy(float)]
    cells = ["n/a" if cell.startswith("nan") else cell.removesuffix(" (nan)") for cell in cells]
    table = summary.assign(cell=cells).pivot_table("cell", keys, "metric", "first", fill_value="", sort=False)
    return table.reset_index()


def as_cells(table: pd.DataFrame) -> list[list[str]]:
    """The headings, and then each row."""
    return [[as_cell(cell) for cell in row] for row in (table.columns, *table.itertuples(index=False, name=None))]


def as_cell(value: object) -> str:
    """A float has three decimals."""
    if isinstance(value, float):
        return "n/a" if np.isnan(value) else f"{value:z.3f}"
    return str(value)


def p_value(p: float) -> str:
    """To three decimals."""
    if np.isnan(p):
        return "n/a"
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def mean_count(count: float) -> str:
    """A count that may be a mean over repeats."""
    return f"{count:,.1f}".removesuffix(".0")


def percent(share: float) -> str:
    """A whole percentage that never claims certainty."""
    return "under 1%" if share < 0.005 else "over 99%" if share > 0.995 else f"{share:.0%}"
