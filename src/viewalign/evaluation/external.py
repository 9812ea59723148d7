"""Metrics and calibration for subjects who were each scored once, by one fixed model."""

import numpy as np
import pandas as pd

from viewalign.evaluation.metrics import measure
from viewalign.evaluation.statistics import LEVEL, exact_interval

RESAMPLES = 2000


def bootstrap_intervals(y: np.ndarray, scores: np.ndarray, probability: np.ndarray) -> pd.DataFrame:
    """The seven metrics and the Brier score, with percentile intervals from resampling each class."""

    def figures(rows: np.ndarray) -> dict[str, float]:
        return measure(y[rows], scores[rows] > 0, scores[rows]) | {
            "Brier": float(np.mean((probability[rows] - y[rows]) ** 2))
        }

    rng, classes = np.random.default_rng(0), [np.flatnonzero(y == label) for label in (0, 1)]
    drawn = pd.DataFrame(
        figures(np.concatenate([rng.choice(rows, len(rows)) for rows in classes])) for _ in range(RESAMPLES)
    )
    table = pd.DataFrame(
        {
            "mean": figures(np.arange(len(y))),
            "low": drawn.quantile((1 - LEVEL) / 2),
            "high": drawn.quantile((1 + LEVEL) / 2),
        }
    )
    for metric in table.index[table["mean"].isin([0, 1])]:
        table.loc[metric, ["low", "high"]] = exact_interval(table["mean"][metric], min(map(len, classes)))
    return table.reset_index(names="metric")
