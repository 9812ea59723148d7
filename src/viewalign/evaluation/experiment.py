"""A method on a cohort, ready for the cross-validation loop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from viewalign.core.cohort import Cohort
from viewalign.core.prediction import Prediction
from viewalign.core.progress import progress
from viewalign.core.views import View
from viewalign.evaluation.cross_validation import Experiment
from viewalign.models.base import HypergraphMethod, Method, Settings, Trial
from viewalign.models.pipeline import fit_pipeline
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.preprocessing.steps import Preprocessing, preprocess_together


@dataclass(frozen=True)
class MethodExperiment(Experiment):
    """A `method` on a `cohort`. `grid` has the values to try for each setting, and `hypergraphs` any cached ones."""

    method: Method
    cohort: Cohort
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    hypergraphs: Mapping[View, Hypergraph] = field(default_factory=dict)

    @cached_property
    def points(self) -> list[Settings]:
        """Every combination of the grid's values."""
        return list(ParameterGrid(dict(self.grid)))

    @cached_property
    def covered(self) -> np.ndarray:
        """Everyone, or the complete cases."""
        return self.method.covers(self.cohort.has)

    def run(self, trials: Sequence[Trial]) -> list[list[Prediction]]:
        """Each trial's prediction at each of its grid points."""
        method = self.method.configured(modalities=self.cohort.columns)
        if method.transductive:
            found = self._transductive(method, trials)
        else:
            found = [self._inductive(method, trial) for trial in progress(trials, "training sets")]
        if not all(np.isfinite(prediction.scores).all() for predictions in found for prediction in predictions):
            raise ArithmeticError("The method gave a score that is not a finite number.")
        return found

    def _inductive(self, method: Method, trial: Trial) -> list[Prediction]:
        training, scored = self.cohort.rows(trial.training), self.cohort.rows(trial.scored)
        if len(trial.grid) == 1:
            pipeline = fit_pipeline(method.at(trial.grid[0]), training, trial.target, trial.groups)
            return [pipeline.predict(scored, trial.detailed)]
        preprocessing = Preprocessing.fit(training)  # the grid's points share it
        return list(method.search(preprocessing.apply(training), preprocessing.apply(scored), trial))

    def _transductive(self, method: Method, trials: Sequence[Trial]) -> list[list[Prediction]]:
        X = preprocess_together(self.cohort)
        if isinstance(method, HypergraphMethod):
            return method.run_trials(X, trials, self.hypergraphs)
        return [
            list(method.search(X[trial.training], X[trial.scored], trial))
            for trial in progress(trials, "training sets")
        ]
