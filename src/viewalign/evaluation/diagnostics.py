"""What some methods tell beyond their scores: calibration, and a solver's course."""

from collections.abc import Sequence

import pandas as pd

from viewalign.evaluation.results import Calibration, Run, SolverSummary
from viewalign.evaluation.scorers import Scorer
from viewalign.evaluation.scorers.base import Scored


def calibration_summary(predictions: pd.DataFrame, scorer: Scorer) -> Calibration | None:
    """For the first method in one task's `predictions` that gives probabilities."""
    for method, rows in predictions.groupby("method", sort=False):
        if fits := scorer.calibration(rows, Scored()):
            return Calibration(method, fits)
    return None


def solver_summary(runs: Sequence[Run], metric: str) -> SolverSummary | None:
    """For the first method in one task's `runs` that has a solver's trace. `metric` names the tuning score."""
    methods = [run.method for run in runs if run.folds[0].prediction.trace]
    if not methods:
        return None
    own = [run for run in runs if run.method == methods[0]]
    traces = {
        (run.repeat, result.fold): result.prediction.trace
        for run in own
        for result in run.folds
        if result.prediction.trace
    }
    history = [
        (repeat, fold, number, value)
        for (repeat, fold), trace in traces.items()
        for number, value in enumerate(trace.objective, 1)
    ]
    view_weights = pd.DataFrame(trace.view_weights for trace in traces.values()).agg(["mean", "std"]).T
    edge_weights = pd.DataFrame(next(iter(traces.values())).edge_weights)
    return SolverSummary(
        method=methods[0],
        history=pd.DataFrame(history, columns=["repeat", "fold", "round", "objective"]),
        converged=sum(trace.converged for trace in traces.values()),
        fits=len(traces),
        view_weights=view_weights.reset_index(names="view"),
        edge_weights=edge_weights.reset_index(names="percentile of hyperedges"),
        surface=_surface(own, metric),
    )


def _surface(runs: Sequence[Run], metric: str) -> pd.DataFrame:
    points = pd.DataFrame(
        point | {metric: score}
        for run in runs
        for result in run.folds
        for point, score in zip(run.points, result.tuning, strict=True)
    )
    if "mu" not in points or points[metric].isna().all():
        return pd.DataFrame()
    return points.groupby(["mu", "lam"])[metric].mean().reset_index()
