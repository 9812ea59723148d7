"""What evaluation finds, as records that can be stored and drawn. Only `Run` describes single subjects."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from viewalign.core.defaults import OTHER_DIAGNOSIS
from viewalign.core.prediction import Prediction
from viewalign.core.records import Array, Frame

LEADING_FEATURES = 10  # of a modality, by the size of their weights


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
class Refits:
    """One repeat of a `task`'s added values. `by_fold` has each metric `without` and `with` what is `added`."""

    task: str
    by_fold: Frame


@dataclass(frozen=True)
class PermutationTest:
    """The `p` of the primary method's first repeat, among a number of `shuffles`."""

    p: float
    shuffles: int


@dataclass(frozen=True)
class Reliability:
    """How well probabilities fit.

    Attributes
    ----------
    bins : the predicted against the observed share, with its interval.
    histogram : how many subjects get each probability.
    line : the calibration slope and intercept, with their intervals.
    brier, brier_of_prevalence : the Brier score, and that of always giving the prevalence.
    predicted, observed : the mean probability, and the share of cases.
    error, p : how far recalibration would move a probability on average, and the p of its not being needed.
    """

    bins: Frame
    histogram: Frame
    line: Frame
    brier: float
    brier_of_prevalence: float
    predicted: float
    observed: float
    error: float
    p: float


@dataclass(frozen=True)
class Doubts:
    """Reasons not to take a task's figures at face value.

    Attributes
    ----------
    failed : the methods that gave everyone one score in every fold. They have no metrics.
    flat_folds : for each that did so in some folds, how many.
    separating : the features that alone nearly give the outcome.
    look_like_repeats : whether rows that count as different people seem not to be.
    """

    failed: list[str]
    flat_folds: dict[str, int]
    separating: list[str]
    look_like_repeats: bool


@dataclass(frozen=True)
class Calibration:
    """For a `method`, how its probabilities fit, by what they are the probabilities of."""

    method: str
    fits: dict[str, Reliability]


@dataclass(frozen=True)
class Decisions:
    """The `metrics` of two thresholds, the `counts` in each zone as a mean over repeats, and the `net_benefit`."""

    metrics: Frame
    counts: Frame
    net_benefit: Frame


@dataclass(frozen=True)
class Testing:
    """The choice of whom to test, on held-out subjects.

    Attributes
    ----------
    at_hand, subjects : the modalities that were not hidden, and how many people had those and another.
    metric, curve : what is measured; and by the share that is tested, its value and the share of its gain that is kept.
    helps : whether testing everyone is shown to gain anything. If not, no share of that is given.
    """

    at_hand: list[str]
    subjects: int
    metric: str
    curve: Frame
    helps: bool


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
class Exclusion:
    """A `reason` that keeps some `people` out of a task.

    Attributes
    ----------
    labels : how many of them have each diagnosis that is not rare.
    whole_sites : how many of them are from each site of which nobody is left.
    """

    reason: str
    people: int
    labels: dict[str, int]
    whole_sites: dict[str, int]

    @property
    def is_by_design(self) -> bool:
        """Whether the task is about other diagnoses than theirs."""
        return self.reason == OTHER_DIAGNOSIS


@dataclass(frozen=True)
class Gaps:
    """What is missing of a `modality`, which so many `people` have and which has so many `features`.

    Attributes
    ----------
    with_gaps, share : how many features any of those people lack, and the share of their values that is missing.
    lacking_sites : those where nobody has the modality.
    following_sites : how many features some other site never measured.
    worst : the features that most lack, how many do, and the sites that have them if not all do.
    """

    modality: str
    people: int
    features: int
    with_gaps: int
    share: float
    lacking_sites: list[str]
    following_sites: int
    worst: Frame


@dataclass(frozen=True)
class CohortSummary:
    """Who took part in a task.

    Attributes
    ----------
    people, rows, counts : how many people it has, how many rows they have, and how many are in each class.
    by_outcome, by_availability : Table 1. There is no second if all have the same modalities.
    brief : `by_outcome` for a model file, without the features and the quantiles, which are somebody's values.
    patterns, views : the counts by availability pattern, and by view.
    sites : how many there are; 0 if no column names them.
    """

    people: int
    rows: int
    counts: dict[str, int]
    exclusions: list[Exclusion]
    by_outcome: Frame
    by_availability: Frame | None
    brief: Frame
    gaps: list[Gaps]
    patterns: Frame
    views: Frame
    sites: int


@dataclass(frozen=True)
class TaskSummary:
    """Every statistic of one task.

    Attributes
    ----------
    kind, class_names, outcome : of its target, as in `Sample`.
    horizons, decimals : those of a time to an event; and how many decimals suit a measurement's units.
    site : the column of the sites, if any.
    main_metric, chance : the metric that methods are ranked by, and its value when there is no signal.
    headline, itemised : the metrics that the answer gives, and those of one class, pair or horizon.
    folds : how many each repeat has.
    scored : the size of each class, among the subjects that the primary method covers.
    metrics : one row a method and metric, with the primary method first.
    comparisons : the primary method less each other one.
    curves, details : by name, those that this kind of target has: for every method, and for the primary one.
    added_value : one row for each thing that is added and each metric; None if no refit could be judged.
    subgroups : for each way to divide the subjects, every method's metrics within each part.
    within_sites : each method's main metric among subjects of one site; None if no column names the sites.
    run_times : CPU seconds an outer fold, by method.
    decisions, testing, stability : those of the method that is stored as a model.
    """

    name: str
    kind: str
    class_names: dict[str, str]
    outcome: list[str]
    horizons: list[float]
    decimals: int
    site: str | None
    main_metric: str
    chance: float
    headline: list[str]
    itemised: list[str]
    cohort: CohortSummary
    folds: list[int]
    scored: dict[str, int]
    metrics: Frame
    comparisons: Frame
    curves: dict[str, Frame]
    details: dict[str, Frame]
    added_value: Frame | None
    subgroups: dict[str, Frame]
    within_sites: Frame | None
    run_times: Frame
    doubts: Doubts
    permutation: PermutationTest | None
    complete_cases: CompleteCases | None
    calibration: Calibration | None
    solver: SolverSummary | None
    decisions: Decisions | None
    testing: Testing | None
    stability: Frame | None

    @property
    def methods(self) -> list[str]:
        """Those that ran, the primary one first."""
        return self.metrics.method.unique().tolist()

    @property
    def primary(self) -> str:
        """The method that the answer is about."""
        return self.methods[0]

    def of(self, method: str) -> pd.DataFrame:
        """One method's rows of `metrics`, by metric."""
        return self.metrics[self.metrics.method == method].set_index("metric")


@dataclass(frozen=True)
class StudySummary:
    """The summary of each of the `tasks`."""

    tasks: list[TaskSummary]

    def of(self, name: str) -> TaskSummary:
        """That of the task with this `name`."""
        return next(task for task in self.tasks if task.name == name)


@dataclass(frozen=True)
class ExternalSummary:
    """A task's final model on a second cohort.

    Attributes
    ----------
    counts : the size of each class, among those that it scored.
    unscored : how many have no modality that it can use.
    doubted : for each kind of problem that `predict` finds, how many people have it.
    look_alike : whether they look like repeats of the training subjects.
    metrics, calibration, details, decisions : None or empty, as `counts` is, if a class has too few people to show.
    """

    task: str
    counts: dict[str, int]
    unscored: int
    doubted: dict[str, int]
    look_alike: bool
    metrics: Frame | None
    calibration: dict[str, Reliability]
    details: dict[str, Frame]
    decisions: Decisions | None
