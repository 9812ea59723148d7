"""A method on a cohort, ready for the cross-validation loop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from viewalign.core.cohort import Cohort
from viewalign.core.prediction import Prediction, mean_prediction
from viewalign.core.progress import progress
from viewalign.core.target import Numeric, Target
from viewalign.core.views import View
from viewalign.evaluation.cross_validation import Experiment, InnerScores
from viewalign.models.base import HypergraphMethod, Method, Settings, Trial
from viewalign.models.calibration import link_of_raw_scores
from viewalign.models.pipeline import fit_pipeline, learning_rows, shares_preprocessing
from viewalign.models.plus.model import PlusModel
from viewalign.models.plus.next_test import rehearse
from viewalign.models.plus.weights import feature_weights
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.preprocessing.confounding import can_be_told_apart
from viewalign.preprocessing.steps import Preprocessing, preprocess_together


@dataclass(frozen=True)
class MethodExperiment(Experiment):
    """A `method` on a `cohort`. `grid` has the values to try for each setting, and `hypergraphs` any cached ones.

    With some modalities `at_hand`, a method that can choose a next test rehearses that too. `with_weights` asks it
    for its features' weights in each outer fold.
    """

    method: Method
    cohort: Cohort
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    hypergraphs: Mapping[View, Hypergraph] = field(default_factory=dict)
    at_hand: Sequence[str] = ()
    with_weights: bool = False

    @cached_property
    def points(self) -> list[Settings]:
        """Every combination of the grid's values."""
        return list(ParameterGrid(dict(self.grid)))

    @cached_property
    def covered(self) -> np.ndarray:
        """Everyone, or the complete cases."""
        return self.method.covers(self.cohort.has)

    def can_learn(self, training: np.ndarray, target: Target) -> bool:
        """Whether the outcome of these rows varies, also among those who are alike in their confounders."""
        unwanted = self.cohort.unwanted
        if target.reference is not None and len(self.cohort.rows(training).reference_subjects(target.reference).X) < 2:
            return False
        if not super().can_learn(training, target):
            return False
        return unwanted is None or can_be_told_apart(unwanted[training], target)

    def needs_calibrating(self, target: Target) -> bool:
        """Unless the method does so itself."""
        return not self.method.calibrates_itself(target)

    def calibrated(self, raw: Prediction, trial: Trial, inner: InnerScores) -> Prediction:
        """With probabilities, risks or intervals. If no inner fold could run, the scores count as saying nothing."""
        scores = raw.scores.reshape(len(trial.scored), -1)
        if not len(inner.rows):
            usual = trial.target.values.mean() if isinstance(trial.target, Numeric) else 0.0
            inner = InnerScores(trial.training, trial.target, np.full((len(trial.training), scores.shape[1]), usual))
        has, people = np.column_stack(list(self.cohort.has.values())), self.cohort.people
        evidence = 1 if people is None else len(np.unique(people[inner.rows])) / len(inner.rows)
        link = link_of_raw_scores(inner.scores.reshape(len(inner.rows), -1), has[inner.rows], inner.target, evidence)
        return replace(link.prediction(scores, has[trial.scored]), trace=raw.trace)

    def run(self, trials: Sequence[Trial]) -> list[list[Prediction]]:
        """Each trial's prediction at each of its grid points."""
        method = self.method.configured(modalities=self.cohort.columns)
        if shares_preprocessing(method, self.cohort, trials[0].target):
            found = self._solve(method, preprocess_together(self.cohort), trials, self.hypergraphs)
        else:
            found = [self._run_trial(method, trial) for trial in progress(trials, "training sets")]
        if not all(np.isfinite(prediction.scores).all() for predictions in found for prediction in predictions):
            raise ArithmeticError("The method gave a score that is not a finite number.")
        return found

    def _run_trial(self, method: Method, trial: Trial) -> list[Prediction]:
        training = self.cohort.rows(trial.training)
        if len(trial.grid) == 1 and not method.transductive:
            pipeline = fit_pipeline(method.at(trial.grid[0]), training, trial.target)
            scored = self.cohort.rows(trial.scored)
            prediction = pipeline.predict(scored)
            if trial.detailed and self.at_hand and isinstance(pipeline.estimator, PlusModel):
                rehearsal = rehearse(pipeline.estimator, pipeline.preprocessing.apply(scored), self.at_hand)
                prediction = replace(prediction, rehearsal=rehearsal)
            if trial.detailed and self.with_weights:
                weights = feature_weights(pipeline.estimator, pipeline.preprocessing.apply(training))
                prediction = replace(prediction, weights=weights)
            return [prediction]
        X = Preprocessing.fit(training, trial.target.reference).apply(self.cohort)  # the grid's points share it
        return self._solve(method, X, [trial], {})[0]

    def _solve(
        self, method: Method, X: np.ndarray, trials: Sequence[Trial], cached: Mapping[View, Hypergraph]
    ) -> list[list[Prediction]]:
        """As `run`, on everyone's preprocessed features."""
        by_trial = [self._draws(method, trial) for trial in trials]
        draws = [draw for each in by_trial for draw in each]
        if isinstance(method, HypergraphMethod):
            found = iter(method.run_trials(X, draws, cached))
        else:
            found = (
                list(method.search(X[draw.training], X[draw.scored], draw, self.cohort.rows(draw.training)))
                for draw in progress(draws, "training sets")
            )
        return [[mean_prediction(each) for each in zip(*islice(found, len(own)), strict=True)] for own in by_trial]

    def _draws(self, method: Method, trial: Trial) -> list[Trial]:
        """The trial, once for each set of rows that the method learns from. One set is enough to choose settings."""
        masks = learning_rows(method, self.cohort.rows(trial.training), trial.target, several=len(trial.grid) == 1)
        return [replace(trial, training=trial.training[mask], target=trial.target.rows(mask)) for mask in masks]
