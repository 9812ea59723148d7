"""VAHL with one thing changed, to show what that thing earns."""

from collections.abc import Mapping, Sequence

import numpy as np

from viewalign.core.defaults import MIN_VIEW_SIZE, NEIGHBOURS
from viewalign.core.views import View, find_views
from viewalign.models.layout import Modalities
from viewalign.models.vahl.estimator import VAHL
from viewalign.models.vahl.hypergraph.builders import HypergraphBuilder, NeighbourHyperedges


class EuclideanVAHL(VAHL):
    """Each hyperedge is a subject and its nearest neighbours, for each count in `neighbours`."""

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        mu: float = 10.0,
        lam: float = 10.0,
        neighbours: Sequence[int] = NEIGHBOURS,
        views: Sequence[Sequence[str]] | None = None,
        min_view_size: int = MIN_VIEW_SIZE,
        max_iter: int = 20,
        tol: float = 1e-6,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            modalities,
            mu=mu,
            lam=lam,
            views=views,
            min_view_size=min_view_size,
            max_iter=max_iter,
            tol=tol,
            n_jobs=n_jobs,
        )
        self.neighbours = neighbours

    def hypergraph_builder(self) -> HypergraphBuilder:
        return NeighbourHyperedges(tuple(self.neighbours))


class CompleteCaseVAHL(VAHL):
    """One view, of the subjects who have every modality. Anyone else scores 0."""

    complete_cases_only = True

    def hypergraph_views(self, has: Mapping[str, np.ndarray]) -> dict[View, np.ndarray]:
        return find_views(has, 2, [list(has)])
