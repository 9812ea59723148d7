"""From the plan to every job of the workflow."""

from math import prod
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from viewalign.core.files import file_name
from viewalign.core.folds import Split
from viewalign.core.views import View, view_name
from viewalign.models.registry import CONTROLS
from viewalign.models.vahl.hypergraph.builders import HypergraphBuilder
from viewalign.orchestration import costs, paths
from viewalign.orchestration.experiment import ExperimentRecipe
from viewalign.orchestration.image_jobs import ImageJobs
from viewalign.orchestration.model_jobs import ModelJobs
from viewalign.orchestration.spectral_jobs import SpectralJobs
from viewalign.orchestration.stage import Stage
from viewalign.plan.outline import outline
from viewalign.plan.study import Plan
from viewalign.plan.tasks import TaskPlan

PERMUTATIONS_PER_JOB = 20


class Jobs:
    """One stage a rule."""

    def __init__(self, plan: Plan) -> None:
        self._base = base = costs.least(*plan.cohort.size)
        gathering = costs.summary(
            base, len(plan.methods) * sum(len(task.y) * len(task.splits) for task in plan.tasks.values())
        )
        self.images = ImageJobs(plan, base)
        self.spectral = SpectralJobs(plan, base)
        self.models = ModelJobs(plan, base)
        self.table_features = Stage("table_features", paths.FEATURES, base)
        self.covariates = Stage("covariates", paths.COVARIATES, base)
        self.splits = Stage("splits", paths.SPLITS, base)
        self.hypergraph = Stage("hypergraph", paths.HYPERGRAPH, base)
        self.evaluate = Stage("evaluate", paths.RUN, base)
        self.permute = Stage("permute", paths.PERMUTATIONS, base)
        self.metrics = Stage("metrics", paths.PREDICTIONS, gathering)
        self.report = Stage("report", paths.REPORT, gathering)

        self._plan = plan
        self._features = {name: paths.features_of(name) for name in plan.cohort.modalities}
        for suffix, cohort in plan.cohorts.items():
            for name, table in cohort.tables.items():
                source = {
                    "source": table.source,
                    "subjects": cohort.subjects.table.source,
                    "contents": table.fingerprint,
                }
                self.table_features.add({"modality": file_name(name + suffix)}, {}, name=name, **source)
        if plan.covariates:
            self.covariates.add({}, {}, features=plan.covariates)
        for name, task in plan.tasks.items():
            folds = {repeat: split.folds for repeat, split in task.splits.items()}
            self.splits.add({"task": file_name(name)}, {}, subjects=task.subjects, folds=folds)
        for name, method in plan.methods.items():
            for task_name in method.tasks:
                self._add_runs(task_name, name)
        if plan.tasks:
            self.metrics.add({}, {"runs": self.evaluate.outputs})
            extras = {
                "scan_counts": self.images.qc,
                "spectral": self.spectral.spectral_summary,
                "permutations": self.permute,
                "external": self.models.external,
            }
            inputs = {name: stage.outputs for name, stage in (extras | {"runs": self.evaluate}).items()}
            self.report.add({}, inputs | {"weights": self.models.weights}, outline=outline(plan))

    @property
    def targets(self) -> list[str]:
        last = (
            self.images.qc,
            self.spectral.spectral_summary,
            self.splits,
            self.models.final_model,
            self.metrics,
            self.report,
        )
        return [*self._features.values(), *(output for stage in last for output in stage.outputs)]

    def _add_runs(self, task_name: str, name: str) -> None:
        task = self._plan.tasks[task_name]
        inputs, settings = self._experiment(task_name, name)
        for repeat, split in task.splits.items():
            run = {"task": task_name, "method": name, "repeat": repeat}
            self.evaluate.add(
                run | {"task": file_name(task_name)},
                inputs,
                self._cost(task, name, split),
                run=run,
                split=split,
                **settings,
            )
        if name == next(iter(self._plan.methods)):
            count, first = self._plan.config.evaluation.permutations, task.splits[min(task.splits)]
            for start in range(0, count, PERMUTATIONS_PER_JOB):
                numbers = list(range(count)[start : start + PERMUTATIONS_PER_JOB])
                wildcards = {"task": file_name(task_name), "batch": start}
                self.permute.add(
                    wildcards,
                    inputs,
                    self._cost(task, name, first, len(numbers)),
                    task=task_name,
                    numbers=numbers,
                    split=first,
                    **settings,
                )

    def _cost(self, task: TaskPlan, name: str, split: Split, times: int = 1) -> costs.Cost:
        method, size = self._plan.methods[name], (len(task.y), self._plan.cohort.size[1])
        points = prod(map(len, method.grid.values()))
        count = times * len(split.numbers) * (1 + (points > 1) * points * split.inner_folds)
        if method.estimator.hypergraph_builder():
            return costs.batched_fits(self._base, *size, count, jobs=len(task.splits) * len(method.tasks))
        return costs.fits(self._base, *size, count)

    def _experiment(self, task_name: str, name: str) -> tuple[dict[str, list[str]], dict[str, Any]]:
        """The input files and the settings that all of a method's jobs on a task share."""
        task, method = self._plan.tasks[task_name], self._plan.methods[name]
        estimator = method.estimator.configured(views=list(task.views))
        cached = {}
        if builder := estimator.hypergraph_builder():
            for view, members in estimator.hypergraph_views(task.has).items():
                cached[view] = self._add_hypergraph(task_name, view, task.subjects[members], builder)
        features = {name: paths.COVARIATES} if name == "covariates" else self._features
        nuisance = None if name in CONTROLS else self._plan.cohort.nuisance_of(task.subjects)
        recipe = ExperimentRecipe(method.grid, task.subjects, list(features), list(cached), nuisance)
        inputs = {"features": list(features.values()), "hypergraphs": list(cached.values())}
        return inputs, {"worker": estimator, "recipe": recipe, "y": task.y}

    def _add_hypergraph(self, task: str, view: View, subjects: np.ndarray, builder: HypergraphBuilder) -> str:
        return self.hypergraph.add(
            {"task": file_name(task), "view": PurePosixPath(builder.folder, view_name(tuple(map(file_name, view))))},
            {"features": [self._features[modality] for modality in view]},
            costs.hypergraph(self._base, len(subjects), sum(self._plan.cohort.widths[modality] for modality in view)),
            worker=builder,
            modalities=view,
            subjects=subjects,
            nuisance=self._plan.cohort.nuisance_of(subjects),
        )
