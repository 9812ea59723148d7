"""What evaluation finds, as records that can be stored and drawn. Only `Run` describes single subjects."""

from dataclasses import dataclass
from typing import Any

from viewalign.core.prediction import Prediction
from viewalign.core.records import Array, Frame

LEVEL = 0.95  # of every interval
FEWEST_SHOWN = 5  # a smaller group's figures would be nearly those of single subjects


@dataclass(frozen=True)
class FoldResult:
    """One outer fold.

    Attributes
    ----------
    fold : its number.
    held_out : the row numbers of its subjects.
    prediction : for those subjects.
    chosen : the settings that the inner folds chose.
    tuning : each grid point's score in the inner folds; NaN if there was nothing to choose.
    """

    fold: int
    held_out: Array
    prediction: Prediction
    chosen: dict[str, Any]
    tuning: list[float]


@dataclass(frozen=True)
class Run:
    """One method on one repeat of one task. `points` is its grid, and `seconds` the CPU time of an outer fold."""

    task: str
    method: str
    repeat: int
    points: list[dict[str, Any]]
    folds: list[FoldResult]
    seconds: float


@dataclass(frozen=True)
class Shuffles:
    """The primary method's main metric on a `task`, for each of some shuffles of the outcome."""

    task: str
    values: list[float]


@dataclass(frozen=True)
class PermutationTest:
    """The `p` of the primary method's first repeat, among a number of `shuffles`."""

    p: float
    shuffles: int


@dataclass(frozen=True)
class Reliability:
    """Predicted against observed probability in `bins`; the `brier` score; and that of always giving the prevalence."""

    bins: Frame
    brier: float
    brier_of_prevalence: float


@dataclass(frozen=True)
class ModelSummary:
    """The `calibration` of a `method` that gives probabilities, and `modality_value`: what each modality adds to it."""

    method: str
    calibration: Reliability | None
    modality_value: Frame


@dataclass(frozen=True)
class CompleteCases:
    """The `metrics`, on complete cases, of the methods `limited` to those and of `counterparts` that use everyone."""

    limited: list[str]
    counterparts: list[str]
    metrics: Frame


@dataclass(frozen=True)
class SolverSummary:
    """The inner workings of the first VAHL variant that ran.

    Attributes
    ----------
    history : the objective, by repeat, fold and round.
    converged, fits : how many outer folds converged, and how many there were.
    view_weights : their mean and standard deviation over the outer folds.
    edge_weights : each view's percentiles, in the first outer fold.
    surface : the inner folds' score by mu and lambda; empty unless both were searched.
    """

    method: str
    history: Frame
    converged: int
    fits: int
    view_weights: Frame
    edge_weights: Frame
    surface: Frame


@dataclass(frozen=True)
class CohortSummary:
    """Who took part in a task.

    Attributes
    ----------
    counts : the size of each class.
    left_out : a reason, and how many of the cohort it keeps out.
    description : the covariates, subgroups and modalities, by class.
    patterns, views : the counts by availability pattern, and by view.
    """

    counts: dict[str, int]
    left_out: dict[str, int]
    description: Frame
    patterns: Frame
    views: Frame


@dataclass(frozen=True)
class TaskSummary:
    """Every statistic of one task.

    Attributes
    ----------
    kind : of its target.
    main_metric, chance : the metric that methods are ranked by, and its value when there is no signal.
    headline : the metrics that the answer gives.
    folds : how many each repeat has.
    scored : the size of each class, among the subjects that the primary method covers.
    metrics : one row a method and metric, with the primary method first.
    comparisons : the primary method less each other one.
    curves : by name, those that this kind of target has.
    subgroups : for each way to divide the subjects, every method's metrics within each part.
    run_times : CPU seconds an outer fold, by method.
    """

    name: str
    kind: str
    main_metric: str
    chance: float
    headline: list[str]
    cohort: CohortSummary
    folds: list[int]
    scored: dict[str, int]
    metrics: Frame
    comparisons: Frame
    curves: dict[str, Frame]
    subgroups: dict[str, Frame]
    run_times: Frame
    permutation: PermutationTest | None
    complete_cases: CompleteCases | None
    model: ModelSummary | None
    solver: SolverSummary | None

    @property
    def methods(self) -> list[str]:
        """Those that ran, the primary one first."""
        return self.metrics.method.unique().tolist()

    @property
    def primary(self) -> str:
        """The method that the answer is about."""
        return self.methods[0]


@dataclass(frozen=True)
class StudySummary:
    """The summary of each of the `tasks`."""

    tasks: list[TaskSummary]


@dataclass(frozen=True)
class ExternalSummary:
    """A task's final model on a second cohort.

    Attributes
    ----------
    counts : the size of each class, among those that it scored.
    unscored : how many have no modality that it can use.
    far_outside : how many of the scored lie far outside the training data.
    metrics, calibration : None if a class has nobody.
    """

    task: str
    counts: dict[str, int]
    unscored: int
    far_outside: int
    metrics: Frame | None
    calibration: Reliability | None
