"""A branch: an additive Gaussian process on one modality, or on all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from viewalign.models.plus.basis import Basis
from viewalign.models.plus.candidates import Candidates
from viewalign.models.plus.centres import landmarks
from viewalign.models.plus.interactions import find_interactions
from viewalign.models.plus.observations import Observations
from viewalign.models.plus.relevance import LEAST_CHANCE, relevance_from, standout_chances
from viewalign.models.plus.ridge import ridge
from viewalign.models.plus.terms import Explainable, Features, Inputs, Term
from viewalign.models.plus.variances import most_likely_variances

MOST_FOR_VARIANCES = 600  # observations; all of them reach the final fit


@dataclass(frozen=True)
class Choices:
    """The parameters of `VAHLPlus` of the same names."""

    learners: Collection[str]
    robust: bool
    weigh_features: bool
    sensitivity: float
    specificity: float


@dataclass(frozen=True)
class Branch:
    """A sum of terms.

    Attributes
    ----------
    modalities : the numbers of those that it reads.
    terms, coefficients : for each term, its values x the response's columns.
    intercept : gives the training subjects a mean score of 0.
    """

    modalities: Sequence[int]
    terms: Sequence[Term]
    coefficients: Sequence[np.ndarray]
    intercept: np.ndarray

    def score(self, inputs: Inputs) -> np.ndarray:
        """Subjects x the response's columns, from the inputs of its own modalities."""
        pairs = zip(self.terms, self.coefficients, strict=True)
        return self.intercept + sum(term.values(inputs) @ coefficients for term, coefficients in pairs)

    def slopes(self, width: int) -> np.ndarray:
        """Features x the response's columns, for its `width` features: the sum of its linear terms."""
        slopes = np.zeros((width, len(self.intercept)))
        for term, coefficients in zip(self.terms, self.coefficients, strict=True):
            if isinstance(term, Features):
                slopes[term.columns] += term.relevance[:, None] * coefficients
        return slopes

    def contributions(self, inputs: Inputs, direction: np.ndarray) -> np.ndarray:
        """Subjects x its features: their parts in each score along that subject's `direction`, from inputs of 0."""
        found = np.zeros_like(inputs.ranks)
        for term, coefficients in zip(self.terms, self.coefficients, strict=True):
            assert isinstance(term, Explainable)
            found += term.contributions(inputs, direction @ coefficients.T)
        return found


@dataclass(frozen=True)
class BranchFit:
    """A `branch`; and for each row that it was fitted on, `left_out` and `variance` as in `RidgeFit`."""

    branch: Branch
    left_out: np.ndarray
    variance: np.ndarray


def fit_branch(
    inputs: Inputs, centres: np.ndarray, modality: np.ndarray, observed: Observations, choices: Choices
) -> BranchFit:
    """`modality` numbers the columns of the `inputs`, and of the groups' `centres`."""
    modalities, block = np.unique(modality, return_inverse=True)
    scale = max(np.sqrt(np.mean(observed.y**2)), 1e-6)  # the prior assumes a variance of 1
    observed = replace(observed, y=observed.y / scale)
    marks = landmarks(centres) if len(centres) else np.zeros((1, len(block)))
    candidates, variances, noise = _weighed_candidates(inputs, marks, block, observed, choices)

    interactions = find_interactions(inputs.ranks, observed) if "kernel" in choices.learners else []
    basis = Basis.of(candidates, variances, interactions, inputs)
    fit = ridge(lambda rows: basis.values(inputs.rows(rows)), basis.width, observed, noise)
    terms, coefficients = basis.as_terms(scale * fit.slopes)
    branch = Branch(modalities.tolist(), terms, coefficients, scale * fit.intercept)
    return BranchFit(branch, scale * fit.left_out, scale**2 * fit.variance)


def _weighed_candidates(
    inputs: Inputs, marks: np.ndarray, block: np.ndarray, observed: Observations, choices: Choices
) -> tuple[Candidates, np.ndarray, float]:
    """The candidates, what multiplies each one's kernel, and the noise."""
    rows, sample = observed.thinned(MOST_FOR_VARIANCES)
    sampled = inputs.rows(rows)
    relevance = inputs.ranks.any(axis=0).astype(float)  # a constant feature is 0 throughout
    candidates = Candidates.of(sampled, marks, block, relevance, choices.learners)
    variances, noise, precision = _variances(candidates, sampled, sample)
    if choices.weigh_features:
        chances = standout_chances(sample.means(sampled.ranks), sample.y, precision)
        if chances.max() > LEAST_CHANCE:
            candidates = Candidates.of(sampled, marks, block, relevance * relevance_from(chances), choices.learners)
            variances, noise, _ = _variances(candidates, sampled, sample)
    return candidates, variances, noise


def _variances(candidates: Candidates, inputs: Inputs, sample: Observations) -> tuple[np.ndarray, float, np.ndarray]:
    """What multiplies each candidate's kernel, the noise, and the precision that they give."""
    kernels = np.empty((len(candidates.labels), len(sample.y), len(sample.y)))
    factors = np.zeros(len(kernels))
    for number, by_row in enumerate(candidates.kernels(inputs)):
        variance = by_row.diagonal().mean() - by_row.mean()
        factors[number] = 1 / variance if variance > 1e-9 else 0
        kernels[number] = factors[number] * sample.means(sample.means(by_row).T)
    variances, precision = most_likely_variances(kernels, sample.y, sample.fixed, candidates.prior)
    return variances[:-1] * factors, float(variances[-1]), precision
