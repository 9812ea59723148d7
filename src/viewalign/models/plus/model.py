"""A fitted vahl_plus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from viewalign.core.arrays import row_batches
from viewalign.core.prediction import Prediction, Z
from viewalign.core.progress import progress
from viewalign.models.calibration import Line, Link
from viewalign.models.gaps import availability
from viewalign.models.plus.branch import Branch
from viewalign.models.plus.completion import Completion
from viewalign.models.plus.evidence import Evidence
from viewalign.models.plus.terms import Inputs
from viewalign.models.zones import Zones
from viewalign.preprocessing.ranks import Ranks
from viewalign.preprocessing.scaling import Scaling


@dataclass(frozen=True)
class PlusModel:
    """Scaling, a branch for each modality and one for all, their blend, and calibration.

    Attributes
    ----------
    names : of the modalities.
    modality : the number of each column's modality.
    ranks, scaling : the features' two scalings.
    completion : fills in the modalities that a subject lacks, for the joint branch.
    branches : one for each modality that could be learnt from. The others are not read.
    joint, joint_share : the branch that reads all of those, if there are several; and its share of the score.
    mixing : the response's columns x the link's.
    link, zones : the calibration; and for two classes, the two thresholds.
    evidence : what intervals and the choice of a next test rest on.
    """

    names: Sequence[str]
    modality: np.ndarray
    ranks: Ranks
    scaling: Scaling
    completion: Completion
    branches: Sequence[Branch]
    joint: Branch | None
    joint_share: float
    mixing: np.ndarray
    link: Link
    zones: Zones | None
    evidence: Evidence

    def prediction(self, X: np.ndarray) -> Prediction:
        """The calibrated prediction for each row of `X`."""
        used = self.used(X)
        blended = [self._blend(self._inputs(X[rows], used[rows]), used[rows]) for rows in _batches(X)]
        found = self.link.prediction(np.vstack(blended) @ self.mixing, used)
        if isinstance(self.link, Line):
            assert found.interval is not None
            # The link has no way to know the worth of a modality that no training subject lacked.
            least = np.sqrt(self.link.margin**2 + Z**2 * self.evidence.lacking_variance(used))
            margin = np.maximum(found.interval[:, 1] - found.scores, least)
            return replace(found, interval=found.scores[:, None] + np.outer(margin, [-1, 1]))
        return replace(found, zone=self.zones.of(found.scores, used.sum(axis=1) > 0)) if self.zones else found

    def used(self, X: np.ndarray) -> np.ndarray:
        """Subjects x modalities: those that a subject has, and that reach their score."""
        learnt = np.isin(range(len(self.names)), [branch.modalities[0] for branch in self.branches])
        return availability(X, self.modality) & learnt

    def partial_scores(self, X: np.ndarray) -> Mapping[tuple[str, ...], np.ndarray]:
        """The score by each modality alone, and by all for those with several. It is NaN for anyone else."""
        used = self.used(X)
        found: dict[tuple[str, ...], np.ndarray] = {}
        for number, name in enumerate(self.names):
            alone = self.prediction(np.where(self.modality == number, X, np.nan)).scores
            found[name,] = np.where(used[:, number], alone, np.nan)
        if len(self.names) > 1:
            found[tuple(self.names)] = np.where(used.sum(axis=1) > 1, self.prediction(X).scores, np.nan)
        return found

    def slopes(self) -> np.ndarray:
        """Features x the link's columns: the linear part of each modality's own branch."""
        slopes = np.zeros((len(self.modality), len(self.mixing)))
        for branch in self.branches:
            columns = self.modality == branch.modalities[0]
            slopes[columns] = branch.slopes(columns.sum())
        return slopes @ self.mixing

    def contributions(self, X: np.ndarray, contrast: np.ndarray) -> np.ndarray:
        """Like `X`: how far each value moves a score from that of an average subject with the same modalities.

        `contrast` is subjects x the link's columns, and weighs them into the one score that is explained. What a
        completed modality does counts for the values that it was completed from.
        """
        return np.vstack([self._contributions(X[rows], contrast[rows]) for rows in _batches(X)])

    def _contributions(self, X: np.ndarray, contrast: np.ndarray) -> np.ndarray:
        used, direction = self.used(X), self.link.slope * contrast @ self.mixing.T
        inputs, found = self._inputs(X, used), np.zeros(X.shape)
        for branch in self.branches:
            rows, columns = used[:, branch.modalities[0]], np.isin(self.modality, branch.modalities)
            found[np.ix_(rows, columns)] = branch.contributions(inputs.part(rows, columns), direction[rows])
        found = (1 - self.joint_share) * averaged(found, used)
        if self.joint:
            columns = np.isin(self.modality, self.joint.modalities)
            together = self.joint.contributions(inputs.part(np.arange(len(X)), columns), direction)
            found[:, columns] += self.joint_share * together
        is_completed = ~used[:, self.modality]
        slopes = np.divide(found, inputs.ranks, np.zeros_like(found), where=is_completed & (inputs.ranks != 0))
        behind = self.completion.passed_back(slopes, used, self.modality)
        return np.where(is_completed, 0, found + behind * inputs.ranks)

    def baseline(self, used: np.ndarray, contrast: np.ndarray) -> np.ndarray:
        """Where `contributions` start from, for subjects with the modalities that are `used`."""
        patterns, pattern = np.unique(used, axis=0, return_inverse=True)
        average = np.zeros((len(patterns), len(self.modality)))
        blended = self._blend(Inputs(average, average), patterns)[pattern.ravel()]
        scores = self.link.prediction(blended @ self.mixing, used).scores
        return np.sum(scores.reshape(contrast.shape) * contrast, axis=1)

    def _inputs(self, X: np.ndarray, used: np.ndarray) -> Inputs:
        """A blank cell counts as average, and a value beyond the training range as the nearest one within it."""
        z_scores = self.scaling.filled(self.ranks.clipped(X))
        return self.completion.inputs(self.ranks.apply(X), z_scores, used, self.modality)

    def _blend(self, inputs: Inputs, used: np.ndarray) -> np.ndarray:
        own = np.zeros((len(used), len(self.mixing)))
        for branch in self.branches:
            rows = used[:, branch.modalities[0]]
            own[rows] += self._score(branch, inputs, rows)
        scores = averaged(own, used)
        if self.joint:
            scores += self.joint_share * (self._score(self.joint, inputs, np.arange(len(used))) - scores)
        return scores

    def _score(self, branch: Branch, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        return branch.score(inputs.part(rows, np.isin(self.modality, branch.modalities)))


def _batches(X: np.ndarray) -> Iterator[slice]:
    return progress(row_batches(*X.shape), "batches of subjects")


def averaged(total: np.ndarray, has: np.ndarray) -> np.ndarray:
    """From the `total` of each subject's own branches. Modalities partly repeat each other, so neither sum nor mean."""
    return total / np.sqrt(np.maximum(has.sum(axis=1, keepdims=True), 1))
