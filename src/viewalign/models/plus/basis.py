"""The features in which a Gaussian process is a ridge regression, whose penalty is the noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from viewalign.models.plus.candidates import Candidates, kernel_root
from viewalign.models.plus.terms import Components, Features, Inputs, Similarities, Term


@dataclass(frozen=True)
class Basis:
    """Some terms' values side by side, and then Nystrom's features of any kernel.

    Attributes
    ----------
    terms, spreads : those that have values of their own, and what multiplies each one's.
    edges : the first feature of each of those, and then of the kernel.
    similarities, root : the kernel, and its `kernel_root`.
    """

    terms: Sequence[Term]
    spreads: Sequence[float]
    edges: Sequence[int]
    similarities: Similarities | None
    root: np.ndarray | None

    @classmethod
    def of(
        cls, candidates: Candidates, variances: np.ndarray, others: Sequence[tuple[Term, float]], inputs: Inputs
    ) -> "Basis":
        """For `candidates` with these `variances`, and for `others` that each come with their own."""
        weighed = [*zip(candidates.terms, variances, strict=False), *others]
        terms, spreads = [term for term, _ in weighed], [float(np.sqrt(variance)) for _, variance in weighed]
        nobody = inputs.rows(slice(0))
        edges = np.cumsum([0, *(term.values(nobody).shape[1] for term in terms)]).tolist()
        if not candidates.similarities:
            return cls(terms, spreads, edges, None, None)
        similarities = replace(candidates.similarities, weights=variances[len(candidates.terms) :])
        marks = Inputs(similarities.landmarks, similarities.landmarks)
        return cls(terms, spreads, edges, similarities, kernel_root(similarities.values(marks)))

    @property
    def width(self) -> int:
        """The number of features."""
        return self.edges[-1] + (0 if self.root is None else len(self.root))

    def values(self, inputs: Inputs) -> np.ndarray:
        """Subjects x features."""
        edges, values = self.edges, np.empty((len(inputs.ranks), self.width))
        for number, (term, spread) in enumerate(zip(self.terms, self.spreads, strict=True)):
            np.multiply(term.values(inputs), spread, out=values[:, edges[number] : edges[number + 1]])
        if self.similarities:
            values[:, edges[-1] :] = linalg.solve_triangular(
                self.root, self.similarities.values(inputs).T, lower=True
            ).T
        return values

    def as_terms(self, slopes: np.ndarray) -> tuple[list[Term], list[np.ndarray]]:
        """The terms to keep, and their coefficients, from the `slopes` of the features."""
        *by_term, of_kernel = np.split(slopes, self.edges[1:])
        terms: list[Term] = []
        coefficients = []
        for term, spread, part in zip(self.terms, self.spreads, by_term, strict=True):
            if isinstance(term, Components):  # an axis can be one unusual person's row
                terms.append(Features(term.columns, np.ones(len(term.columns)), robust=True))
                coefficients.append(term.axes @ (spread * part))
            else:
                terms.append(term)
                coefficients.append(spread * part)
        if self.similarities:
            terms.append(self.similarities)
            coefficients.append(linalg.solve_triangular(self.root, of_kernel, lower=True, trans="T"))
        return terms, coefficients
