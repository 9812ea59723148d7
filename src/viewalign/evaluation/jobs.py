"""The pieces of work that cross-validate a method."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.folds import Split
from viewalign.core.target import Target
from viewalign.core.views import View
from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.evaluation.permutation import permuted_metric
from viewalign.evaluation.results import Run, Shuffles
from viewalign.models.base import Method
from viewalign.models.vahl.hypergraph.incidence import Hypergraph


@dataclass(frozen=True)
class Setup:
    """What all of one method's jobs on one task share.

    Attributes
    ----------
    task, name : what the task and the method are called.
    method, grid : the estimator, and the values to try for its settings.
    cohort, target : the task's subjects and their outcome. Only a control's cohort has its features already.
    modalities : those whose features a job must be given.
    views : those whose hypergraphs a job must be given.
    at_hand : as in `MethodExperiment`.
    """

    task: str
    name: str
    method: Method
    grid: dict[str, list[Any]]
    cohort: Cohort
    target: Target
    modalities: Sequence[str]
    views: Sequence[View]
    at_hand: Sequence[str]

    def experiment(
        self, features: Mapping[str, Features], hypergraphs: Sequence[Hypergraph], threads: int
    ) -> MethodExperiment:
        """`features` has at least `modalities`, and `hypergraphs` is in the order of `views`."""
        cohort = self.cohort.with_features({name: features[name] for name in self.modalities})
        cached = dict(zip(self.views, hypergraphs, strict=True))
        return MethodExperiment(self.method.configured(n_jobs=threads), cohort, self.grid, cached, self.at_hand)


@dataclass(frozen=True)
class CrossValidationJob:
    """One method on every fold of one `repeat`, whose folds are `split`. See `MethodExperiment` for `with_weights`."""

    setup: Setup
    repeat: int
    split: Split
    with_weights: bool

    def run(self, features: Mapping[str, Features], hypergraphs: Sequence[Hypergraph], threads: int = 1) -> Run:
        """The arguments are those of `Setup.experiment`."""
        experiment = replace(self.setup.experiment(features, hypergraphs, threads), with_weights=self.with_weights)
        start = time.process_time()
        folds = cross_validate(experiment, self.setup.target, self.split)
        seconds = (time.process_time() - start) / len(folds)
        points = [dict(point) for point in experiment.points]
        return Run(self.setup.task, self.setup.name, self.repeat, points, folds, seconds)


@dataclass(frozen=True)
class PermutationJob:
    """The primary method on the folds of `split`, for the shuffles of these `numbers`."""

    setup: Setup
    numbers: Sequence[int]
    split: Split

    def run(self, features: Mapping[str, Features], hypergraphs: Sequence[Hypergraph], threads: int = 1) -> Shuffles:
        """The arguments are those of `Setup.experiment`."""
        experiment = self.setup.experiment(features, hypergraphs, threads)
        values = [permuted_metric(experiment, self.setup.target, self.split, number) for number in self.numbers]
        return Shuffles(self.setup.task, values)
