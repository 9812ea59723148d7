"""M, D and alpha from features. None of this sees a label."""

import numpy as np

from viewalign.core.errors import InputError

DISSIMILARITY_SHIFT = 1.05  # just above the kernel's largest eigenvalue, 1, so that M is positive definite
RANK_TOLERANCE = 1e-9  # a singular value below this share of the largest is rounding noise


def principal_scores(X: np.ndarray) -> np.ndarray:
    """Scores P of centred features, so that P P' is their linear kernel, scaled to norm 1."""
    directions, spread, _ = np.linalg.svd(X, full_matrices=False)
    if not spread[0]:
        raise InputError("An input of the spectral analysis is the same for every subject.")
    kept = spread > RANK_TOLERANCE * spread[0]
    return directions[:, kept] * spread[kept] / spread[0]


def dissimilarity(scores: np.ndarray) -> np.ndarray:
    """M, from the `principal_scores` of an input. It is minimised, so a similarity would pick out noise."""
    return DISSIMILARITY_SHIFT * np.eye(len(scores)) - scores @ scores.T


def connectome_factor(matrices: np.ndarray, rank: int, seed: int) -> np.ndarray:
    """The subject factor C of a CP decomposition of subjects x regions x regions, scaled to norm 1.

    It has `rank` components, and `seed` decides whatever is random in their start.

    The mean connectome is removed first; it would take up a component that is the same for everyone.
    CP's components are not orthogonal, and two can grow while they cancel, so C is rescaled within its
    span to make C C' the kernel of the fitted connectomes.
    """
    import tensorly  # slow to import, and only connectomes need it
    from tensorly.decomposition import parafac

    centred = matrices - matrices.mean(axis=0)
    centred /= np.linalg.norm(centred)
    with tensorly.backend_context("numpy"):
        _, (subjects, rows, columns) = parafac(centred, rank, n_iter_max=100, tol=1e-6, l2_reg=1e-9, random_state=seed)
    sizes, axes = np.linalg.eigh((rows.T @ rows) * (columns.T @ columns))
    factor = subjects @ axes * np.sqrt(np.maximum(sizes, 0))
    return factor / np.linalg.norm(factor, 2)


def for_everyone(factor: np.ndarray, has: np.ndarray) -> np.ndarray:
    """`factor`, which has a row for each subject in the mask `has`, with a row for every subject.

    A subject who lacks the input gets a row of zeros: the average, which favours no direction.
    """
    rows = np.zeros((len(has), factor.shape[1]))
    rows[has] = factor
    return rows


def matched(alpha: np.ndarray, column: np.ndarray) -> np.ndarray:
    """An eigenvector's sign and length are arbitrary, so alpha takes those of the column that it will pull on."""
    return alpha * np.copysign(np.linalg.norm(column) / np.linalg.norm(alpha), alpha @ column)
