"""The regularised generalised eigenvalue problem.

minimise tr(V' M V) + lam ||V[subset, 0] - alpha||_1   subject to   V' D V = I
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

LEAST_PIVOT = 1e-13  # of a squared Cholesky pivot over its entry of D's diagonal; below it, D counts as singular
SYMMETRY_TOLERANCE = 1e-8  # as a share of the largest entry


class Pencil:
    """A symmetric M and a positive definite D. Its decomposition serves every p, alpha and lam."""

    def __init__(self, M: ArrayLike, D: ArrayLike) -> None:
        self.M, self.D = _symmetric(M, "M"), _symmetric(D, "D")
        if self.M.shape != self.D.shape:
            raise ValueError(f"M is {self.M.shape} but D is {self.D.shape}.")
        try:
            self.cholesky = linalg.cholesky(self.D, lower=True)
            definite = np.min(np.diag(self.cholesky) ** 2 / np.diag(self.D)) > LEAST_PIVOT
        except linalg.LinAlgError:
            definite = False
        if not definite:
            raise ValueError("D is not positive definite. If it is C C' of low rank, add a ridge.")

    @cached_property
    def eigen(self) -> tuple[np.ndarray, np.ndarray]:
        """Ascending eigenvalues, and eigenvectors B with B' D B = I, each with its largest entry positive."""
        values, vectors = linalg.eigh(self.M, self.D)
        largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(len(values))]
        return values, vectors * np.sign(largest)


def _symmetric(matrix: ArrayLike, name: str) -> np.ndarray:
    values = np.asarray(matrix, dtype=float)
    if values.ndim != 2 or values.shape[0] != values.shape[1]:
        raise ValueError(f"{name} must be square, not {values.shape}.")
    if not np.isfinite(values).all():
        raise ValueError(f"{name} has NaN or infinite entries.")
    if np.abs(values - values.T).max() > SYMMETRY_TOLERANCE * np.abs(values).max():
        raise ValueError(f"{name} is not symmetric.")
    return (values + values.T) / 2


@dataclass(frozen=True)
class Problem:
    """Everything in the objective and the constraint but p, the number of columns of V."""

    pencil: Pencil
    subset: np.ndarray  # the rows that the l1 term covers
    alpha: np.ndarray  # what it pulls V's first column towards, in each of those rows
    lam: float  # the l1 term's weight

    @classmethod
    def checked(cls, pencil: Pencil, alpha: ArrayLike | None, subset: ArrayLike | None, lam: float) -> "Problem":
        """A problem from the arguments of `solve_rgep`, or a ValueError that says which one is wrong."""
        n = len(pencil.M)
        if not 0 <= lam < np.inf:
            raise ValueError(f"lam must be 0 or more, not {lam}.")
        if alpha is None:
            if lam:
                raise ValueError("lam > 0 needs alpha.")
            return cls(pencil, np.zeros(0, int), np.zeros(0), 0.0)
        rows = np.arange(n) if subset is None else np.asarray(subset)
        target = np.asarray(alpha, dtype=float)
        if rows.dtype.kind not in "iu" or rows.ndim != 1 or len(np.intersect1d(rows, np.arange(n))) < len(rows):
            raise ValueError(f"subset must be distinct row indices from 0 to {n - 1}.")
        if target.shape != rows.shape or not np.isfinite(target).all():
            raise ValueError(f"alpha must hold one finite number for each of the {len(rows)} rows of the subset.")
        return cls(pencil, rows, target, lam)

    def objective(self, V: np.ndarray) -> float:
        """tr(V' M V) plus the l1 term. The constraint is not checked."""
        return float(np.vdot(V, self.pencil.M @ V) + self.lam * np.abs(V[self.subset, 0] - self.alpha).sum())
