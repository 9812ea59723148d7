"""What a cross-validation job is told, and how it loads the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from viewalign.core.features import Features, design_matrix
from viewalign.core.views import View
from viewalign.evaluation.cross_validation import Experiment
from viewalign.models.base import Method
from viewalign.models.vahl.hypergraph.incidence import Hypergraph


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
