"""For each kind of target, the one place that says how its predictions are judged."""

from viewalign.core.target import Classes, Numeric, Target, TimeToEvent
from viewalign.evaluation.scorers.base import Scorer
from viewalign.evaluation.scorers.classes import ClassesScorer
from viewalign.evaluation.scorers.numeric import NumericScorer
from viewalign.evaluation.scorers.time_to_event import TimeScorer
from viewalign.evaluation.scorers.two_classes import TwoClassScorer


def scorer_for(target: Target) -> Scorer:
    """The scorer of the target's kind."""
    if isinstance(target, Classes):
        return ClassesScorer(target.names)
    if isinstance(target, TimeToEvent):
        return TimeScorer(target.horizons)
    return NumericScorer() if isinstance(target, Numeric) else TwoClassScorer()
