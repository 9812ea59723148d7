"""From a method's raw scores to probabilities, risks and intervals, as fitted on scores of held-out subjects."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import stats
from scipy.optimize import minimize, minimize_scalar
from scipy.special import betainc, expit, log_softmax, softmax

from viewalign.core.prediction import LEVEL, Prediction
from viewalign.core.survival import cox_loss, cumulative_hazard
from viewalign.core.target import Classes, Numeric, Target, TimeToEvent, TwoClasses

WIDEST_LOG_SLOPE = 8.0
DOUBT_OF_RAW_SLOPE = 2.0
SPREAD_PENALTY = 5.0  # on each modality's effect on the log variance, which is then within about 0.45 of none


class Link(Protocol):
    """A fitted calibration."""

    @property
    def slope(self) -> float:
        """What it multiplies the raw scores by."""

    def prediction(self, scores: np.ndarray, has: np.ndarray) -> Prediction:
        """From raw `scores`, subjects x columns, and from subjects x modalities of who `has` what."""


@dataclass(frozen=True)
class Belief:
    """A log-normal prior for the slope that calibrates some scores. It keeps the slope above 0, and so the ranking.

    Attributes
    ----------
    slope : its median.
    doubt : the standard deviation of its logarithm. At 0, a measurement's predictions stay as they are.
    evidence : what each row counts for against the prior; under 1 if people have several.
    """

    slope: float
    doubt: float
    evidence: float = 1.0

    def penalty(self, log_ratio: float) -> float:
        """The negative log prior, in rows, of `slope` times the exponential of `log_ratio`."""
        return 0.5 * (log_ratio / self.doubt) ** 2 / self.evidence


def smooth_quantile(values: np.ndarray, share: float) -> float:
    """Harrell and Davis's estimate of what this `share` of new values stays under. It is no one subject's value."""
    n = len(values)
    weights = np.diff(betainc((n + 1) * share, (n + 1) * (1 - share), np.arange(n + 1) / n))
    return float(weights @ np.sort(values))


def fit_link(scores: np.ndarray, has: np.ndarray, target: Target, belief: Belief) -> Link:
    """The link for the target's kind. `scores` are held out, with a column a class or else one column."""
    if isinstance(target, TwoClasses):
        return Logistic.fit(scores, target, belief)
    if isinstance(target, Classes):
        return Softmax.fit(scores, target.indicators, belief)
    if isinstance(target, TimeToEvent):
        return Hazard.fit(scores, target, belief)
    return Line.fit(scores, has, target, belief)


def link_of_raw_scores(scores: np.ndarray, has: np.ndarray, target: Target, evidence: float) -> Link:
    """As `fit_link`, for a method whose scores have no known scale. A measurement's only get an interval."""
    if isinstance(target, Numeric):
        return fit_link(scores, has, target, Belief(1.0, 0.0, evidence))
    spread = np.sqrt(scores.var(axis=0).mean())
    slope = 1 / spread if spread > 1e-12 * np.abs(scores).max() else 1.0
    return fit_link(scores, has, target, Belief(float(slope), DOUBT_OF_RAW_SLOPE, evidence))


@dataclass(frozen=True)
class Softmax:
    """For several classes: one `slope`, and for each class an intercept and the log of its share in training."""

    slope: float
    intercepts: np.ndarray
    priors: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, indicators: np.ndarray, belief: Belief) -> "Softmax":
        """Two subjects' worth of the labels is spread over the classes, so that no separation claims certainty."""
        n, centre = len(scores), scores.mean(axis=0)
        shares = np.maximum(indicators.sum(axis=0), 0.5) / n
        softened, centred = (n * indicators + 2 * shares / shares.sum()) / (n + 2), belief.slope * (scores - centre)

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            scaled = np.exp(parameters[0]) * centred
            logs = log_softmax(scaled + parameters[1:] + np.log(shares), axis=1)
            errors = np.exp(logs) - softened
            by_slope = np.sum(errors * scaled) + parameters[0] / belief.doubt**2 / belief.evidence
            return belief.penalty(parameters[0]) - np.sum(softened * logs), np.append(by_slope, errors.sum(axis=0))

        bounds = [(-WIDEST_LOG_SLOPE, WIDEST_LOG_SLOPE)] + [(None, None)] * len(shares)
        best = minimize(loss, np.zeros(1 + len(shares)), jac=True, bounds=bounds, tol=1e-12).x
        slope = belief.slope * float(np.exp(best[0]))
        return cls(slope, best[1:] - slope * centre, np.log(shares))

    def prediction(self, scores: np.ndarray, has: np.ndarray) -> Prediction:
        """Each class's probability. Its score is the log of that over its share in training."""
        logs = log_softmax(self.slope * scores + self.intercepts + self.priors, axis=1)
        return Prediction(logs - self.priors, softmax(logs, axis=1))


@dataclass(frozen=True)
class Logistic:
    """For two classes: `slope` and `intercept` give a log likelihood ratio, and `prior` is the training log odds."""

    slope: float
    intercept: float
    prior: float

    @classmethod
    def fit(cls, scores: np.ndarray, target: Target, belief: Belief) -> "Logistic":
        """As `Softmax.fit`, with the controls' score held at 0."""
        both = Softmax.fit(np.hstack([np.zeros_like(scores), scores]), np.eye(2)[target.values], belief)
        return cls(both.slope, float(np.diff(both.intercepts)[0]), float(np.diff(both.priors)[0]))

    def prediction(self, scores: np.ndarray, has: np.ndarray) -> Prediction:
        """The score's sign weighs both classes' errors equally. With no modality, it is 0."""
        ratios = np.where(has.any(axis=1), self.slope * scores[:, 0] + self.intercept, 0)
        return Prediction(ratios, expit(ratios + self.prior))


@dataclass(frozen=True)
class Hazard:
    """For a time to an event: Cox's model on one score.

    Attributes
    ----------
    slope, intercept : give the log hazard ratio to the average training subject.
    baseline : that subject's cumulative hazard at each horizon.
    """

    slope: float
    intercept: float
    baseline: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, target: TimeToEvent, belief: Belief) -> "Hazard":
        """By the partial likelihood."""
        centred = belief.slope * (scores[:, 0] - scores.mean())
        best = minimize_scalar(
            lambda log_ratio: cox_loss(target, np.exp(log_ratio) * centred)[0] + belief.penalty(log_ratio),
            bounds=(-WIDEST_LOG_SLOPE, WIDEST_LOG_SLOPE / 2),
            options={"xatol": 1e-8},
        ).x
        slope = belief.slope * float(np.exp(best))
        baseline = cumulative_hazard(target, np.array(target.horizons), np.exp(best) * centred)
        return cls(slope, -slope * float(scores.mean()), baseline)

    def prediction(self, scores: np.ndarray, has: np.ndarray) -> Prediction:
        """The log hazard ratio, and the risk of the event by each horizon."""
        log_hazards = self.slope * scores[:, 0] + self.intercept
        return Prediction(log_hazards, self.risks(log_hazards))

    def risks(self, log_hazards: np.ndarray) -> np.ndarray:
        """Subjects x horizons."""
        return -np.expm1(-np.outer(np.exp(log_hazards), self.baseline))


@dataclass(frozen=True)
class Line:
    """For a measurement: its predicted value, and an interval that should hold the true one.

    Attributes
    ----------
    slope, intercept : give the value.
    margin : half the width of the interval, for someone who has every modality.
    widening : for each modality, what multiplies that for someone who lacks it; 1 or more.
    """

    slope: float
    intercept: float
    margin: float
    widening: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, has: np.ndarray, target: Target, belief: Belief) -> "Line":
        """The margin is conformal: a quantile of the held-out errors, each divided by its subject's widening."""
        x, y = scores[:, 0], target.values
        slope, intercept = belief.slope, 0.0
        if belief.doubt:
            centred, observed = belief.slope * (x - x.mean()), y - y.mean()

            def loss(log_ratio: float) -> float:
                squares = np.sum((observed - np.exp(log_ratio) * centred) ** 2) / (observed @ observed)
                return len(y) / 2 * np.log(squares + 1e-12) + belief.penalty(log_ratio)

            bounds = -WIDEST_LOG_SLOPE, WIDEST_LOG_SLOPE / 2
            slope *= float(np.exp(minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-8}).x))
            intercept = float(y.mean() - slope * x.mean())
        errors = y - slope * x - intercept
        widening = _widening(errors, has)
        sizes = np.abs(errors) / np.prod(np.where(has, 1, widening), axis=1)
        rank = int(np.ceil(LEVEL * (len(y) * belief.evidence + 1) / belief.evidence))
        if rank < len(y):
            return cls(slope, intercept, smooth_quantile(sizes, rank / (len(y) + 1)), widening)
        normal = stats.t.ppf((1 + LEVEL) / 2, max(len(y) * belief.evidence - 2, 1))  # too few to have that quantile
        return cls(slope, intercept, float(normal * np.sqrt(np.mean(sizes**2))), widening)

    def prediction(self, scores: np.ndarray, has: np.ndarray) -> Prediction:
        """The value, and its interval."""
        values = self.slope * scores[:, 0] + self.intercept
        margins = self.margin * np.prod(np.where(has, 1, self.widening), axis=1)
        return Prediction(values, interval=np.column_stack([values - margins, values + margins]))


def _widening(errors: np.ndarray, has: np.ndarray) -> np.ndarray:
    """By a normal model whose log variance rises with each modality that is lacking."""
    if not errors.any():
        return np.ones(has.shape[1])
    design, squares = np.column_stack([np.ones(len(has)), ~has]), errors**2 / np.mean(errors**2)
    penalties = np.append(0, np.full(has.shape[1], SPREAD_PENALTY))

    def loss(effects: np.ndarray) -> tuple[float, np.ndarray]:
        logs = design @ effects
        ratios = squares * np.exp(-logs)
        return (np.sum(logs + ratios) + penalties @ effects**2) / 2, design.T @ (1 - ratios) / 2 + penalties * effects

    bounds = [(-WIDEST_LOG_SLOPE, WIDEST_LOG_SLOPE)] + [(0, WIDEST_LOG_SLOPE)] * has.shape[1]
    return np.exp(minimize(loss, np.zeros(design.shape[1]), jac=True, bounds=bounds, tol=1e-12).x[1:] / 2)
