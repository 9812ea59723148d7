"""A linear model on each embedding, cross-validated, with every choice made inside the training folds.

The model is ridge regression. For a diagnosis it is fitted to +1 and -1 with both classes weighing the
same, which is a regularised linear discriminant. Its closed form lets hundreds of embeddings share a fit.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from viewalign.core.folds import Split
from viewalign.spectral.embeddings import Embedding

PENALTIES = np.logspace(-4, 1, 6)  # relative to the training rows' total variance


def fit_ridge(V: np.ndarray, y: np.ndarray, classify: bool) -> tuple[np.ndarray, np.ndarray]:
    """For V of embeddings x subjects x p: slopes, embeddings x p x penalties, and intercepts to match."""
    weights = _weights(y, classify)
    target = 2.0 * y - 1 if classify else y
    centre = (weights @ V)[:, None]
    centred = V - centre
    weighted = centred.mT * weights
    spread, axes = np.linalg.eigh(weighted @ centred)
    shrunk = spread[..., None] + PENALTIES * spread.sum(axis=1)[:, None, None] + 1e-300
    slopes = axes @ (axes.mT @ (weighted @ target)[..., None] / shrunk)
    return slopes, weights @ target - centre @ slopes


def _weights(y: np.ndarray, classify: bool) -> np.ndarray:
    weights = 1 / np.bincount(y)[y] if classify else np.ones(len(y))
    return weights / weights.sum()


def cross_validate_readout(
    embeddings: Sequence[Embedding],
    y: np.ndarray,
    classify: bool,
    split: Split,
) -> list[dict[str, Any]]:
    """One record for each fold and table cell, and one for each fold and method with p and r chosen too."""
    by_width, cells = defaultdict(list), defaultdict(list)
    for index, embedding in enumerate(embeddings):
        by_width[embedding.V.shape[1]].append(index)
        cells[embedding.method, False, embedding.settings.get("p"), embedding.settings.get("r")].append(index)
        cells[embedding.method, True, None, None].append(index)
    stacks = [(indices, np.array([embeddings[index].V for index in indices])) for indices in by_width.values()]

    def predict(training: np.ndarray, scored: np.ndarray) -> np.ndarray:
        predictions = np.empty((len(embeddings), len(scored), len(PENALTIES)))
        for indices, V in stacks:
            slopes, intercepts = fit_ridge(V[:, training], y[training], classify)
            predictions[indices] = V[:, scored] @ slopes + intercepts
        return predictions

    records = []
    for fold in split.numbers:
        training, held_out = np.flatnonzero(split.folds != fold), np.flatnonzero(split.folds == fold)
        known = y[training]
        inner = split.inner(y if classify else y.astype(float), fold)[training]
        guesses = np.empty((len(embeddings), len(training), len(PENALTIES)))
        for part in np.unique(inner):
            guesses[:, inner == part] = predict(training[inner != part], training[inner == part])
        error = _weights(known, classify) @ (guesses - (2.0 * known - 1 if classify else known)[:, None]) ** 2
        scores = predict(training, held_out)
        for (method, headline, p, r), indices in cells.items():
            position, penalty = np.unravel_index(error[indices].argmin(), error[indices].shape)
            best = indices[position]
            cell = {"method": method, "headline": headline, "p": p, "r": r, "fold": fold}
            choice = {"embedding": embeddings[best].name, "penalty": int(penalty)}
            records.append(cell | choice | {"rows": held_out.tolist(), "score": scores[best, :, penalty].tolist()})
    return records
