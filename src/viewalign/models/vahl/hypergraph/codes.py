"""Sparse codes: each subject written as an affine combination of a few others."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array, gen_batches

from viewalign.core.threads import thread_map
from viewalign.models.vahl.hypergraph.homotopy import ZERO, coder

SUBJECTS_PER_BATCH = 32
RANK_TOLERANCE = 1e-14  # a singular value below this share of the largest is rounding noise


def sparse_codes(X: ArrayLike, betas: Sequence[float], *, n_jobs: int | None = -1) -> list[sparse.csr_matrix]:
    """Write each subject as an affine combination of a few others.

    This solves, exactly, for each subject n and each beta::

        minimise ||x_n - X' s||_2 + beta ||s||_1   subject to   sum(s) = 1, s_n = 0

    Where the optimum is not unique, the nearest members are taken, and identical subjects share a
    coefficient equally, so the order of the rows plays no part.

    Parameters
    ----------
    X : array-like of shape (n_subjects, n_features)
        At least two subjects, with no NaN. It is used as given, without scaling.
    betas : sequence of float
        The positive weights of the l1 term, in the units of `X`. Larger ones penalise negative coefficients more.
    n_jobs : int or None, default=-1
        The number of threads, which does not affect the result. None is one, and -1 is every core.

    Returns
    -------
    codes : list of csr_matrix of shape (n_subjects, n_subjects)
        One matrix for each beta, in the order given. Its row n is subject n's s.

    Raises
    ------
    ArithmeticError
        If a subject's solution path does not end.
    """
    rows = check_array(X, dtype=np.float64, ensure_min_samples=2, input_name="X")
    requested = np.asarray(betas, dtype=float)
    if requested.ndim != 1 or not requested.size or not np.all(np.isfinite(requested) & (requested > 0)):
        raise ValueError(f"betas must be a list of positive numbers, not {betas!r}.")
    ascending, order = np.unique(requested, return_inverse=True)

    distinct, group, copies = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    belongs = sparse.csr_matrix((np.ones(len(rows)), (np.arange(len(rows)), group)))  # subjects x distinct rows
    shares = sparse.diags(1 / copies) @ belongs.T  # divides a distinct row's coefficient among its copies
    # A subject with exact copies is coded by them: no residual, and the least possible l1 norm.
    by_copies = belongs @ sparse.diags(1 / np.maximum(copies - 1, 1)) @ belongs.T
    by_copies.setdiag(0)
    by_others = _code_distinct(distinct, np.flatnonzero(copies == 1), ascending[::-1], n_jobs)[::-1]
    return [(belongs @ by_others[i] @ shares + by_copies).tocsr().sorted_indices() for i in order]


def _code_distinct(
    X: np.ndarray, targets: np.ndarray, betas: np.ndarray, n_jobs: int | None
) -> list[sparse.csr_matrix]:
    """For each of the descending `betas`, the codes of the rows `targets` of `X`, whose rows all differ."""
    shape = (len(X), len(X))
    if not len(targets):
        return [sparse.csr_matrix(shape) for _ in betas]
    points, unit = _embed(X)
    groups = [targets[batch] for batch in gen_batches(len(targets), SUBJECTS_PER_BATCH)]
    batches = thread_map(coder(points, betas / unit), groups, n_jobs)
    members, coefficients = (np.concatenate(parts) for parts in zip(*batches, strict=True))
    failed = ~np.isclose(coefficients.sum(axis=2), 1).all(axis=1)
    if failed.any():
        raise ArithmeticError(f"The sparse codes of {failed.sum()} subjects did not converge.")
    codes = []
    for i in range(len(betas)):
        row, slot = np.nonzero(np.abs(coefficients[:, i]) > ZERO)
        codes.append(sparse.csr_matrix((coefficients[row, i, slot], (targets[row], members[row, i, slot])), shape))
    return codes


def _embed(X: np.ndarray) -> tuple[np.ndarray, float]:
    """The rows in as few dimensions as hold them, at unit scale, with a column of ones; and that unit.

    Under sum(s) = 1, shifting and rotating the rows leaves the problem as it is.
    """
    centred = X - X.mean(axis=0)
    _, spread, axes = np.linalg.svd(centred, full_matrices=False)
    unit = float(np.linalg.norm(spread) / np.sqrt(len(X)))
    kept = axes[spread > RANK_TOLERANCE * spread[0]]
    return np.column_stack([centred @ kept.T / unit, np.ones(len(X))]), unit
