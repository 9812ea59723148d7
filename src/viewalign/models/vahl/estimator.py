"""View-aligned hypergraph learning (Liu et al. 2017)."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from viewalign.core.defaults import BETAS, MEMBER_THRESHOLD, MIN_VIEW_SIZE
from viewalign.core.threads import thread_map
from viewalign.core.views import View, find_views, view_name
from viewalign.models.base import UNLABELLED, Method, Outcome, Trial
from viewalign.models.layout import Layout, Modalities
from viewalign.models.vahl.hypergraph.builders import HypergraphBuilder, SparseHyperedges
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.models.vahl.vahc.solver import Solution, solve_vahc
from viewalign.models.vahl.vahc.stack import ViewStack

PROBLEMS_PER_BATCH = 32


class VAHL(Method):
    """Labels spread over one sparse-code hypergraph a view, with each subject's views tied together.

    The method is transductive: `decision_function` builds the hypergraphs again, around the training
    subjects and the new ones together, so a score depends on who else is scored.

    Parameters
    ----------
    modalities : {name: columns} of X.
    mu : how strongly a subject's scores in different views are tied.
    lam : how strongly the hyperedge weights are held near uniform.
    betas : the sparse codes' penalties; each gives every subject one hyperedge.
    threshold : the smallest coefficient that makes a subject a member of a hyperedge.
    views : lists of modality names. By default, each modality and each availability pattern.
    min_view_size : views with fewer subjects are left out.
    max_iter, tol : the most rounds, and the relative fall in the objective that counts as converged.

    Attributes
    ----------
    scores_, transduction_ : the score and class of each subject passed to `fit`, labelled or not.
    view_weights_, edge_weights_ : by view name. View weights reflect size; they are not importance.
    objective_history_, n_iter_, converged_ : the course of the alternating minimisation.
    """

    transductive = True

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        mu: float = 10.0,
        lam: float = 10.0,
        betas: Sequence[float] = BETAS,
        threshold: float = MEMBER_THRESHOLD,
        views: Sequence[Sequence[str]] | None = None,
        min_view_size: int = MIN_VIEW_SIZE,
        max_iter: int = 20,
        tol: float = 1e-6,
        n_jobs: int | None = None,
    ) -> None:
        self.modalities = modalities
        self.mu = mu
        self.lam = lam
        self.betas = betas
        self.threshold = threshold
        self.views = views
        self.min_view_size = min_view_size
        self.max_iter = max_iter
        self.tol = tol
        self.n_jobs = n_jobs

    def hypergraph_builder(self) -> HypergraphBuilder:
        return SparseHyperedges(tuple(self.betas), self.threshold)

    def hypergraph_views(self, has: Mapping[str, np.ndarray]) -> dict[View, np.ndarray]:
        return find_views(has, max(self.min_view_size, 2), self.views)

    def run_trials(
        self, X: np.ndarray, trials: Sequence[Trial], cached: Mapping[View, Hypergraph]
    ) -> list[list[Outcome]]:
        layout = Layout.resolve(self.modalities, X.shape[1])
        names, stack = self._stack(layout.select(X), layout, cached)
        problems = [(trial, point) for trial in trials for point in trial.grid]

        def run(batch: slice) -> list[Outcome]:
            solutions = self._solve(stack, [(trial.labels, point) for trial, point in problems[batch]])
            return [
                Outcome(solution.scores[trial.scored], _details(solution, names) if trial.detailed else {})
                for (trial, _), solution in zip(problems[batch], solutions, strict=True)
            ]

        batches = thread_map(run, gen_batches(len(problems), PROBLEMS_PER_BATCH), self.n_jobs)
        outcomes = (outcome for batch in batches for outcome in batch)
        return [list(islice(outcomes, len(trial.grid))) for trial in trials]

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.X_, self.y_ = X, y
        names, stack = self._stack(X, self.layout_, {})
        (solution,) = self._solve(stack, [(y, {})])
        self.scores_ = solution.scores
        self.transduction_ = self.classes_[(solution.scores > 0).astype(int)]
        self.view_weights_ = dict(zip(names, solution.view_weights, strict=True))
        self.edge_weights_ = dict(zip(names, solution.edge_weights, strict=True))
        self.objective_history_ = solution.history
        self.n_iter_, self.converged_ = len(solution.history), solution.converged

    def _score(self, X: np.ndarray) -> np.ndarray:
        _, stack = self._stack(np.vstack([self.X_, X]), self.layout_, {})
        (solution,) = self._solve(stack, [(np.append(self.y_, np.full(len(X), UNLABELLED)), {})])
        return solution.scores[len(self.X_) :]

    def _stack(self, X: np.ndarray, layout: Layout, cached: Mapping[View, Hypergraph]) -> tuple[list[str], ViewStack]:
        views = self.hypergraph_views(layout.has(X))
        if not views:
            raise ValueError(f"No view has min_view_size={self.min_view_size} subjects.")
        builder = self.hypergraph_builder()
        hypergraphs = [
            cached.get(view) or builder.build(X[np.ix_(members, layout.columns(view))], self.n_jobs)
            for view, members in views.items()
        ]
        stack = ViewStack(hypergraphs, list(views.values()), len(X))
        if outside := self.covers(layout.has(X)).sum() - len(np.unique(stack.vertex_subject)):
            warnings.warn(f"{outside} subjects are in no view, and get the score 0.", stacklevel=2)
        return [view_name(view) for view in views], stack

    def _solve(self, stack: ViewStack, problems: Sequence[tuple[np.ndarray, Mapping[str, Any]]]) -> list[Solution]:
        y = np.column_stack([centred_labels(labels) for labels, _ in problems])
        mu = np.array([point.get("mu", self.mu) for _, point in problems], dtype=float)
        lam = np.array([point.get("lam", self.lam) for _, point in problems], dtype=float)
        if not (np.all(mu >= 0) and np.all(lam >= 0) and self.max_iter >= 1):
            raise ValueError(f"Need mu >= 0, lam >= 0, max_iter >= 1, not {mu.min()}, {lam.min()}, {self.max_iter}.")
        return solve_vahc(stack, y, mu, lam, self.max_iter, self.tol)


def centred_labels(labels: np.ndarray) -> np.ndarray:
    """+1 and -1 less their mean, and 0 for the unlabelled. Uncentred, the majority class wins everyone."""
    labelled = labels != UNLABELLED
    return np.where(labelled, 2 * (labels - labels[labelled].mean()), 0.0)


def _details(solution: Solution, names: Sequence[str]) -> dict[str, Any]:
    return {
        "objective": solution.history.tolist(),
        "converged": solution.converged,
        "view_weights": dict(zip(names, solution.view_weights.tolist(), strict=True)),
        "edge_weights": {  # their percentiles, as multiples of the median
            name: (np.percentile(weights, range(101)) / np.median(weights)).tolist()
            for name, weights in zip(names, solution.edge_weights, strict=True)
        },
    }
