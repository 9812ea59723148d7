"""What the spectral analysis finds, as records that can be stored and drawn."""

from dataclasses import dataclass

from viewalign.core.records import Array, Frame
from viewalign.evaluation.results import FoldResult


@dataclass(frozen=True)
class Cell:
    """One `method` at a fixed `p` and `r`; or, as its `headline`, with those chosen in the training folds too."""

    method: str
    headline: bool
    p: float | None
    r: float | None


@dataclass(frozen=True)
class ReadoutRun:
    """Each cell's folds, for one `repeat` of the task or column called `target`."""

    target: str
    repeat: int
    cells: list[tuple[Cell, list[FoldResult]]]


@dataclass(frozen=True)
class SpectralTask:
    """One task, by the richest method's most often chosen `embedding`.

    Attributes
    ----------
    weights : on the primary input's features, for the baseline and for that method.
    shareable : a mask of the features that the report may name.
    points : the embedding's first two columns, averaged over small groups of neighbours in each class.
    history : the solver's objective after each step; empty for a method with no solver.
    """

    embedding: str
    weights: Frame
    shareable: Array
    points: Frame
    history: list[float]


@dataclass(frozen=True)
class SpectralSummary:
    """The report's share, which has no subject IDs.

    Attributes
    ----------
    headline : each method with every setting chosen inside the training folds.
    cells : the poster's tables, `classification` and any `regression`.
    tasks : by name.
    unfinished : how many embeddings stopped at the iteration limit.
    """

    headline: Frame
    cells: dict[str, Frame]
    tasks: dict[str, SpectralTask]
    unfinished: int
