"""All that a study computes from its features. The workflow and `run_study` carry out these same jobs."""

from dataclasses import dataclass, replace

from viewalign.core.cohort import Cohort
from viewalign.core.defaults import STORED_METHOD
from viewalign.core.target import Numeric
from viewalign.evaluation.added_value import RefitJob
from viewalign.evaluation.jobs import CrossValidationJob, PermutationJob, Setup
from viewalign.evaluation.split_table import SplitsJob
from viewalign.evaluation.summary import StatisticsJob
from viewalign.models.base import HypergraphMethod
from viewalign.models.pipeline import shares_preprocessing
from viewalign.models.plus.estimator import VAHLPlus
from viewalign.models.registry import CONTROLS
from viewalign.models.vahl.caching import HypergraphJob
from viewalign.plan.final_models import training_jobs
from viewalign.plan.study import Plan
from viewalign.prediction.training import TrainingJob
from viewalign.prediction.validation import ValidationJob

PERMUTATIONS_PER_JOB = 20


@dataclass(frozen=True)
class MethodWork:
    """One method on one task: the `hypergraphs` that it needs, its `repeats`, and any `permutations`."""

    hypergraphs: list[HypergraphJob]
    repeats: list[CrossValidationJob]
    permutations: list[PermutationJob]


@dataclass(frozen=True)
class Work:
    """Every job but the spectral ones, which `Plan.spectral` lists. There are no `statistics` without a task."""

    splits: list[SplitsJob]
    methods: list[MethodWork]
    refits: list[RefitJob]
    statistics: StatisticsJob | None
    trainings: list[TrainingJob]
    validations: list[ValidationJob]


def list_work(plan: Plan) -> Work:
    """The jobs that the plan calls for."""
    splits = [
        SplitsJob(name, task.sample.subjects, {repeat: split.folds for repeat, split in task.splits.items()})
        for name, task in plan.tasks.items()
    ]
    methods = [_method_work(plan, name, task) for name, method in plan.methods.items() for task in method.tasks]
    samples = {name: task.sample for name, task in plan.tasks.items()}
    complete_cases = [name for name, method in plan.methods.items() if method.complete_cases_only]
    at_hand = {name: _at_hand(plan, name) for name in samples}
    modalities = list(plan.cohort.modalities)
    statistics = StatisticsJob(samples, modalities, complete_cases, CONTROLS, at_hand) if samples else None
    validations = plan.external.validations if plan.external else []
    refits = [
        RefitJob(name, repeat, split, VAHLPlus(), each.cohort, each.target, modalities, each.contrasts)
        for name, each in plan.refits.items()
        for repeat, split in each.splits.items()
    ]
    return Work(splits, methods, refits, statistics, training_jobs(plan), validations)


def _at_hand(plan: Plan, task_name: str) -> list[str]:
    """What a subject has before any next test: the modalities of `baseline`, or else the one that most have."""
    sample = plan.tasks[task_name].sample
    if isinstance(sample.target, Numeric):  # a test is expected to gain as much for one subject as for another
        return []
    named = [name for name in sample.has if name in plan.config.baseline]
    return named or [max(sample.has, key=lambda name: sample.has[name].sum())]


def _method_work(plan: Plan, name: str, task_name: str) -> MethodWork:
    task, method = plan.tasks[task_name], plan.methods[name]
    sample = task.sample
    estimator = method.estimator.configured(views=sample.view_modalities)
    hypergraphs = []
    if isinstance(estimator, HypergraphMethod) and shares_preprocessing(estimator, task.cohort, sample.target):
        for view, members in estimator.hypergraph_views(sample.has).items():
            cohort = plan.cohort.among(sample.subjects[members])
            hypergraphs.append(HypergraphJob(task_name, view, cohort, estimator.hypergraph_builder()))

    cohort, target, modalities = task.cohort, sample.target, list(plan.cohort.modalities)
    if name in CONTROLS:  # they show what could be gained, and so are not adjusted
        cohort, target = Cohort(sample.subjects), replace(target, reference=None)
    if name in plan.controls:
        cohort, modalities = cohort.with_features({name: plan.controls[name][task_name]}), []
    views = [job.view for job in hypergraphs]
    at_hand = _at_hand(plan, task_name) if name == STORED_METHOD else []
    setup = Setup(task_name, name, estimator, method.grid, cohort, target, modalities, views, at_hand)

    is_primary = name == next(iter(plan.methods))
    shuffles = list(range(plan.config.evaluation.permutations)) if is_primary else []
    return MethodWork(
        hypergraphs,
        [
            CrossValidationJob(setup, repeat, split, with_weights=name == STORED_METHOD and repeat == min(task.splits))
            for repeat, split in task.splits.items()
        ],
        [
            PermutationJob(setup, shuffles[start : start + PERMUTATIONS_PER_JOB], task.first_split)
            for start in range(0, len(shuffles), PERMUTATIONS_PER_JOB)
        ],
    )
