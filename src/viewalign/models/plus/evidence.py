"""How much each modality says about the outcome, and how well the model knows what they say together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.optimize import nnls

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.response import class_contrasts
from viewalign.core.target import Classes, Target, TwoClasses
from viewalign.models.plus.observations import Observations
from viewalign.models.plus.training_set import TrainingSet
from viewalign.preprocessing.confounding import without_effects

STANDARD_ERRORS = 2.0  # that a signal must exceed to count at all
IMAGINED = 5  # subjects in whom two modalities' errors do not go together


@dataclass(frozen=True)
class Evidence:
    """A normal model of the modalities' own left-out scores, given the outcome.

    A contrast is a pair of classes, in the order of `combinations`. The other kinds of outcome have one contrast.

    Attributes
    ----------
    signal : contrasts x modalities; how far the outcome moves a modality's score, in standard deviations of its noise.
    correlation : contrasts x modalities x modalities, of that noise.
    error : for each contrast, the variance of its log odds or log hazard that comes from having trained on few.
    variance : that of the response.
    """

    signal: np.ndarray
    correlation: np.ndarray
    error: np.ndarray
    variance: float

    @classmethod
    def fit(
        cls,
        data: TrainingSet,
        has: np.ndarray,
        by_modality: Sequence[Observations | None],
        left_out: np.ndarray,
        mixing: np.ndarray,
        posterior: float,
    ) -> "Evidence":
        """`left_out` is rows x modalities x the response's columns, which `mixing` turns into calibrated scores.

        `posterior` is the posterior variance of each of those columns, for someone who has every modality.
        """
        steps, directions, of_intercept = _contrasts(data.target, mixing)
        signal, noise = np.zeros((len(steps), has.shape[1])), np.zeros((len(steps), *has.shape))
        for number, observed in enumerate(by_modality):
            if observed:
                own = left_out[has[:, number], number] @ directions.T
                signal[:, number], errors = _signal_and_noise(own, observed, steps / data.spread)
                noise[:, has[:, number], number] = errors[observed.of_row].T
        both = data.evidence * has.T.astype(float) @ has
        error = posterior * np.sum(directions**2, axis=1) + of_intercept / data.evidence
        correlation = np.array([_correlation(each, both, data.evidence) for each in noise])
        return cls(signal, correlation, error, data.spread**2)

    def information(self, has: np.ndarray) -> np.ndarray:
        """Subjects x contrasts: the variance of the log odds or log hazard that the modalities that each `has` give.

        For a measurement, it is what they add to its precision. No modality's weight is below 0.
        """
        patterns, pattern = np.unique(has, axis=0, return_inverse=True)
        found = np.zeros((len(patterns), len(self.signal)))
        for number, present in enumerate(patterns):
            for contrast, (signal, correlation) in enumerate(zip(self.signal, self.correlation, strict=True)):
                if signal[present].any():
                    root = np.linalg.cholesky(correlation[np.ix_(present, present)])
                    weights = nnls(root.T, np.linalg.solve(root, signal[present]))[0]
                    found[number, contrast] = weights @ signal[present]
        return found[pattern.ravel()]

    def lacking_variance(self, has: np.ndarray) -> np.ndarray:
        """For a measurement: how much more the error varies for each subject than for one who `has` every modality."""
        known, everything = (self.information(each)[:, 0] for each in (has, np.ones_like(has)))
        return np.maximum(1 / (1 / self.variance + known) - 1 / (1 / self.variance + everything), 0)


def _contrasts(target: Target, mixing: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One row a contrast: its step in the response, the weights that give its score, and its intercept's variance."""
    sizes = np.maximum(list(target.counts().values()), 1)
    if isinstance(target, Classes):
        first, second = np.array(list(combinations(range(len(sizes)), 2))).T
        points = class_contrasts(len(sizes))
        return points[first] - points[second], mixing.T[first] - mixing.T[second], 1 / sizes[first] + 1 / sizes[second]
    counted = sizes if isinstance(target, TwoClasses) else sizes[:1]
    return np.ones((1, 1)), mixing.T, np.array([np.sum(1 / counted)])


def _signal_and_noise(scores: np.ndarray, observed: Observations, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From rows x contrasts of `scores`: each contrast's signal less what chance gives, and the standardised noise."""
    y, scores = (without_effects(each, observed.fixed) for each in (observed.y, observed.means(scores)))
    inverse = np.linalg.pinv(y.T @ y, hermitian=True, rcond=1e-9)
    slopes = inverse @ y.T @ scores
    errors = scores - y @ slopes
    spread = np.sqrt(np.sum(errors**2, axis=0) / max(len(y) - observed.fixed.shape[1] - y.shape[1], 1)) + 1e-9
    signal = np.maximum(np.sum(steps * slopes.T, axis=1) / spread, 0)
    by_chance = STANDARD_ERRORS**2 * np.sum(steps @ inverse * steps, axis=1)
    return np.sqrt(np.maximum(signal**2 - by_chance, 0)), errors / spread


def _correlation(noise: np.ndarray, both: np.ndarray, evidence: float) -> np.ndarray:
    """Of rows x modalities of `noise`, by those who have `both` of a pair. It is kept positive definite."""
    found = np.where(both >= FEWEST_SHOWN, evidence * noise.T @ noise / (both + IMAGINED), 0)
    np.fill_diagonal(found, 1)
    variances, axes = np.linalg.eigh(found)
    return axes * np.maximum(variances, 0.05) @ axes.T
