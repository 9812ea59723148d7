"""A linear model on each embedding, as an experiment for the cross-validation loop.

The model is ridge regression. For a diagnosis it is fitted to +1 and -1 with both classes weighing the
same, which is a regularised linear discriminant. Its closed form lets hundreds of embeddings share a fit.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from viewalign.core.folds import Split
from viewalign.core.prediction import Prediction
from viewalign.core.target import Target, TwoClasses
from viewalign.evaluation.cross_validation import Experiment, cross_validate_subgrids
from viewalign.models.base import Settings, Trial
from viewalign.preprocessing.confounding import confounder_basis
from viewalign.spectral.embeddings import Embedding, Embeddings, embeddings_of
from viewalign.spectral.results import Cell, ReadoutRun

PENALTIES = np.logspace(-4, 1, 6)  # relative to the training rows' total variance


def fit_ridge(V: np.ndarray, target: Target, unwanted: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """For V of embeddings x subjects x p: slopes, embeddings x p x penalties, and intercepts to match.

    Any `unwanted` columns are taken out of the target first, so that nothing is gained by reading them back.
    """
    values, weights = _response(target), _weights(target.class_numbers)
    if unwanted is not None:
        root = np.sqrt(weights)[:, None]
        basis = confounder_basis(unwanted)
        basis -= weights @ basis
        values = values - basis @ np.linalg.lstsq(basis * root, values * root[:, 0], rcond=1e-7)[0]
    centre = (weights @ V)[:, None]
    centred = V - centre
    weighted = centred.swapaxes(-1, -2) * weights
    spread, axes = np.linalg.eigh(weighted @ centred)
    shrunk = spread[..., None] + PENALTIES * spread.sum(axis=1)[:, None, None] + 1e-300
    slopes = axes @ (axes.swapaxes(-1, -2) @ (weighted @ values)[..., None] / shrunk)
    return slopes, weights @ values - centre @ slopes


def _response(target: Target) -> np.ndarray:
    return 2.0 * target.values - 1 if isinstance(target, TwoClasses) else target.values


def _weights(strata: np.ndarray) -> np.ndarray:
    weights = 1 / np.bincount(strata)[strata]
    return weights / weights.sum()


class Readout(Experiment):
    """Its grid is each of the `embeddings` at each penalty. `unwanted` is as in `fit_ridge`."""

    def __init__(self, embeddings: Sequence[Embedding], unwanted: np.ndarray | None) -> None:
        self._unwanted = unwanted
        self._embeddings = embeddings
        by_width = defaultdict(list)
        for embedding in embeddings:
            by_width[embedding.V.shape[1]].append(embedding)
        self._stacks = [
            ([each.name for each in alike], np.array([each.V for each in alike])) for alike in by_width.values()
        ]
        self._points: list[Settings] = [
            {"embedding": embedding.name, "penalty": penalty}
            for embedding in embeddings
            for penalty in range(len(PENALTIES))
        ]

    @property
    def points(self) -> list[Settings]:
        """An embedding's name, and a position in PENALTIES."""
        return self._points

    @property
    def covered(self) -> np.ndarray:
        """Everyone."""
        return np.ones(len(self._embeddings[0].V), dtype=bool)

    @property
    def cells(self) -> dict[Cell, list[int]]:
        """For each cell of the tables, the positions in the grid that it chooses among."""
        cells: dict[Cell, list[int]] = defaultdict(list)
        for number, each in enumerate(self._embeddings):
            positions = range(number * len(PENALTIES), (number + 1) * len(PENALTIES))
            cells[Cell(each.method, False, each.settings.get("p"), each.settings.get("r"))].extend(positions)
            cells[Cell(each.method, True, None, None)].extend(positions)
        return dict(cells)

    def run(self, trials: Sequence[Trial]) -> list[list[Prediction]]:
        """Each trial's prediction at each of its grid points."""
        found = []
        for trial in trials:
            scores: dict[str, np.ndarray] = {}
            unwanted = None if self._unwanted is None else self._unwanted[trial.training]
            for names, V in self._stacks:
                slopes, intercepts = fit_ridge(V[:, trial.training], trial.target, unwanted)
                scores.update(zip(names, V[:, trial.scored] @ slopes + intercepts, strict=True))
            found.append([Prediction(scores[point["embedding"]][:, point["penalty"]]) for point in trial.grid])
        return found

    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """The ridge's own loss, over the variance and negated. The AUC would not see the penalty's shrinkage."""
        values = np.concatenate([_response(target) for target in targets])
        weights = _weights(np.concatenate([target.class_numbers for target in targets]))
        return -((np.hstack(scores) - values) ** 2 @ weights) / values.var()


@dataclass(frozen=True)
class SpectralTarget:
    """A task's classes or a numeric column, called `name`, for those `subjects` who have it and the primary input.

    `people` says who each row is, and `unwanted` is as in `Cohort`.
    """

    name: str
    subjects: np.ndarray
    people: np.ndarray
    target: Target
    unwanted: np.ndarray | None = None


@dataclass(frozen=True)
class ReadoutJob:
    """Every cell of the tables, for one `repeat` of one `outcome`, whose folds are `split`."""

    outcome: SpectralTarget
    repeat: int
    split: Split

    def run(self, batches: Sequence[Embeddings]) -> ReadoutRun:
        """`batches` hold every embedding."""
        readout = Readout(embeddings_of(batches, self.outcome.subjects), self.outcome.unwanted)
        cells = readout.cells
        folds = cross_validate_subgrids(readout, self.outcome.target, self.split, list(cells.values()))
        return ReadoutRun(self.outcome.name, self.repeat, list(zip(cells, folds, strict=True)))
