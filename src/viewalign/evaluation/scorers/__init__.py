"""For each kind of target, the one place that says how its predictions are judged."""

from viewalign.core.target import Numeric, Target, TwoClasses
from viewalign.evaluation.scorers.base import Scorer
from viewalign.evaluation.scorers.numeric import NumericScorer
from viewalign.evaluation.scorers.two_classes import TwoClassScorer

SCORERS: dict[str, Scorer] = {TwoClasses.kind: TwoClassScorer(), Numeric.kind: NumericScorer()}


def scorer_for(target: Target) -> Scorer:
    """The scorer of the target's kind."""
    return SCORERS[target.kind]
