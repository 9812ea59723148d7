"""What a modality adds: the model refitted with and without it, and judged on the same subjects and folds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.folds import Split
from viewalign.core.target import Target
from viewalign.evaluation.contrasts import Contrast
from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.evaluation.results import Refits
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.statistics import corrected_test, folds_per_repeat
from viewalign.evaluation.tables import fold_rows, keyed
from viewalign.models.base import Method

KEYS = ["added", "over", "subjects", "complete", "metric"]


@dataclass(frozen=True)
class RefitJob:
    """Every one of a `task`'s `contrasts`, on the folds of one `repeat`.

    Attributes
    ----------
    method : the model that is refitted.
    cohort, target : the task's subjects, with any COVARIATES as their one modality so far; and their outcome.
    modalities : those whose features the job must be given.
    """

    task: str
    repeat: int
    split: Split
    method: Method
    cohort: Cohort
    target: Target
    modalities: Sequence[str]
    contrasts: Sequence[Contrast]

    def run(self, features: Mapping[str, Features]) -> Refits:
        """Each fold's metrics. Contrasts that need the same model share it."""
        cohort = self.cohort.with_features({name: features[name] for name in self.modalities})
        fits: dict[frozenset[str], pd.DataFrame] = {}
        parts = []
        for contrast in self.contrasts:
            sides = {}
            for side, inputs in contrast.sides.items():
                if inputs not in fits:
                    fits[inputs] = self._predictions(_with_only(cohort, inputs))
                sides[side] = self._by_fold(fits[inputs][contrast.judged])
            found = pd.DataFrame(sides).reset_index()
            parts.append(keyed(found, **dict(zip(KEYS, contrast.labels, strict=False)), repeat=self.repeat))
        return Refits(self.task, pd.concat(parts, ignore_index=True))

    def _predictions(self, cohort: Cohort) -> pd.DataFrame:
        """In the order of the subjects."""
        results = cross_validate(MethodExperiment(self.method, cohort), self.target, self.split, detailed=False)
        rows = pd.concat(fold_rows(each, cohort.subjects, self.target).set_index(each.held_out) for each in results)
        return rows.sort_index().assign(repeat=self.repeat)

    def _by_fold(self, rows: pd.DataFrame) -> pd.Series:
        scorer = scorer_for(self.target)
        found = {scorer.main_metric: scorer.main_by_fold(rows).droplevel("repeat")}
        found |= {name: losses.groupby(rows.fold).mean() for name, losses in scorer.losses(rows).items()}
        return pd.concat(found, names=["metric", "fold"])


def _with_only(cohort: Cohort, inputs: frozenset[str]) -> Cohort:
    modalities = {name: values for name, values in cohort.modalities.items() if name in inputs}
    return replace(cohort, modalities=modalities, outsiders=cohort.outsiders and _with_only(cohort.outsiders, inputs))


def added_value(refits: Sequence[Refits]) -> pd.DataFrame | None:
    """From one task's `refits`: each metric's mean without and with what is added, and their difference."""
    rows = list(_differences(pd.concat(each.by_fold for each in refits).dropna())) if refits else []
    return pd.DataFrame(rows, columns=[*KEYS, "without", "with", "mean", "low", "high", "p"]) if rows else None


def _differences(by_fold: pd.DataFrame) -> Iterator[tuple]:
    for keys, folds in by_fold.groupby(KEYS, sort=False):
        test = corrected_test((folds["with"] - folds.without).to_numpy(), folds_per_repeat(folds))
        yield *keys, folds.without.mean(), folds["with"].mean(), test.mean, test.low, test.high, test.p
