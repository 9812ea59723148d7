"""From every run of a study to its tables and statistics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.core.features import Features
from viewalign.core.figures import decimals_for
from viewalign.core.target import TimeToEvent
from viewalign.evaluation.added_value import added_value
from viewalign.evaluation.comparison import compare, shared
from viewalign.evaluation.decisions import decision_summary
from viewalign.evaluation.description import cohort_summary
from viewalign.evaluation.diagnostics import calibration_summary, solver_summary
from viewalign.evaluation.doubts import find_doubts
from viewalign.evaluation.next_test import testing_summary
from viewalign.evaluation.results import (
    CompleteCases,
    PermutationTest,
    Refits,
    Run,
    Shuffles,
    StudySummary,
    TaskSummary,
)
from viewalign.evaluation.sample import Sample
from viewalign.evaluation.scorers import Scorer, scorer_for
from viewalign.evaluation.scorers.base import Scored
from viewalign.evaluation.stability import stability
from viewalign.evaluation.statistics import permutation_p
from viewalign.evaluation.subgroups import subgroup_metrics, within_sites
from viewalign.evaluation.tables import Tables, chosen_settings, keyed, prediction_table

COUNTERPARTS = ("vahl", "zero")  # of vahl_complete and svm, trained on everyone


@dataclass(frozen=True)
class StatisticsJob:
    """Each task's `samples`, the `modalities`, and the methods that use only `complete_cases` or are `controls`.

    `at_hand` has each task's modalities that a next test is chosen from.
    """

    samples: dict[str, Sample]
    modalities: Sequence[str]
    complete_cases: Sequence[str]
    controls: Sequence[str]
    at_hand: dict[str, list[str]]

    def run(
        self,
        runs: Sequence[Run],
        shuffles: Sequence[Shuffles],
        refits: Sequence[Refits],
        features: Mapping[str, Features],
    ) -> tuple[Tables, StudySummary]:
        """`runs` are in the order of the methods, the primary one first. `features` has every modality."""
        predictions, by_fold, metrics, summaries = [], [], [], []
        for name, sample in self.samples.items():
            own, scorer = [run for run in runs if run.task == name], scorer_for(sample.target)
            table = prediction_table(own, sample.subjects, sample.target)
            permuted = [value for batch in shuffles if batch.task == name for value in batch.values]
            added = added_value([each for each in refits if each.task == name])
            summary = self._summarise(own, sample.with_design(table), permuted, added, features)
            predictions.append(table.drop(columns=["probability", "zone"], errors="ignore"))  # few methods have them
            for method, rows in table.groupby("method", sort=False):
                found = scorer.by_fold(rows)
                if method in summary.doubts.failed:
                    found[list(scorer.metrics)] = np.nan
                by_fold.append(keyed(found, task=name, method=method))
            metrics.append(keyed(summary.metrics.drop(columns="subjects"), task=name))
            summaries.append(summary)
        methods = list(dict.fromkeys(run.method for run in runs))
        tables = Tables(
            predictions=_by_method(predictions, methods),
            metrics=_by_method(metrics, methods),
            fold_metrics=_by_method(by_fold, methods),
            chosen_settings=chosen_settings(runs),
        )
        return tables, StudySummary(summaries)

    def _summarise(
        self,
        runs: Sequence[Run],
        table: pd.DataFrame,
        permuted: list[float],
        added: pd.DataFrame | None,
        features: Mapping[str, Features],
    ) -> TaskSummary:
        name, primary = runs[0].task, runs[0].method
        sample = self.samples[name]
        scorer = scorer_for(sample.target)
        doubts = find_doubts(
            table[~table.method.isin(self.controls)], sample, {each: features[each] for each in self.modalities}
        )
        metrics = method_metrics(table, scorer)
        metrics.loc[metrics.method.isin(doubts.failed), ["mean", "sd", "low", "high"]] = np.nan
        sound = table[~table.method.isin(doubts.failed)]
        of_primary = sound[sound.method == primary]
        others = [method for method in sound.method.unique() if method != primary] if len(of_primary) else []
        covered = pd.Index(sample.subjects).isin(table.subject_id[table.method == primary])
        seconds = pd.DataFrame([(run.method, run.seconds) for run in runs], columns=["method", "seconds"])
        return TaskSummary(
            name=name,
            kind=sample.target.kind,
            class_names=sample.class_names,
            outcome=sample.outcome,
            horizons=list(sample.target.horizons) if isinstance(sample.target, TimeToEvent) else [],
            decimals=decimals_for(float(np.std(sample.target.values))) + 1,
            site=sample.site,
            main_metric=scorer.main_metric,
            chance=scorer.chance,
            headline=list(scorer.headline),
            itemised=list(scorer.itemised),
            cohort=cohort_summary(sample, features),
            folds=table.groupby("repeat").fold.nunique().tolist(),
            scored=sample.target.rows(covered).counts(sample.people[covered]),
            metrics=metrics,
            comparisons=compare(sound, scorer, primary, others),
            curves=_curves(sound, scorer),
            details=scorer.details(of_primary, Scored()) if len(of_primary) else {},
            added_value=added,
            subgroups=subgroup_metrics(sound, sample),
            within_sites=within_sites(sound, sample),
            run_times=seconds.groupby("method").seconds.mean().sort_values().reset_index(),
            doubts=doubts,
            permutation=_permutation_test(of_primary, scorer, permuted),
            complete_cases=self._on_complete_cases(sound, scorer, primary),
            calibration=calibration_summary(
                sound[~sound.method.isin(self.controls) | (sound.method == primary)], scorer
            ),
            solver=solver_summary(runs, scorer.main_metric),
            decisions=decision_summary(sound[sound.method == STORED_METHOD]),
            testing=testing_summary(runs, sample.target, sample.people, self.at_hand[name]),
            stability=stability(runs, {each: features[each] for each in self.modalities}),
        )

    def _on_complete_cases(self, table: pd.DataFrame, scorer: Scorer, primary: str) -> CompleteCases | None:
        methods = table.method.unique().tolist()
        limited = [name for name in methods if name in self.complete_cases]
        wanted = dict.fromkeys([primary, *COUNTERPARTS])
        counterparts = [name for name in wanted if name in methods and name not in limited]
        if not limited or not counterparts:
            return None
        return CompleteCases(limited, counterparts, method_metrics(shared(table, limited + counterparts), scorer))


def _by_method(parts: Sequence[pd.DataFrame], methods: Sequence[str]) -> pd.DataFrame:
    """Where tasks of different kinds share a column, its whole numbers stay whole."""
    if len({tuple(part.dtypes.items()) for part in parts}) > 1:
        whole = ["y_true", "y_pred", "event"]
        parts = [part.astype(dict.fromkeys(part.columns.intersection(whole), object)) for part in parts]
    table = pd.concat(parts)
    return table.sort_values("method", key=pd.Index(methods).get_indexer, kind="stable", ignore_index=True)


def method_metrics(predictions: pd.DataFrame, scorer: Scorer) -> pd.DataFrame:
    """For one task's predictions: one row a method and metric."""
    parts = [
        keyed(scorer.summarise(rows), method=method, subjects=rows.person.nunique())
        for method, rows in predictions.groupby("method", sort=False)
    ]
    return pd.concat(parts, ignore_index=True)


def _curves(predictions: pd.DataFrame, scorer: Scorer) -> dict[str, pd.DataFrame]:
    by_name: dict[str, dict[str, pd.Series]] = {}
    for method, rows in predictions.groupby("method", sort=False):
        for name, curve in scorer.curves(rows).items():
            by_name.setdefault(name, {})[method] = curve
    return {name: pd.DataFrame(curves).reset_index() for name, curves in by_name.items()}


def _permutation_test(rows: pd.DataFrame, scorer: Scorer, permuted: list[float]) -> PermutationTest | None:
    if not permuted or rows.empty:
        return None
    observed = scorer.main_by_fold(rows[rows.repeat == rows.repeat.min()]).mean()
    measured = [value for value in permuted if not np.isnan(value)]
    return PermutationTest(permutation_p(observed, measured), len(measured))
