"""Setting aside the values of new subjects that must not drive a score. Each subject is judged alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from viewalign.core.errors import listing
from viewalign.core.features import Features
from viewalign.core.figures import figure
from viewalign.prediction import problems as kinds
from viewalign.prediction.inputs import ImageRecipe, TableRecipe, categories_of, conformed, is_unnamed
from viewalign.prediction.norms import Norms
from viewalign.prediction.problems import Problems, some_of
from viewalign.readers.cells import name_key

MOST_IMPOSSIBLE, FEWEST_IMPOSSIBLE = 0.25, 3  # a row with more, as a share and in number, is doubted as a whole


@dataclass(frozen=True)
class Screened:
    """Subjects x one table's features: as they were `given`, as they are `kept`, and a mask of the `impossible`."""

    given: np.ndarray
    kept: np.ndarray
    impossible: np.ndarray


def screen_modality(
    name: str, table: Features, recipe: TableRecipe | ImageRecipe, norms: Norms, problems: Problems
) -> Screened:
    """`table` has a row for every subject. The columns come back in the order of their names, as the model has them."""
    names = sorted(recipe.features)
    given = conformed(table, names, name).values
    for column, own, row, cause in _unseen_categories(table, names, recipe):
        given[row, own] = np.nan
        problems.add(kinds.UNSEEN_CATEGORY, row, f"{name}: {column} {cause}, so it is left out.")
    impossible, counts = norms.impossible(given), np.sum(~np.isnan(given), axis=1)
    kept = np.where(_with_ratios(impossible, names, recipe), np.nan, given)
    many = impossible.sum(axis=1) >= np.maximum(MOST_IMPOSSIBLE * counts, FEWEST_IMPOSSIBLE)
    displaced = many | norms.is_displaced(kept)
    sentence = f"{name} is left out: its values are shifted or scaled as a whole. Check their units."
    problems.add(kinds.DISPLACED, displaced, sentence)
    for row in np.flatnonzero(impossible.any(axis=1) & ~displaced).tolist():
        found = _described(given[row], impossible[row], names, norms)
        problems.add(kinds.IMPOSSIBLE, row, f"{name}: left out as impossible: {found}.")
    too_few = (counts > 0) & (counts < norms.fewest) & ~displaced
    for row in np.flatnonzero(too_few).tolist():
        sentence = f"{name} is left out: it has {counts[row]} of {len(names)} values, and needs {norms.fewest}."
        problems.add(kinds.TOO_FEW, row, sentence)
    kept[displaced | too_few] = np.nan
    return Screened(given, kept, impossible)


def screen_covariates(role: str, table: Features, recipe: TableRecipe, norms: Norms, problems: Problems) -> np.ndarray:
    """The columns of one of `Description.adjusters`, with NaN for each value that is not known or not possible."""
    names, is_site = list(recipe.features), role == "sites"
    given = conformed(table, names, "The subjects table").values
    outcome = "the values are not harmonised" if is_site else "it counts as average"
    for column, own in categories_of(recipe, names, with_numbers=True).items():
        kind = kinds.UNKNOWN_SITE if is_site else kinds.NO_COVARIATE
        problems.add(kind, np.isnan(given[:, own]).all(axis=1), f"{column} is missing, so {outcome}.")
    for column, own, row, cause in _unseen_categories(table, names, recipe):
        given[row, own] = np.nan
        problems.add(kinds.UNKNOWN_SITE if is_site else kinds.UNSEEN_CATEGORY, row, f"{column} {cause}, so {outcome}.")
    impossible = norms.impossible(given)
    for row in np.flatnonzero(impossible.any(axis=1)).tolist():
        found = _described(given[row], impossible[row], names, norms)
        problems.add(kinds.IMPOSSIBLE, row, f"Counted as average, being impossible: {found}.")
    return np.where(impossible, np.nan, given)


def _unseen_categories(
    table: Features, names: Sequence[str], recipe: TableRecipe | ImageRecipe
) -> list[tuple[str, np.ndarray, int, str]]:
    """For each such value: its column, the positions of that column's indicators, its row, and what is wrong."""
    found, known_keys = [], set(map(name_key, names))
    for column, own in categories_of(recipe, names).items():
        known = [names[each][len(column) + 1 :] for each in own if not is_unnamed(names[each])]
        choices = f" ({listing(known)})" if known else ""
        for feature, values in zip(table.names.tolist(), table.values.T, strict=True):
            if name_key(feature).startswith(f"{name_key(column)}=") and name_key(feature) not in known_keys:
                level = feature.split("=", column.count("=") + 1)[-1]
                cause = f"{level!r} is none of those that the model knows{choices}"
                found += [(column, own, row, cause) for row in np.flatnonzero(values == 1).tolist()]
    return found


def _with_ratios(impossible: np.ndarray, names: Sequence[str], recipe: TableRecipe | ImageRecipe) -> np.ndarray:
    """The mask, and any ratio of an impossible value too."""
    found, position = impossible.copy(), {name_key(name): number for number, name in enumerate(names)}
    for pair in recipe.ratios if isinstance(recipe, TableRecipe) else ():
        ratio = position.get(name_key("/".join(pair)))
        operands = [position[key] for key in map(name_key, pair) if key in position]
        if ratio is not None:
            found[:, ratio] |= impossible[:, operands].any(axis=1)
    return found


def _described(values: np.ndarray, impossible: np.ndarray, names: Sequence[str], norms: Norms) -> str:
    low, _, high = norms.usual
    return some_of(
        [
            f"{names[each]} = {values[each]:g} (usually {figure(low[each])} to {figure(high[each])})"
            for each in np.flatnonzero(impossible).tolist()
        ]
    )
