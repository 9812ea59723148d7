"""The terms that a branch may use, and what is believed of them before the outcome is seen."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from viewalign.core.arrays import part_of
from viewalign.models.plus.completion import leading_axes
from viewalign.models.plus.terms import Components, Features, Hyperedges, Inputs, Similarities, Steps, Term
from viewalign.models.plus.variances import Prior

LEARNERS = ("linear", "kernel", "hypergraph")
MOST_AXES = 20
JITTER = 1e-6
# Smooth steps, and sharp ones such as a cut-off makes: their knots and sharpness, and the most features that get them.
STEPS = {
    "steps": ((-1.0, -0.3, 0.3, 1.0), 2.0, 200),
    "cut-offs": (tuple(np.linspace(-1.6, 1.6, 17).tolist()), 10.0, 40),
}
HYPEREDGE_SIZES = (5, 10, 20, 40)
RATES = {"wide kernel": 1.0, "narrow kernel": 4.0}

# The log of each form's prior variance, beside the others'. The low ones count only where the data asks for them.
FAVOUR = {
    "ranks": 0.4,
    "axes": 0.4,
    "wide kernel": 0.4,
    "steps": -1.5,
    "cut-offs": -2,
    "z-scores": -2,
    "narrow kernel": -2,
    "edges": -2,
}
EXPLAINED, NOISE = 0.4, 0.7  # of the outcome's variance
# Prior standard deviations of a log variance: the part that all terms share, a modality's, a form's, and its own.
DOUBT_OF_ALL, DOUBT_OF_BLOCK, DOUBT_OF_FORM, DOUBT_OF_TERM, DOUBT_OF_NOISE = 1.4, 0.5, 0.8, 0.7, 2.0


@dataclass(frozen=True)
class Candidates:
    """The `terms` that have values of their own, and any kernels' `similarities`.

    `labels` has the block and the form of each term, and then of each kernel.
    """

    terms: list[Term]
    similarities: Similarities | None
    labels: list[tuple[int, str]]

    @classmethod
    def of(
        cls, inputs: Inputs, marks: np.ndarray, block: np.ndarray, relevance: np.ndarray, learners: Collection[str]
    ) -> "Candidates":
        """For each modality, which `block` numbers from 0, and for all together. `marks` are the kernels' landmarks."""
        blocks = [np.flatnonzero(block == number) for number in range(block.max() + 1)]
        if len(blocks) > 1:
            blocks.append(np.arange(len(block)))
        terms, labels = [], []
        for number, columns in enumerate(blocks):
            for form, term in _terms(inputs, columns, relevance[columns], learners, number > block.max()):
                terms.append(term)
                labels.append((number, form))
        if "kernel" not in learners:
            return cls(terms, None, labels)
        kernels = [(number, form) for number in range(len(blocks)) for form in RATES]
        similarities = Similarities(marks, relevance, block, list(RATES.values()), np.ones(len(kernels)))
        return cls(terms, similarities, labels + kernels)

    def kernels(self, inputs: Inputs) -> Iterator[np.ndarray]:
        """For each of `labels`, subjects x subjects. A Gaussian kernel is only what its landmarks can express."""
        for term in self.terms:
            values = term.values(inputs)
            yield values @ values.T
        if self.similarities:
            marks = Inputs(self.similarities.landmarks, self.similarities.landmarks)
            for to_marks, among in zip(*map(self.similarities.kernels, (inputs, marks)), strict=True):
                values = linalg.solve_triangular(kernel_root(among), to_marks.T, lower=True)
                yield values.T @ values

    @property
    def prior(self) -> Prior:
        """Terms of one modality, and terms of one form, are likely to matter together."""
        blocks, forms = (np.array(each) for each in zip(*self.labels, strict=True))
        covariance = np.zeros((len(forms) + 1, len(forms) + 1))
        covariance[:-1, :-1] = (
            DOUBT_OF_ALL**2
            + DOUBT_OF_BLOCK**2 * (blocks[:, None] == blocks)
            + DOUBT_OF_FORM**2 * (forms[:, None] == forms)
            + DOUBT_OF_TERM**2 * np.eye(len(forms))
        )
        covariance[-1, -1] = DOUBT_OF_NOISE**2
        mean = np.log(EXPLAINED / len(forms)) + np.array([FAVOUR[form] for form in forms])
        return Prior(np.append(mean, np.log(NOISE)), covariance)


def kernel_root(among: np.ndarray) -> np.ndarray:
    """The lower Cholesky factor of a kernel `among` landmarks. Dividing by it gives Nystrom's features."""
    return linalg.cholesky(among + JITTER * (1 + among.max()) * np.eye(len(among)), lower=True)


def _terms(
    inputs: Inputs, columns: np.ndarray, relevance: np.ndarray, learners: Collection[str], is_joint: bool
) -> Iterator[tuple[str, Term]]:
    ranks = part_of(inputs.ranks, columns=columns)
    if "linear" in learners:
        axes, spreads = leading_axes((ranks - ranks.mean(axis=0)) * relevance, MOST_AXES)
        yield "axes", Components(columns, relevance[:, None] * axes * spreads)
    if "linear" in learners and not is_joint:
        yield "ranks", Features(columns, relevance, robust=True)
        yield "z-scores", Features(columns, relevance, robust=False)
    for form, (knots, sharpness, most_features) in STEPS.items():
        if "kernel" in learners and not is_joint and len(columns) <= most_features:
            yield form, Steps(columns, relevance, knots, sharpness)
    if "hypergraph" in learners:
        yield "edges", Hyperedges(columns, relevance, ranks, HYPEREDGE_SIZES)
