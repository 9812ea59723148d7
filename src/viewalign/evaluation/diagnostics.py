"""What some methods tell beyond their scores: calibration, the worth of each modality, and a solver's course."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.evaluation.results import FoldResult, ModelSummary, Run, SolverSummary
from viewalign.evaluation.sample import Sample
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.statistics import corrected_test


def model_summary(runs: Sequence[Run], sample: Sample) -> ModelSummary | None:
    """For the first method in one task's `runs` that gives probabilities."""
    methods = [run.method for run in runs if run.folds[0].prediction.probability is not None]
    if not methods:
        return None
    own = [run for run in runs if run.method == methods[0]]
    folds = [result for run in own for result in run.folds]
    rows = np.concatenate([result.held_out for result in folds])
    probability = np.concatenate([np.asarray(result.prediction.probability) for result in folds])
    calibration = scorer_for(sample.target).calibration(sample.target.rows(rows), probability, sample.people[rows])
    return ModelSummary(methods[0], calibration, _modality_value(folds, sample, len(own)))


def _modality_value(folds: Sequence[FoldResult], sample: Sample, repeats: int) -> pd.DataFrame:
    """For those who have a modality and another: the main metric with it, and with it withheld."""
    target, scorer, rows = sample.target, scorer_for(sample.target), []
    for modality in folds[0].prediction.without:
        pairs, people = [], set()
        for result in folds:
            without = result.prediction.without[modality]
            has = ~np.isnan(without)
            people.update(sample.people[result.held_out[has]])
            scores = np.array([result.prediction.scores[has], without[has]])
            pairs.append(scorer.discrimination(target.rows(result.held_out[has]), scores))
        by_fold = pd.DataFrame(pairs, columns=["given", "withheld"]).dropna()
        if len(by_fold) and len(people) >= FEWEST_SHOWN:
            gain = corrected_test((by_fold.given - by_fold.withheld).to_numpy(), len(folds) / repeats)
            rows.append((modality, len(people), *by_fold.mean(), gain.mean, gain.low, gain.high, gain.p))
    given, withheld = f"{scorer.main_metric} with", f"{scorer.main_metric} without"
    return pd.DataFrame(rows, columns=["modality", "subjects", given, withheld, "mean", "low", "high", "p"])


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
