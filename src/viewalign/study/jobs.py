"""From the plan to every job of the workflow."""

from pathlib import PurePosixPath

from viewalign.cohort.views import View, view_name
from viewalign.files import file_name
from viewalign.hypergraph.builders import HypergraphBuilder
from viewalign.study.image_jobs import ImageJobs
from viewalign.study.methods import MethodPlan
from viewalign.study.outline import outline
from viewalign.study.paths import FEATURES, HYPERGRAPH, PREDICTIONS, REPORT, RUN, SPLITS
from viewalign.study.plan import Plan
from viewalign.study.spectral_jobs import SpectralJobs
from viewalign.study.stage import Stage
from viewalign.study.tasks import TaskPlan


class Jobs:
    """One stage a rule."""

    def __init__(self, plan: Plan) -> None:
        self.images = ImageJobs(plan)
        self.spectral = SpectralJobs(plan)
        self.table_features = Stage("table_features", FEATURES)
        self.splits = Stage("splits", SPLITS)
        self.hypergraph = Stage("hypergraph", HYPERGRAPH)
        self.evaluate = Stage("evaluate", RUN)
        self.metrics = Stage("metrics", PREDICTIONS)
        self.report = Stage("report", REPORT)

        self._config = plan.config
        self._features = {name: FEATURES.format(modality=file_name(name)) for name in plan.modalities}
        for name, table in plan.tables.items():
            self.table_features.add(
                {"modality": file_name(name)},
                {},
                name=name,
                source=plan.config.modalities[name],
                subjects=plan.config.subjects,
                contents=table.fingerprint,
            )
        for name, task in plan.tasks.items():
            self.splits.add({"task": file_name(name)}, {}, subjects=task.subjects, folds=task.folds)
            for method_name, method in plan.methods.items():
                self._add_runs(name, task, method_name, method)
        if plan.tasks:
            runs = {"runs": self.evaluate.outputs}
            self.metrics.add({}, runs)
            self.report.add(
                {},
                runs | {"scan_counts": self.images.qc.outputs, "spectral": self.spectral.spectral_summary.outputs},
                outline=outline(plan),
            )

    @property
    def targets(self) -> list[str]:
        last = (self.images.qc, self.spectral.spectral_summary, self.splits, self.metrics, self.report)
        return [*self._features.values(), *(output for stage in last for output in stage.outputs)]

    def _add_runs(self, name: str, task: TaskPlan, method_name: str, method: MethodPlan) -> None:
        estimator = method.estimator.configured(views=list(task.views), min_view_size=self._config.min_view_size)
        builder = estimator.hypergraph_builder()
        cached = {view: self._add_hypergraph(name, task, view, builder) for view in task.views} if builder else {}
        for repeat, folds in task.folds.items():
            self.evaluate.add(
                {"task": file_name(name), "method": method_name, "repeat": repeat},
                {"features": list(self._features.values()), "hypergraphs": list(cached.values())},
                run={"task": name, "method": method_name, "repeat": repeat},
                worker=estimator,
                grid=method.grid,
                modalities=list(self._features),
                views=list(cached),
                subjects=task.subjects,
                y=task.y,
                folds=folds,
                inner_folds=self._config.evaluation.inner_folds,
                seed=[self._config.seed, repeat],
            )

    def _add_hypergraph(self, name: str, task: TaskPlan, view: View, builder: HypergraphBuilder) -> str:
        return self.hypergraph.add(
            {"task": file_name(name), "view": PurePosixPath(builder.folder, view_name(tuple(map(file_name, view))))},
            {"features": [self._features[modality] for modality in view]},
            worker=builder,
            modalities=view,
            subjects=task.subjects[task.views[view]],
        )
