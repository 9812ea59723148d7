"""Metrics and calibration for subjects who were each scored once, by one fixed model."""

import numpy as np
import pandas as pd

from viewalign.core.target import Target
from viewalign.evaluation.results import LEVEL, ExternalSummary
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.statistics import exact_interval

RESAMPLES = 2000


def external_summary(task: str, everyone: Target, table: pd.DataFrame) -> ExternalSummary:
    """`table` is the model's output for a second cohort, whose outcome is `everyone`."""
    has_score = table.score.notna().to_numpy()
    target, scored = everyone.rows(has_score), table[has_score]
    metrics = calibration = None
    if target.smallest_class:
        probability = scored.probability.to_numpy()
        metrics = bootstrap_intervals(target, scored.score.to_numpy(), probability)
        calibration = scorer_for(target).calibration(target, probability)
    unscored, far_outside = int(np.sum(~has_score)), int(scored.out_of_range.sum())
    return ExternalSummary(task, target.counts, unscored, far_outside, metrics, calibration)


def bootstrap_intervals(target: Target, scores: np.ndarray, probability: np.ndarray) -> pd.DataFrame:
    """The metrics and the Brier score, with percentile intervals from resampling within each of the target's strata."""
    scorer = scorer_for(target)
    table = pd.DataFrame(scorer.columns(target, scores))
    squared_errors = (probability - target.values) ** 2

    def figures(rows: np.ndarray) -> dict[str, float]:
        return scorer.measure(table.iloc[rows]) | {"Brier": squared_errors[rows].mean()}

    rng = np.random.default_rng(0)
    strata = [np.flatnonzero(target.strata == stratum) for stratum in np.unique(target.strata)]
    drawn = pd.DataFrame(
        figures(np.concatenate([rng.choice(rows, len(rows)) for rows in strata])) for _ in range(RESAMPLES)
    )
    summary = pd.DataFrame(
        {
            "mean": figures(np.arange(len(target))),
            "low": drawn.quantile((1 - LEVEL) / 2),
            "high": drawn.quantile((1 + LEVEL) / 2),
        }
    )
    for metric in summary.index[summary["mean"].isin([0, 1])]:
        summary.loc[metric, ["low", "high"]] = exact_interval(summary["mean"][metric], target.smallest_class)
    return summary.reset_index(names="metric")
