"""A fitted vahl_plus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from viewalign.core.prediction import Prediction
from viewalign.models.gaps import availability
from viewalign.models.plus.fusion import Fusion
from viewalign.models.plus.learners import Learner
from viewalign.preprocessing.ranks import Ranks


@dataclass(frozen=True)
class Branch:
    """The learners of one modality, or of several together with gaps as average.

    Attributes
    ----------
    modalities : the numbers of those that it reads.
    fewest : how many of them a subject must have to be scored here.
    learners : by name. There are none if too few training subjects had these modalities.
    """

    modalities: Sequence[int]
    fewest: int
    learners: Mapping[str, Learner]

    def admits(self, has: np.ndarray) -> np.ndarray:
        """A mask of the subjects that it scores, given subjects x modalities of who has what."""
        return (has[:, list(self.modalities)].sum(axis=1) >= self.fewest) & bool(self.learners)


@dataclass(frozen=True)
class Calibration:
    """From a fused score to a log likelihood ratio, by `slope` and `intercept`; `prior` is the training log odds."""

    slope: float
    intercept: float
    prior: float


@dataclass(frozen=True)
class PlusModel:
    """Scaling, learners in branches, two rounds of fusion, and calibration.

    Attributes
    ----------
    names : of the modalities.
    modality : the number of each column's modality.
    ranks : the features' scaling.
    branches : one a modality, and a joint one if there are several.
    across_branches : for each learner, what joins its scores in the branches.
    across_learners : what joins those results.
    calibration : what makes that a log likelihood ratio.
    """

    names: Sequence[str]
    modality: np.ndarray
    ranks: Ranks
    branches: Sequence[Branch]
    across_branches: Mapping[str, Fusion]
    across_learners: Fusion
    calibration: Calibration

    def prediction(self, X: np.ndarray, detailed: bool = False) -> Prediction:
        """Scores and probabilities for the rows of `X`; if `detailed`, also with each modality withheld."""
        scores = self.score(X)
        return Prediction(scores, self.probability(scores), self._without_each(X) if detailed else {})

    def score(self, X: np.ndarray) -> np.ndarray:
        """The calibrated log likelihood ratio, whose sign weighs both classes' errors equally; 0 with no data."""
        return np.where(np.isnan(X).all(axis=1), 0, self._fused(self._learner_scores(X)))

    def probability(self, scores: np.ndarray) -> np.ndarray:
        """Of the positive class, at the training cohort's prevalence."""
        return expit(scores + self.calibration.prior)

    def used(self, X: np.ndarray) -> np.ndarray:
        """Subjects x modalities: those that a subject has, and that reach their score through some branch."""
        has = availability(X, self.modality)
        read = np.zeros_like(has)
        for branch in self.branches:
            read[np.ix_(branch.admits(has), np.array(branch.modalities))] = True
        return has & read

    def branch_scores(self, X: np.ndarray) -> np.ndarray:
        """Subjects x branches: the score if that branch were all there is, and NaN for those that it does not admit."""
        by_learner = self._learner_scores(X)
        alone = np.full(by_learner.shape[:2], np.nan)
        for number in range(len(self.branches)):
            only = np.full_like(by_learner, np.nan)
            only[:, number] = by_learner[:, number]
            admitted = ~np.isnan(only[:, number]).all(axis=1)
            alone[admitted, number] = self._fused(only)[admitted]
        return alone

    def _learner_scores(self, X: np.ndarray) -> np.ndarray:
        has = availability(X, self.modality)
        return learner_scores(self.branches, list(self.across_branches), self.ranks.apply(X), has, self.modality)

    def _fused(self, scores: np.ndarray) -> np.ndarray:
        fused = self.across_learners.apply(join_branches(self.across_branches, scores))
        return self.calibration.slope * fused + self.calibration.intercept

    def _without_each(self, X: np.ndarray) -> dict[str, np.ndarray]:
        has = availability(X, self.modality)
        without = {}
        for number, name in enumerate(self.names):
            scores = self.score(np.where(self.modality == number, np.nan, X))
            without[name] = np.where(has[:, number] & (has.sum(axis=1) > 1), scores, np.nan)
        return without


def learner_scores(
    branches: Sequence[Branch], learners: Sequence[str], scaled: np.ndarray, has: np.ndarray, modality: np.ndarray
) -> np.ndarray:
    """Subjects x `branches` x `learners`, with NaN where a branch does not admit a subject.

    `scaled` is the features after `Ranks`, `has` their `availability`, and `modality` numbers their columns.
    """
    scores = np.full((len(scaled), len(branches), len(learners)), np.nan)
    for number, branch in enumerate(branches):
        rows = branch.admits(has)
        if rows.any():
            values = scaled[np.ix_(rows, np.isin(modality, branch.modalities))]
            scores[rows, number] = np.column_stack([branch.learners[name].score(values) for name in learners])
    return scores


def join_branches(fusions: Mapping[str, Fusion], scores: np.ndarray) -> np.ndarray:
    """From `learner_scores` to subjects x learners, by each learner's fusion."""
    return np.column_stack([fusion.apply(scores[..., number]) for number, fusion in enumerate(fusions.values())])
