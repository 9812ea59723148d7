"""What a cross-validation job is told, and how it loads the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from viewalign.cohort.features import Features, design_matrix
from viewalign.cohort.views import View
from viewalign.evaluation.cross_validation import Experiment
from viewalign.hypergraph.incidence import Hypergraph
from viewalign.models.base import Method


@dataclass(frozen=True)
class ExperimentRecipe:
    grid: dict[str, list[Any]]
    subjects: np.ndarray
    modalities: Sequence[str]
    views: Sequence[View]  # whose hypergraphs are cached
    nuisance: np.ndarray | None

    def load(self, method: Method, features: Sequence[str], hypergraphs: Sequence[str], threads: int) -> Experiment:
        X, columns = design_matrix(dict(zip(self.modalities, map(Features.load, features), strict=True)), self.subjects)
        cached = dict(zip(self.views, map(Hypergraph.load, hypergraphs), strict=True))
        return Experiment(method.configured(modalities=columns, n_jobs=threads), X, self.grid, cached, self.nuisance)
