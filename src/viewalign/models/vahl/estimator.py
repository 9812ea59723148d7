"""View-aligned hypergraph learning (Liu et al. 2017)."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

import numpy as np

from viewalign.core.defaults import BETAS, MEMBER_THRESHOLD, MIN_VIEW_SIZE
from viewalign.core.prediction import Prediction, SolverTrace
from viewalign.core.target import Classes, Target
from viewalign.core.threads import thread_map
from viewalign.core.views import View, find_views, view_name
from viewalign.models.base import UNLABELLED, HypergraphMethod, Settings, Trial
from viewalign.models.layout import Layout, Modalities
from viewalign.models.vahl.hypergraph.builders import HypergraphBuilder, SparseHyperedges
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.models.vahl.vahc.solver import Solution, batches, solve_vahc
from viewalign.models.vahl.vahc.stack import ViewStack


class VAHL(HypergraphMethod):
    """Labels spread over one sparse-code hypergraph a view, with each subject's views tied together.

    The method is transductive: `decision_function` builds the hypergraphs again, around the training
    subjects and the new ones together, so a score depends on who else is scored. Its `fit` takes two classes.
    `run_study` gives it several, each against the rest.

    Parameters
    ----------
    modalities : dict or None, default=None
        Each modality's name and its columns of X, as positions, a slice or a data frame's names. None is one modality.
    mu : float, default=10.0
        How strongly a subject's scores in different views are tied.
    lam : float, default=100.0
        How strongly the hyperedge weights are held near uniform.
    betas : sequence of float, default=(0.001, 0.01, 0.1, 1.0)
        The sparse codes' penalties; each gives every subject one hyperedge.
    threshold : float, default=0.001
        The smallest coefficient that makes a subject a member of a hyperedge.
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

    Attributes
    ----------
    scores_, transduction_ : ndarray of shape (n_subjects,)
        The score and class of each subject passed to `fit`, labelled or not.
    view_weights_, edge_weights_ : dict
        By view name. Many hyperedges get the weight 0. View weights reflect size; they are not importance.
    objective_history_, n_iter_, converged_ : ndarray, int and bool
        The course of the alternating minimisation.
    """

    def __init__(
        self,
        modalities: Modalities | None = None,
        *,
        mu: float = 10.0,
        lam: float = 100.0,
        betas: Sequence[float] = BETAS,
        threshold: float = MEMBER_THRESHOLD,
        views: Sequence[Sequence[str]] | None = None,
        min_view_size: int = MIN_VIEW_SIZE,
        max_iter: int = 200,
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
        """Hyperedges from sparse codes."""
        return SparseHyperedges(tuple(self.betas), self.threshold)

    def hypergraph_views(self, has: Mapping[str, np.ndarray]) -> dict[View, np.ndarray]:
        """The views that are large enough, given a mask of who has each modality."""
        return find_views(has, max(self.min_view_size, 2), self.views)

    def run_trials(
        self, X: np.ndarray, trials: Sequence[Trial], cached: Mapping[View, Hypergraph]
    ) -> list[list[Prediction]]:
        """As `HypergraphMethod.run_trials`. The trials and grid points are solved in batches."""
        layout = Layout.resolve(self.modalities, X.shape[1])
        names, stack = self._stack(layout.select(X), layout, cached)
        problems = [
            (trial, point, members)
            for trial in trials
            for point in trial.grid
            for members in _against_the_rest(trial.target)
        ]

        def run(batch: np.ndarray) -> list[Prediction]:
            chosen = [problems[number] for number in batch]
            labels = [centred_labels(len(X), trial.training, members) for trial, _, members in chosen]
            solutions = self._solve(stack, labels, [point for _, point, _ in chosen])
            return [
                Prediction(solution.scores[trial.scored], trace=_trace(solution, names) if trial.detailed else None)
                for (trial, _, _), solution in zip(chosen, solutions, strict=True)
            ]

        groups = batches(*self._mu_and_lam([point for _, point, _ in problems]))
        found = dict(zip(chain(*groups), chain(*thread_map(run, groups, self.n_jobs)), strict=True))
        predictions = (found[number] for number in range(len(problems)))
        return [[_next_for(trial.target, predictions) for _ in trial.grid] for trial in trials]

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.X_ = X
        labelled = np.flatnonzero(y != UNLABELLED)
        self.labels_ = centred_labels(len(X), labelled, y[labelled])
        names, stack = self._stack(X, self.layout_, {})
        (solution,) = self._solve(stack, [self.labels_], [{}])
        self.scores_ = solution.scores
        self.transduction_ = self.classes_[(solution.scores > 0).astype(int)]
        self.view_weights_ = dict(zip(names, solution.view_weights, strict=True))
        self.edge_weights_ = dict(zip(names, solution.edge_weights, strict=True))
        self.objective_history_ = solution.history
        self.n_iter_, self.converged_ = len(solution.history), solution.converged

    def _score(self, X: np.ndarray) -> np.ndarray:
        _, stack = self._stack(np.vstack([self.X_, X]), self.layout_, {})
        (solution,) = self._solve(stack, [np.append(self.labels_, np.zeros(len(X)))], [{}])
        return solution.scores[len(self.X_) :]

    def _stack(self, X: np.ndarray, layout: Layout, cached: Mapping[View, Hypergraph]) -> tuple[list[str], ViewStack]:
        views = self.hypergraph_views(layout.has(X))
        if not views:
            raise ValueError(f"No view has min_view_size={self.min_view_size} subjects; X has n_samples={len(X)}.")
        builder = self.hypergraph_builder()
        hypergraphs = [
            cached.get(view) or builder.build(X[np.ix_(members, layout.columns(view))], self.n_jobs)
            for view, members in views.items()
        ]
        stack = ViewStack.of(hypergraphs, list(views.values()), len(X))
        outside = self.covers(layout.has(X)).sum() - len(np.unique(stack.vertex_subject))
        if outside:
            warnings.warn(f"{outside} subjects are in no view, and get the score 0.", stacklevel=2)
        return [view_name(view) for view in views], stack

    def _solve(self, stack: ViewStack, labels: Sequence[np.ndarray], points: Sequence[Settings]) -> list[Solution]:
        return solve_vahc(stack, np.column_stack(labels), *self._mu_and_lam(points), self.max_iter, self.tol)

    def _mu_and_lam(self, points: Sequence[Settings]) -> tuple[np.ndarray, np.ndarray]:
        mu = np.array([point.get("mu", self.mu) for point in points], dtype=float)
        lam = np.array([point.get("lam", self.lam) for point in points], dtype=float)
        if not (np.all(mu >= 0) and np.all(lam >= 0) and self.max_iter >= 1):
            raise ValueError(f"Need mu >= 0, lam >= 0, max_iter >= 1, not {mu.min()}, {lam.min()}, {self.max_iter}.")
        return mu, lam


def _against_the_rest(target: Target) -> list[np.ndarray]:
    """The labels of each two-class problem that the `target` calls for."""
    return list(target.classes.values()) if isinstance(target, Classes) else [target.values]


def _next_for(target: Target, predictions: Iterator[Prediction]) -> Prediction:
    """The `predictions` of the next `_against_the_rest`, as one. It has the first class's trace."""
    if not isinstance(target, Classes):
        return next(predictions)
    by_class = list(islice(predictions, len(target.names)))
    return Prediction(np.column_stack([each.scores for each in by_class]), trace=by_class[0].trace)


def centred_labels(n_subjects: int, labelled: np.ndarray, y: np.ndarray) -> np.ndarray:
    """+1 and -1 less their mean for the rows `labelled`, whose classes are `y`, and 0 for everyone else.

    Uncentred, the majority class wins everyone.
    """
    labels = np.zeros(n_subjects)
    labels[labelled] = 2 * (y - y.mean())
    return labels


def _trace(solution: Solution, names: Sequence[str]) -> SolverTrace:
    return SolverTrace(
        objective=solution.history.tolist(),
        converged=solution.converged,
        view_weights=dict(zip(names, solution.view_weights.tolist(), strict=True)),
        edge_weights={
            name: (np.percentile(weights, range(101)) / weights.mean()).tolist()
            for name, weights in zip(names, solution.edge_weights, strict=True)
        },
    )
