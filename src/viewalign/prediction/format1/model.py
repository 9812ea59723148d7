"""The estimator of a format 1 model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from viewalign.core.prediction import Prediction
from viewalign.models.calibration import Logistic
from viewalign.models.gaps import availability
from viewalign.prediction.format1.fusion import Fusion
from viewalign.prediction.format1.learners import Learner
from viewalign.preprocessing.ranks import Ranks


@dataclass(frozen=True)
class LearnerBranch:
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
class FusedModel:
    """Scaling, learners in branches, two rounds of fusion, and calibration.

    Attributes
    ----------
    names : of the modalities.
    modality : the number of each column's modality.
    ranks : the features' scaling.
    branches : one a modality, and a joint one if there are several.
    across_branches : for each learner, what joins its scores in the branches.
    across_learners : what joins those results.
    link : what makes that a log likelihood ratio.
    """

    names: Sequence[str]
    modality: np.ndarray
    ranks: Ranks
    branches: Sequence[LearnerBranch]
    across_branches: Mapping[str, Fusion]
    across_learners: Fusion
    link: Logistic

    def prediction(self, X: np.ndarray) -> Prediction:
        """Scores and probabilities for the rows of `X`."""
        return self._calibrated(self._learner_scores(X), availability(X, self.modality))

    def used(self, X: np.ndarray) -> np.ndarray:
        """Subjects x modalities: those that a subject has, and that reach their score through some branch."""
        has = availability(X, self.modality)
        read = np.zeros_like(has)
        for branch in self.branches:
            read[np.ix_(branch.admits(has), np.array(branch.modalities))] = True
        return has & read

    def partial_scores(self, X: np.ndarray) -> Mapping[tuple[str, ...], np.ndarray]:
        """For each branch's modalities: the score if it were all there is, and NaN for those that it does not admit."""
        by_learner, has, found = self._learner_scores(X), availability(X, self.modality), {}
        for number, branch in enumerate(self.branches):
            only = np.full_like(by_learner, np.nan)
            only[:, number] = by_learner[:, number]
            names = tuple(self.names[each] for each in branch.modalities)
            found[names] = np.where(branch.admits(has), self._calibrated(only, has).scores, np.nan)
        return found

    def _learner_scores(self, X: np.ndarray) -> np.ndarray:
        """Subjects x branches x learners, with NaN where a branch does not admit a subject."""
        has, scaled = availability(X, self.modality), self.ranks.apply(X)
        scores = np.full((len(X), len(self.branches), len(self.across_branches)), np.nan)
        for number, branch in enumerate(self.branches):
            rows = branch.admits(has)
            if rows.any():
                values = scaled[np.ix_(rows, np.isin(self.modality, branch.modalities))]
                learners = [branch.learners[name] for name in self.across_branches]
                scores[rows, number] = np.column_stack([learner.score(values) for learner in learners])
        return scores

    def _calibrated(self, scores: np.ndarray, has: np.ndarray) -> Prediction:
        fusions = enumerate(self.across_branches.values())
        by_learner = np.column_stack([fusion.apply(scores[..., number]) for number, fusion in fusions])
        return self.link.prediction(self.across_learners.apply(by_learner)[:, None], has)
