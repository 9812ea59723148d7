"""From the plan's work to the workflow's jobs: where each one's files are, and what it costs."""

from functools import cached_property
from pathlib import PurePosixPath

from viewalign.core.defaults import EXTERNAL_SUFFIX
from viewalign.core.digests import digest
from viewalign.core.files import file_name
from viewalign.core.views import view_name
from viewalign.evaluation.added_value import RefitJob
from viewalign.evaluation.jobs import CrossValidationJob, PermutationJob
from viewalign.evaluation.split_table import SplitsJob
from viewalign.evaluation.summary import StatisticsJob
from viewalign.models.vahl.caching import HypergraphJob
from viewalign.orchestration import costs, paths
from viewalign.orchestration.estimate import Costs, table_cells
from viewalign.orchestration.image_jobs import ImageJobs
from viewalign.orchestration.manifest import Manifest
from viewalign.orchestration.stage import Stage
from viewalign.plan.outline import outline
from viewalign.plan.spectral import SpectralPlan
from viewalign.plan.study import Plan
from viewalign.plan.work import MethodWork, Work, list_work
from viewalign.prediction.training import TrainingJob
from viewalign.prediction.validation import ValidationJob
from viewalign.readers.jobs import TableJob
from viewalign.report.outline import Outline
from viewalign.spectral.embedding_job import EmbeddingJob
from viewalign.spectral.readout import ReadoutJob
from viewalign.spectral.summary import SpectralSummaryJob


class Jobs:
    """One stage for each rule, filled from the `plan`."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._costs = Costs(plan, costs.planned(table_cells(plan)))
        self.images = ImageJobs(plan, self._costs.base)
        self.table_features = Stage[TableJob]("table_features", paths.FEATURES, paths.FEATURE_TABLE)
        self.splits = Stage[SplitsJob]("splits", paths.SPLITS)
        self.hypergraph = Stage[HypergraphJob]("hypergraph", paths.HYPERGRAPH)
        self.evaluate = Stage[CrossValidationJob]("evaluate", paths.RUN)
        self.permute = Stage[PermutationJob]("permute", paths.PERMUTATIONS)
        self.refit = Stage[RefitJob]("refit", paths.REFITS)
        self.metrics = Stage[StatisticsJob](
            "metrics", paths.STATISTICS, paths.PREDICTIONS, paths.METRICS, paths.FOLD_METRICS, paths.CHOSEN
        )
        self.final_model = Stage[TrainingJob]("final_model", paths.MODEL_WEIGHTS, paths.MODEL)
        self.external = Stage[ValidationJob]("external", paths.EXTERNAL_SUMMARY, paths.EXTERNAL_TABLE)
        self.embed = Stage[EmbeddingJob]("embed", paths.EMBEDDINGS)
        self.readout = Stage[ReadoutJob]("readout", paths.READOUT)
        self.spectral_summary = Stage[SpectralSummaryJob](
            "spectral_summary", paths.SPECTRAL_SUMMARY, paths.SPECTRAL_HEADLINE
        )
        self.report = Stage[Outline]("report", paths.REPORT, paths.ANSWER, paths.SETTINGS, paths.CONCLUSION)

        work = list_work(plan)
        self._add_tables()
        for job in work.splits:
            self.splits.add(job, self._costs.base, {}, task=file_name(job.task))
        for method in work.methods:
            self._add_method(method)
        for refit in work.refits:
            self._add_refit(refit)
        self._add_models(work)
        if plan.spectral:
            self._add_spectral(plan.spectral)
        if work.statistics:
            self._add_summaries(work.statistics)

    @cached_property
    def manifest(self) -> Manifest:
        """What a run of these jobs sets out to make."""
        stages = [  # each after those whose results it reads
            *self.images.stages,
            *(self.table_features, self.splits, self.hypergraph, self.evaluate, self.permute, self.refit),
            *(
                self.metrics,
                self.final_model,
                self.external,
                self.embed,
                self.readout,
                self.spectral_summary,
                self.report,
            ),
        ]
        fingerprints: dict[str, str] = {}
        lineages: dict[str, str] = {}
        code: dict[str, str] = {}
        for stage in stages:
            fingerprints |= stage.fingerprints
            lineages |= stage.lineages(lineages)
            code |= stage.code
        results = {file: lineage for file, lineage in lineages.items() if not file.startswith("work/")}
        return Manifest(fingerprints, results, code, replaced={})

    @property
    def targets(self) -> list[str]:
        """What a whole run makes: every file that users read."""
        return list(self.manifest.results)

    def _add_tables(self) -> None:
        for suffix, cohort in self._plan.cohorts.items():
            subjects = cohort.subjects.source
            for name, table in cohort.tables.items():
                job = TableJob(name, table.source, subjects, table.reserved, digest(table.features))
                cost = self._costs.table(table.features.values.size)
                self.table_features.add(job, cost, {}, modality=file_name(name + suffix))

    def _add_method(self, work: MethodWork) -> None:
        setup = work.repeats[0].setup
        task = file_name(setup.task)
        reads = {
            paths.FEATURES: paths.features_of(setup.modalities),
            paths.HYPERGRAPH: [self._add_hypergraph(job) for job in work.hypergraphs],
        }
        for job in work.repeats:
            cost = self._costs.cross_validations(setup.task, setup.name)
            self.evaluate.add(job, cost, reads, task=task, method=file_name(setup.name), repeat=job.repeat)
        for batch in work.permutations:
            cost = self._costs.cross_validations(setup.task, setup.name, len(batch.numbers))
            self.permute.add(batch, cost, reads, task=task, batch=batch.numbers[0])

    def _add_hypergraph(self, job: HypergraphJob) -> str:
        return self.hypergraph.add(
            job,
            self._costs.hypergraph(len(job.cohort.subjects), job.view),
            {paths.FEATURES: paths.features_of(job.view)},
            task=file_name(job.task),
            view=PurePosixPath(job.builder.folder, view_name(tuple(map(file_name, job.view)))),
        )

    def _add_refit(self, job: RefitJob) -> None:
        cost = self._costs.refits(job.task)
        reads = {paths.FEATURES: paths.features_of(job.modalities)}
        self.refit.add(job, cost, reads, task=file_name(job.task), repeat=job.repeat)

    def _add_models(self, work: Work) -> None:
        for training in work.trainings:
            reads = {
                paths.FEATURES: paths.features_of(training.description.inputs),
                paths.STATISTICS: [paths.STATISTICS],
            }
            cost = self._costs.final_model(training.description.task)
            self.final_model.add(training, cost, reads, task=file_name(training.description.task))
        for validation in work.validations:
            task = file_name(validation.task)
            reads = {
                paths.MODEL: [paths.MODEL.format(task=task)],
                paths.EXTERNAL_FEATURES: paths.features_of(name + EXTERNAL_SUFFIX for name in validation.modalities),
                paths.FEATURES: paths.features_of(validation.modalities),
            }
            self.external.add(
                validation, self._costs.validation(validation.task, len(validation.subjects)), reads, task=task
            )

    def _add_spectral(self, spectral: SpectralPlan) -> None:
        settings = spectral.settings
        cost = self._costs.embeddings()
        for job in spectral.embeddings:
            rank = "unfused" if job.r is None else f"r{job.r}"
            self.embed.add(job, cost, {paths.FEATURES: paths.features_of(job.modalities)}, rank=rank)
        embeddings = {paths.EMBEDDINGS: self.embed.outputs}
        for readout in spectral.readouts:
            self.readout.add(readout, cost, embeddings, task=file_name(readout.outcome.name), repeat=readout.repeat)
        reads = {paths.READOUT: self.readout.outputs, paths.FEATURES: paths.features_of([settings.primary])}
        self.spectral_summary.add(spectral.summary, cost, embeddings | reads)

    def _add_summaries(self, statistics: StatisticsJob) -> None:
        reads = {
            paths.RUN: self.evaluate.outputs,
            paths.PERMUTATIONS: self.permute.outputs,
            paths.REFITS: self.refit.outputs,
            paths.FEATURES: paths.features_of(statistics.modalities),
        }
        self.metrics.add(statistics, self._costs.statistics(), reads)
        shown = (self.metrics, self.final_model, self.external, self.images.qc, self.spectral_summary)
        reads = {stage.script.stem: stage.outputs for stage in shown}
        self.report.add(outline(self._plan, ["snakemake"]), self._costs.report(), reads)
