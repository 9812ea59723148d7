"""Finding the pairs and triples of features that matter together, in a cohort large enough to show them."""

from itertools import combinations

import numpy as np
from scipy.special import chdtri

from viewalign.core.arrays import row_batches
from viewalign.core.defaults import FEWEST_FOR_INTERACTIONS
from viewalign.models.plus.observations import Observations
from viewalign.models.plus.terms import Inputs, Interaction, Term
from viewalign.preprocessing.confounding import without_effects

MOST_SCREENED = 300  # features: those that go most with the outcome
MOST_CANDIDATES, MOST_CHOSEN = 100, 30
FALSE_ALARMS = 0.01  # the chance of choosing any where none matters
KNOTS = {2: (-1.2, -0.4, 0.4, 1.2), 3: (-0.7, 0.0, 0.7)}  # by the number of features
SHARPNESS = 2.0

Product = tuple[int, ...]  # of some columns of the shapes


def find_interactions(ranks: np.ndarray, observed: Observations) -> list[tuple[Term, float]]:
    """Each term that explains more than chance would of what single features leave, with its prior variance.

    Products of simple shapes are tested, and chosen one after another for as long as one passes Bonferroni's bound.
    """
    if len(observed.y) < FEWEST_FOR_INTERACTIONS or ranks.shape[1] < 2:
        return []
    first_rows = np.unique(observed.of_row, return_index=True)[1]
    y = without_effects(observed.y, observed.fixed)
    features = _screened(ranks, first_rows, y)
    shapes = _shapes(ranks[np.ix_(first_rows, features)], observed.fixed)
    errors = _unexplained(y, shapes)
    bound = chdtri(y.shape[1], FALSE_ALARMS / shapes.shape[1] ** 2)

    waiting = _likely_pairs(shapes, errors, bound)
    variances: dict[tuple[int, ...], float] = {}
    while waiting and len(variances) < MOST_CHOSEN:
        evidence = [_evidence(shapes[:, each].prod(axis=1, keepdims=True), errors)[0] for each in waiting]
        best = waiting[int(np.argmax(evidence))]
        waiting = [each for each, found in zip(waiting, evidence, strict=True) if found > bound and each != best]
        if max(evidence) <= bound:
            break
        chosen = sorted(features[np.array(best) // 2].tolist())
        # A triple's term is 0 if any of its features is, so it needs its pairs' too.
        for columns in dict.fromkeys([*combinations(chosen, 2), tuple(chosen)]):
            if columns not in variances:
                variances[columns] = max(evidence) / len(y)
                values = _term(columns).values(Inputs(ranks, ranks))[first_rows]
                errors = _unexplained(errors, without_effects(values, observed.fixed))
        if len(best) == 2:
            waiting += _likely_triples(best, shapes, errors, bound)
    return [(_term(columns), variance) for columns, variance in variances.items()]


def _term(columns: tuple[int, ...]) -> Interaction:
    return Interaction(np.array(columns), KNOTS[len(columns)], SHARPNESS)


def _screened(ranks: np.ndarray, rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The columns whose slope or U shape goes most with `y`."""
    moments = np.zeros((2, ranks.shape[1], y.shape[1]))
    for batch in row_batches(len(rows), ranks.shape[1]):
        values = ranks[rows[batch]]
        moments += [values.T @ y[batch], np.abs(values).T @ y[batch]]
    return np.sort(np.argsort(-np.sum(moments**2, axis=(0, 2)).round(6), kind="stable")[:MOST_SCREENED])


def _shapes(ranks: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """Each feature's slope and then its U shape, less their means and whatever else is `fixed`."""
    shapes = np.empty((len(ranks), 2 * ranks.shape[1]), order="F")
    for number, column in enumerate(ranks.T):
        bounded = np.tanh(column / 2)
        shapes[:, 2 * number : 2 * number + 2] = without_effects(np.column_stack([bounded, np.abs(bounded)]), fixed)
    return shapes


def _unexplained(y: np.ndarray, X: np.ndarray) -> np.ndarray:
    """A penalty that is slight beside thousands of rows allows for columns that repeat each other."""
    return y - X @ np.linalg.solve(X.T @ X + 0.1 * np.eye(X.shape[1]), X.T @ y)


def _evidence(products: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """A chi-squared for each column. It uses each error's own size, so a few people cannot make it large."""
    return np.sum((errors.T @ products) ** 2 / (errors.T**2 @ products**2 + 1e-9), axis=0)


def _evidence_beside(shapes: np.ndarray, partners: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Partners x shapes: the `_evidence` of each product of the two."""
    sums, variances = np.zeros((2, errors.shape[1], partners.shape[1], shapes.shape[1]))
    for batch in row_batches(*shapes.shape):
        squares = shapes[batch] ** 2
        for number, column in enumerate(errors[batch].T):
            weighed = partners[batch].T * column
            sums[number] += weighed @ shapes[batch]
            variances[number] += weighed**2 @ squares
    return np.sum(sums**2 / (variances + 1e-9), axis=0)


def _likely_pairs(shapes: np.ndarray, errors: np.ndarray, bound: float) -> list[Product]:
    feature = np.arange(shapes.shape[1]) // 2
    evidence = np.where(feature[:, None] < feature, _evidence_beside(shapes, shapes, errors), 0).ravel()
    best = np.argsort(-evidence.round(6), kind="stable")[:MOST_CANDIDATES]
    return [divmod(int(place), len(feature)) for place in best[evidence[best] > bound]]


def _likely_triples(pair: Product, shapes: np.ndarray, errors: np.ndarray, bound: float) -> list[Product]:
    evidence = _evidence_beside(shapes, shapes[:, pair].prod(axis=1, keepdims=True), errors)[0]
    evidence[np.isin(np.arange(len(evidence)) // 2, np.array(pair) // 2)] = 0
    return [(*pair, int(np.argmax(evidence)))] if evidence.max() > bound else []
