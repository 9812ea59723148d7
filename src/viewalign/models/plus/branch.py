"""A branch: an additive Gaussian process on one modality, or on all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from viewalign.models.plus.candidates import Candidates
from viewalign.models.plus.relevance import LEAST_CHANCE, relevance_from, standout_chances
from viewalign.models.plus.ridge import Observations, evenly_spaced, ridge
from viewalign.models.plus.terms import Components, Features, Inputs, Term
from viewalign.models.plus.variances import most_likely_variances

MOST_FOR_VARIANCES = 600  # observations; all of them reach the final fit
MOST_LANDMARKS = 800  # the kernels are exact up to this many rows, and a Nystrom approximation beyond
JITTER = 1e-6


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
            elif isinstance(term, Components):
                slopes[term.columns] += term.axes @ coefficients
        return slopes


def fit_branch(
    inputs: Inputs, modality: np.ndarray, observed: Observations, learners: Collection[str], weigh_features: bool
) -> tuple[Branch, np.ndarray]:
    """The branch, and each row's score when its part is left out. `modality` numbers the columns of the `inputs`."""
    modalities, block = np.unique(modality, return_inverse=True)
    rows, sample = observed.thinned(MOST_FOR_VARIANCES)
    sampled = inputs.part(rows, np.arange(len(block)))
    relevance = inputs.ranks.any(axis=0).astype(float)  # a constant feature is 0 throughout
    candidates = Candidates.of(sampled, block, relevance, learners)
    variances, noise, precision = _variances(candidates, sampled, sample)
    if weigh_features:
        chances = standout_chances(sample.means(sampled.ranks), sample.y, precision)
        if chances.max() > LEAST_CHANCE:
            candidates = Candidates.of(sampled, block, relevance * relevance_from(chances), learners)
            variances, noise, _ = _variances(candidates, sampled, sample)

    # In these features the Gaussian process is a ridge regression, whose penalty is the noise.
    terms, spreads = list(candidates.terms), np.sqrt(variances[: len(candidates.terms)])
    features = [spread * term.values(inputs) for term, spread in zip(terms, spreads, strict=True)]
    if candidates.similarities:
        marks = evenly_spaced(len(inputs.ranks), MOST_LANDMARKS)
        terms.append(replace(candidates.similarities, landmarks=inputs.ranks[marks], weights=variances[len(spreads) :]))
        similarity = terms[-1].values(inputs)
        root = linalg.cholesky(similarity[marks] + JITTER * (1 + similarity.max()) * np.eye(len(marks)), lower=True)
        features.append(linalg.solve_triangular(root, similarity.T, lower=True).T)
    X = np.hstack(features)
    centre = X.mean(axis=0)
    slopes, left_out = ridge(X - centre, observed, noise)

    by_term = np.split(slopes, np.cumsum([part.shape[1] for part in features[:-1]]))
    coefficients = [spread * part for spread, part in zip(spreads, by_term, strict=False)]
    if candidates.similarities:
        coefficients.append(linalg.solve_triangular(root, by_term[-1], lower=True, trans="T"))
    return Branch(modalities.tolist(), terms, coefficients, -centre @ slopes), left_out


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
