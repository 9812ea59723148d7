"""What any method says about some subjects."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from viewalign.core.records import Array

LEVEL = 0.95  # of every interval
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)  # standard errors to either end
ZONES = ("negative", "intermediate", "positive")
NO_TEST = "none"


@dataclass(frozen=True)
class SolverTrace:
    """How VAHL's alternating minimisation went.

    Attributes
    ----------
    objective : its value after each round.
    converged : whether it stopped before the limit on rounds.
    view_weights : by view name.
    edge_weights : for each view, the percentiles of its hyperedges' weights, as multiples of their mean.
    """

    objective: list[float]
    converged: bool
    view_weights: dict[str, float]
    edge_weights: dict[str, list[float]]


@dataclass(frozen=True)
class Prediction:
    """Each array has one row a subject. A method leaves out the parts that it does not have.

    Attributes
    ----------
    scores : for two classes, above 0 calls the subject positive. For several, there is a column a class, and the
        highest is the call. For a measurement, the predicted value. For an event, higher is sooner.
    probability : from a calibrated method: of the positive class, of each class, or of the event by each horizon.
    interval : the low and high bound of a measurement.
    trace : from a transductive solver.
    zone : for two classes and two thresholds, a position in ZONES.
    rehearsal : from a method that can choose a next test, when the report wants it.
    weights : features x the columns of the scores, from a method that has them, when the report wants them.
    """

    scores: Array
    probability: Array | None = None
    interval: Array | None = None
    trace: SolverTrace | None = None
    zone: Array | None = None
    rehearsal: "Rehearsal | None" = None
    weights: Array | None = None

    @property
    def ranking(self) -> np.ndarray:
        """What subjects are ranked by: their scores, or the probabilities of several classes."""
        return self.probability if self.scores.ndim > 1 and self.probability is not None else self.scores

    def rows(self, kept: np.ndarray) -> "Prediction":
        """For the subjects that `kept` picks, by row numbers or as a mask."""
        parts = self.probability, self.interval, self.zone
        probability, interval, zone = (None if part is None else part[kept] for part in parts)
        return Prediction(self.scores[kept], probability, interval, self.trace, zone)


@dataclass(frozen=True)
class Rehearsal:
    """The choice of a next test, tried on subjects whose other modalities were hidden.

    Attributes
    ----------
    rows : the positions, among those who were scored, of the subjects who had something to hide.
    before, after : their predictions without the test that was chosen for them, and with it.
    gain : what was expected of that test.
    """

    rows: Array
    before: Prediction
    after: Prediction
    gain: Array


def mean_prediction(predictions: Sequence[Prediction]) -> Prediction:
    """The mean of several fits' scores and probabilities for the same subjects, with the first one's trace."""
    if len(predictions) == 1:
        return predictions[0]
    probabilities = [each.probability for each in predictions if each.probability is not None]
    probability = np.mean(probabilities, axis=0) if probabilities else None
    return Prediction(np.mean([each.scores for each in predictions], axis=0), probability, trace=predictions[0].trace)
