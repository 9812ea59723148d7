"""What any method says about some subjects."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from viewalign.core.records import Array


@dataclass(frozen=True)
class SolverTrace:
    """How VAHL's alternating minimisation went.

    Attributes
    ----------
    objective : its value after each round.
    converged : whether it stopped before the limit on rounds.
    view_weights : by view name.
    edge_weights : for each view, the percentiles of its hyperedges' weights, as multiples of their median.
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
    scores : for two classes, above 0 calls the subject positive. For a numeric target, the predicted value.
    probability : of the positive class, from a calibrated method.
    without : for each modality, the scores when it is withheld; NaN unless the subject has it and another.
    trace : from a transductive solver.
    """

    scores: Array
    probability: Array | None = None
    without: dict[str, Array] = field(default_factory=dict)
    trace: SolverTrace | None = None


def mean_prediction(predictions: Sequence[Prediction]) -> Prediction:
    """The mean of several fits' scores for the same subjects, with the first one's trace."""
    if len(predictions) == 1:
        return predictions[0]
    return Prediction(np.mean([each.scores for each in predictions], axis=0), trace=predictions[0].trace)
