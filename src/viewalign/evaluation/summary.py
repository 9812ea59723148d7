"""From every run of a study to its tables and statistics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.evaluation.comparison import compare, shared
from viewalign.evaluation.diagnostics import model_summary, solver_summary
from viewalign.evaluation.results import (
    FEWEST_SHOWN,
    CompleteCases,
    PermutationTest,
    Run,
    Shuffles,
    StudySummary,
    TaskSummary,
)
from viewalign.evaluation.sample import Sample
from viewalign.evaluation.scorers import Scorer, scorer_for
from viewalign.evaluation.statistics import permutation_p
from viewalign.evaluation.tables import Tables, chosen_settings, keyed, prediction_table

COUNTERPARTS = ("vahl", "zero")  # of vahl_complete and svm, trained on everyone


@dataclass(frozen=True)
class StatisticsJob:
    """Each task's `samples`, and the methods that use only `complete_cases`."""

    samples: dict[str, Sample]
    complete_cases: Sequence[str]

    def run(self, runs: Sequence[Run], shuffles: Sequence[Shuffles]) -> tuple[Tables, StudySummary]:
        """`runs` are in the order of the methods, the primary one first."""
        predictions, by_fold, metrics, summaries = [], [], [], []
        for name, sample in self.samples.items():
            own = [run for run in runs if run.task == name]
            table = prediction_table(own, sample.subjects, sample.target)
            permuted = [value for batch in shuffles if batch.task == name for value in batch.values]
            summary = self._summarise(name, own, table, permuted)
            predictions.append(table)
            for method, rows in table.groupby("method", sort=False):
                by_fold.append(keyed(scorer_for(sample.target).by_fold(rows), task=name, method=method))
            metrics.append(keyed(summary.metrics[["method", "metric", "mean", "sd"]], task=name))
            summaries.append(summary)
        methods = list(dict.fromkeys(run.method for run in runs))
        tables = Tables(
            predictions=_by_method(predictions, methods),
            metrics=_by_method(metrics, methods),
            fold_metrics=_by_method(by_fold, methods),
            chosen_settings=chosen_settings(runs),
        )
        return tables, StudySummary(summaries)

    def _summarise(self, name: str, runs: Sequence[Run], table: pd.DataFrame, permuted: list[float]) -> TaskSummary:
        sample = self.samples[name]
        scorer = scorer_for(sample.target)
        primary, *others = table.method.unique()
        of_primary = table[table.method == primary]
        seconds = pd.DataFrame([(run.method, run.seconds) for run in runs], columns=["method", "seconds"])
        return TaskSummary(
            name=name,
            kind=sample.target.kind,
            main_metric=scorer.main_metric,
            chance=scorer.chance,
            headline=list(scorer.headline),
            cohort=sample.summary(),
            folds=table.groupby("repeat").fold.nunique().tolist(),
            scored=sample.target.rows(np.isin(sample.subjects, of_primary.subject_id)).counts,
            metrics=method_metrics(table, scorer),
            comparisons=compare(table, scorer, primary, others),
            curves=_curves(table, scorer),
            subgroups=subgroup_metrics(table, sample),
            run_times=seconds.groupby("method").seconds.mean().sort_values().reset_index(),
            permutation=_permutation_test(of_primary, scorer, permuted),
            complete_cases=self._on_complete_cases(table, scorer),
            model=model_summary(runs, sample.target),
            solver=solver_summary(runs, scorer.main_metric),
        )

    def _on_complete_cases(self, table: pd.DataFrame, scorer: Scorer) -> CompleteCases | None:
        methods = table.method.unique().tolist()
        limited = [name for name in methods if name in self.complete_cases]
        wanted = dict.fromkeys([methods[0], *COUNTERPARTS])
        counterparts = [name for name in wanted if name in methods and name not in limited]
        if not limited or not counterparts:
            return None
        return CompleteCases(limited, counterparts, method_metrics(shared(table, limited + counterparts), scorer))


def _by_method(parts: Sequence[pd.DataFrame], methods: Sequence[str]) -> pd.DataFrame:
    table = pd.concat(parts)
    return table.sort_values("method", key=pd.Index(methods).get_indexer, kind="stable", ignore_index=True)


def method_metrics(predictions: pd.DataFrame, scorer: Scorer) -> pd.DataFrame:
    """For one task's predictions: one row a method and metric."""
    parts = [
        keyed(scorer.summarise(rows), method=method, subjects=rows.subject_id.nunique())
        for method, rows in predictions.groupby("method", sort=False)
    ]
    return pd.concat(parts, ignore_index=True)


def subgroup_metrics(predictions: pd.DataFrame, sample: Sample) -> dict[str, pd.DataFrame]:
    """For each of the sample's breakdowns, every method's figures in each group that is large enough to show."""
    scorer, tables = scorer_for(sample.target), {}
    for name, levels in sample.breakdowns.items():
        level = predictions.subject_id.map(pd.Series(levels, sample.subjects))
        rows = [
            {"method": method, "group": group, "subjects": part.subject_id.nunique()} | scorer.within_subgroup(part)
            for (method, group), part in predictions.groupby(["method", level])
            if part.subject_id.nunique() >= FEWEST_SHOWN
        ]
        if rows:
            tables[name] = pd.DataFrame(rows)
    return tables


def _curves(predictions: pd.DataFrame, scorer: Scorer) -> dict[str, pd.DataFrame]:
    by_name: dict[str, dict[str, pd.Series]] = {}
    for method, rows in predictions.groupby("method", sort=False):
        for name, curve in scorer.curves(rows).items():
            by_name.setdefault(name, {})[method] = curve
    return {name: pd.DataFrame(curves).reset_index() for name, curves in by_name.items()}


def _permutation_test(rows: pd.DataFrame, scorer: Scorer, permuted: list[float]) -> PermutationTest | None:
    if not permuted:
        return None
    observed = scorer.by_fold(rows[rows.repeat == rows.repeat.min()])[scorer.main_metric].mean()
    return PermutationTest(permutation_p(observed, permuted), len(permuted))
