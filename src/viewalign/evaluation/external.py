"""Metrics and calibration for subjects who were scored by one fixed model."""

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.target import Target
from viewalign.evaluation.results import LEVEL, ExternalSummary
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.scorers.base import Scored

RESAMPLES = 2000


def external_summary(
    task: str, everyone: Target, people: np.ndarray, table: pd.DataFrame, look_alike: bool
) -> ExternalSummary:
    """`table` is the model's output for a second cohort, whose rows are these `people` with the outcome `everyone`.

    `look_alike` is whether they look like the training subjects' own repeats.
    """
    has_score = table.score.notna().to_numpy()
    target, scored, who = everyone.rows(has_score), table[has_score], people[has_score]
    unscored, far_outside = len(set(people) - set(who)), len(set(who[scored.out_of_range == 1]))
    counts = target.counts(who)
    if min(counts.values()) < FEWEST_SHOWN:
        return ExternalSummary(task, {}, unscored, far_outside, look_alike, None, None)
    scorer, probability = scorer_for(target), scored.probability.to_numpy()
    rows = pd.DataFrame(scorer.columns(target, scored.score.to_numpy())).assign(
        repeat=1, fold=1, subject_id=scored.subject_id.to_numpy(), person=who
    )
    metrics = scorer.estimates(rows, Scored(trained=0))
    metrics.loc["Brier"] = _bootstrapped_mean((probability - target.values) ** 2, who)
    calibration = scorer.calibration(target, probability, who)
    return ExternalSummary(
        task, counts, unscored, far_outside, look_alike, metrics.reset_index(names="metric"), calibration
    )


def _bootstrapped_mean(values: np.ndarray, people: np.ndarray) -> tuple[float, float, float]:
    """With the percentile interval from resampling whole people."""
    totals, sizes = pd.Series(values).groupby(people).agg(["sum", "size"]).to_numpy().T
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(totals), size=len(totals)) for _ in range(RESAMPLES))
    means = [totals[drawn].sum() / sizes[drawn].sum() for drawn in draws]
    low, high = np.quantile(means, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return float(values.mean()), low, high
