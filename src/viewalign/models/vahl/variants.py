"""VAHL with one thing changed, to show what that thing earns."""

from collections.abc import Mapping, Sequence

import numpy as np

from viewalign.core.defaults import MIN_VIEW_SIZE, NEIGHBOURS
from viewalign.core.views import View, find_views
from viewalign.models.layout import Modalities
from viewalign.models.vahl.estimator import VAHL
from viewalign.models.vahl.hypergraph.builders import HypergraphBuilder, NeighbourHyperedges


class EuclideanVAHL(VAHL):
    """VAHL in which each hyperedge is a subject and its nearest neighbours.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    mu : float, default=10.0
        How strongly a subject's scores in different views are tied.
    lam : float, default=100.0
        How strongly the hyperedge weights are held near uniform.
    neighbours : sequence of int, default=(3, 5, 7, 9, 11, 15)
        Each count of neighbours gives every subject one hyperedge.
    views : list of lists of str or None, default=None
        The modalities of each view. None is each modality and each availability pattern.
    min_view_size : int, default=20
        Views with fewer subjects are left out.
    max_iter : int, default=200
        The most rounds of the alternating minimisation.
    tol : float, default=1e-6
        The relative fall in the objective that counts as converged.
    n_jobs : int or None, default=None
        The number of threads. None is one, and -1 is every core. The results do not depend on it.
    """

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        mu: float = 10.0,
        lam: float = 100.0,
        neighbours: Sequence[int] = NEIGHBOURS,
        views: Sequence[Sequence[str]] | None = None,
        min_view_size: int = MIN_VIEW_SIZE,
        max_iter: int = 200,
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
        """Hyperedges of nearest neighbours."""
        return NeighbourHyperedges(tuple(self.neighbours))


class CompleteCaseVAHL(VAHL):
    """VAHL with one view, of the subjects who have every modality. Anyone else scores 0.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    mu : float, default=10.0
        Has no effect, as there is one view.
    lam : float, default=100.0
        How strongly the hyperedge weights are held near uniform.
    betas : sequence of float, default=(0.001, 0.01, 0.1, 1.0)
        The sparse codes' penalties; each gives every subject one hyperedge.
    threshold : float, default=0.001
        The smallest coefficient that makes a subject a member of a hyperedge.
    views : list of lists of str or None, default=None
        Has no effect.
    min_view_size : int, default=20
        Has no effect.
    max_iter : int, default=200
        The most rounds of the alternating minimisation.
    tol : float, default=1e-6
        The relative fall in the objective that counts as converged.
    n_jobs : int or None, default=None
        The number of threads. None is one, and -1 is every core. The results do not depend on it.
    """

    complete_cases_only = True

    def hypergraph_views(self, has: Mapping[str, np.ndarray]) -> dict[View, np.ndarray]:
        """The one view, given a mask of who has each modality."""
        return find_views(has, 2, [list(has)])
