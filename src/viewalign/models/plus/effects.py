"""What vahl_plus must not learn from: who has which value.

These are fixed effects. They enter the fit unpenalised, take whatever they can explain, and are left out of the score.
"""

import numpy as np
from scipy.special import chdtri
from sklearn.utils.extmath import randomized_svd

from viewalign.models.gaps import availability, blank_cells, blank_shares, distinct_columns
from viewalign.preprocessing.confounding import orthonormal, without_effects

FEWEST_IN_A_PATTERN = 5
SUBJECTS_PER_EFFECT, MOST_EFFECTS = 20, 20  # for single cells, each of which costs a degree of freedom
LEADING_AXES = 2
MOST_EXPLAINED = 0.5


def telltale_columns(X: np.ndarray, y: np.ndarray, modality: np.ndarray) -> np.ndarray:
    """A mask of the features that are measured mostly for one outcome, such as an age at onset.

    As a fixed effect, such a gap would explain the outcome and leave nothing for the modality's other features.
    `y` is the response, subjects x columns.
    """
    telltale = np.zeros(X.shape[1], dtype=bool)
    for number, has in enumerate(availability(X, modality).T):
        if has.any() and np.ptp(y[has], axis=0).any():
            blank = np.isnan(X[np.ix_(has, modality == number)])
            explained = np.sum((orthonormal(y[has]).T @ blank) ** 2, axis=0)
            telltale[modality == number] = explained > MOST_EXPLAINED * blank.var(axis=0) * has.sum() + 1e-9
    return telltale


def gap_effects(X: np.ndarray, y: np.ndarray, modality: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the gaps in `X`, whose columns `modality` numbers.

    It spans the availability patterns and each modality's share of blank cells. It spans every pattern of blank cells
    too, if they are few; otherwise their leading axes, and those that go with the response `y` beyond chance.
    """
    has, blank = availability(X, modality), blank_cells(X, modality)
    patterns, counts = np.unique(has, axis=0, return_counts=True)
    in_pattern = (has[:, None] == patterns[counts >= FEWEST_IN_A_PATTERN]).all(axis=2)
    effects = np.hstack([has, in_pattern, blank_shares(blank, modality)])
    cells = blank[:, distinct_columns(blank)].astype(float)
    room = int(np.clip(len(y) // SUBJECTS_PER_EFFECT, LEADING_AXES, MOST_EFFECTS))
    if cells.shape[1] <= room:
        return orthonormal(np.hstack([effects, cells]))
    axes = randomized_svd(
        without_effects(cells - cells.mean(axis=0), orthonormal(effects)), LEADING_AXES, random_state=0
    )
    return _with_telling_cells(orthonormal(np.hstack([effects, axes[0] * axes[1]])), cells, y, room)


def _with_telling_cells(basis: np.ndarray, cells: np.ndarray, y: np.ndarray, room: int) -> np.ndarray:
    """Forward selection, for as long as a pattern's correlation with what is left of `y` passes Bonferroni's bound."""
    bound = np.sqrt(chdtri(y.shape[1], 0.1 / cells.shape[1]) / len(y))
    for _ in range(room):
        left, target = without_effects(cells - cells.mean(axis=0), basis), orthonormal(without_effects(y, basis))
        sizes = np.linalg.norm(left, axis=0)
        correlation = np.linalg.norm(target.T @ left, axis=0) / np.maximum(sizes, 1e-6)
        best = np.argmax(correlation)
        if correlation[best] < bound:
            break
        basis = np.column_stack([basis, left[:, best] / sizes[best]])
    return basis
