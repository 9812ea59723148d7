"""Dividing subjects by a column of the subjects table."""

import re

import numpy as np
import pandas as pd

from viewalign.core.disclosure import POOLED, pooled

MOST_LEVELS_OF_A_NUMBER = 10
UNKNOWN = "(unknown)"


def levels(values: pd.Series) -> pd.Categorical:
    """Each subject's level, with the levels in the order to show them. A number with many values is cut into thirds."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _with_unknown(values, values.cat.categories.tolist())
    if values.dtype != float:
        return _with_unknown(values, sorted(values.dropna().unique(), key=_natural_order))
    if values.nunique() > MOST_LEVELS_OF_A_NUMBER:
        return thirds(values)
    names = values.map("{:.12g}".format, na_action="ignore")
    return _with_unknown(names, names[values.sort_values().dropna().index].unique().tolist())


def thirds(values: pd.Series) -> pd.Categorical:
    """Three bands of about equal size, with bounds of three digits or as many more as keep them apart."""
    cuts = values.quantile([1 / 3, 2 / 3]).to_numpy()
    extra = np.log10(np.abs(cuts).max() / np.ptp(cuts)) if np.ptp(cuts) else 0
    low, high = (float(f"{cut:.{max(3, 2 + int(extra))}g}") for cut in cuts)
    order = [f"up to {low:.12g}", f"{low:.12g} to {high:.12g}", f"over {high:.12g}"]
    return _with_unknown(pd.Series(np.select([values <= low, values <= high, values > high], order, UNKNOWN)), order)


def with_rare_pooled(found: pd.Categorical, people: np.ndarray, strata: np.ndarray) -> pd.Categorical:
    """As `disclosure.pooled`. The pool comes last."""
    names = pooled(found.to_numpy(str), people, strata)
    return pd.Categorical(names, list(dict.fromkeys([*found.categories, POOLED]))).remove_unused_categories()


def _with_unknown(names: pd.Series, order: list[str]) -> pd.Categorical:
    known = names.astype(object).fillna(UNKNOWN).to_numpy(str)
    return pd.Categorical(known, list(dict.fromkeys([*order, UNKNOWN]))).remove_unused_categories()


def _natural_order(text: str) -> list[str | int]:
    """site2 comes before site10."""
    return [int(part) if number % 2 else part.casefold() for number, part in enumerate(re.split(r"([0-9]+)", text))]
