"""A whole study from Python, with no Snakemake and no files."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from viewalign.core.features import Features
from viewalign.core.frames import UsersTable
from viewalign.core.notes import Note, announce
from viewalign.core.progress import progress
from viewalign.evaluation.results import Run, Shuffles
from viewalign.model import Model
from viewalign.plan.in_memory import plan_in_memory
from viewalign.plan.outline import outline
from viewalign.plan.spectral import SpectralPlan
from viewalign.plan.study import Plan
from viewalign.plan.work import MethodWork, list_work
from viewalign.prediction.provenance import provenance_of
from viewalign.report.cautions import cautions
from viewalign.report.findings import Findings
from viewalign.results import Results
from viewalign.spectral.results import SpectralSummary

Table: TypeAlias = UsersTable | Mapping[str, Any]
Result = TypeVar("Result")


def run_study(
    subjects: Table, modalities: Mapping[str, Table], *, n_jobs: int | None = None, **settings: Any
) -> Results:
    """Cross-validate a study and fit its final models, by the workflow's own code. Nothing is written.

    Parameters
    ----------
    subjects : DataFrame or dict
        The outcomes and any covariates, indexed by subject ID. To give the table's settings too, pass them as in a
        config: `{"table": frame, "label": "DX"}`. A file's path may stand for any data frame, and so may a list of
        tables that make up one.
    modalities : dict
        Each modality's name and its table, in the same forms. A subject with no row lacks that modality.
    n_jobs : int or None, default=None
        The number of processes. None is one, and -1 is every core. The results do not depend on it.
    **settings
        Any other keys of a config, of which `tasks` is required. In `methods`, an `estimator` may be a class or an
        instance as well as a name.

    Returns
    -------
    Results

    Raises
    ------
    InputError
        Before any work, for a fault in the tables or the settings.
    """
    plan = plan_in_memory({"subjects": subjects, "modalities": modalities, **settings})
    announce(plan.notes)
    if "results" in settings:
        announce([Note("run_study writes no files, so `results` has no effect.")])
    with threadpool_limits(1):
        return _carry_out(plan, n_jobs)


def _carry_out(plan: Plan, n_jobs: int | None) -> Results:
    work, features = list_work(plan), plan.cohort.features
    assert work.statistics
    runs, shuffles = _cross_validate(work.methods, features, n_jobs)
    refits = _run_all([partial(job.run, features) for job in work.refits], "rounds of refits", n_jobs)
    tables, summary = work.statistics.run(runs, shuffles, refits, features)
    trainings = [(job, summary.of(job.description.task)) for job in work.trainings]
    fits = [partial(job.run, features, provenance_of(task, cautions(task, []))) for job, task in trainings]
    trained = _run_all(fits, "final models", n_jobs)
    models = {frozen.description.task: frozen for frozen, _ in trained}
    validated = {}
    if plan.external:
        theirs = plan.external.cohort.features
        validated = {job.task: job.run(models[job.task], theirs, features) for job in work.validations}
    spectral, spectral_tables = _embed(plan.spectral, features, n_jobs) if plan.spectral else (None, {})
    findings = Findings(
        outline=outline(plan),
        tasks=summary.tasks,
        weights=[weights for _, weights in trained],
        external=[found for _, found in validated.values()],
        scans=None,
        spectral=spectral,
    )
    return Results(
        metrics=tables.metrics,
        fold_metrics=tables.fold_metrics,
        predictions=tables.predictions,
        chosen_settings=tables.chosen_settings,
        splits={job.task: job.run() for job in work.splits},
        findings=findings,
        models={task: Model(frozen) for task, frozen in models.items()},
        external={task: table for task, (table, _) in validated.items()},
        spectral=spectral_tables,
    )


def _cross_validate(
    methods: Sequence[MethodWork], features: Mapping[str, Features], n_jobs: int | None
) -> tuple[list[Run], list[Shuffles]]:
    distinct = {job.key: job for method in methods for job in method.hypergraphs}
    built = _run_all([partial(job.run, features) for job in distinct.values()], "hypergraphs", n_jobs)
    by_key = dict(zip(distinct, built, strict=True))
    repeats, permutations = [], []
    for method in methods:
        hypergraphs = [by_key[job.key] for job in method.hypergraphs]
        repeats += [partial(job.run, features, hypergraphs) for job in method.repeats]
        permutations += [partial(job.run, features, hypergraphs) for job in method.permutations]
    return _run_all(repeats, "cross-validations", n_jobs), _run_all(permutations, "batches of shuffles", n_jobs)


def _embed(
    plan: SpectralPlan, features: Mapping[str, Features], n_jobs: int | None
) -> tuple[SpectralSummary, dict[str, pd.DataFrame]]:
    batches = _run_all([partial(job.run, features) for job in plan.embeddings], "batches of embeddings", n_jobs)
    runs = _run_all([partial(job.run, batches) for job in plan.readouts], "read-outs", n_jobs)
    summary, predictions = plan.summary.run(runs, batches, features[plan.summary.primary])
    return summary, {"headline": summary.headline, **summary.cells, "predictions": predictions}


def _run_all(jobs: Sequence[Callable[[], Result]], unit: str, n_jobs: int | None) -> list[Result]:
    found = Parallel(n_jobs, return_as="generator")(delayed(_on_one_thread)(job) for job in jobs)
    return list(progress(found, unit, len(jobs)))


def _on_one_thread(job: Callable[[], Result]) -> Result:
    """As in the workflow: the sums of BLAS would otherwise depend on the number of cores."""
    with threadpool_limits(1):
        return job()
