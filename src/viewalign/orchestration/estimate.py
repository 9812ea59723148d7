"""The cost of each of a plan's jobs, and of the whole study."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

from viewalign.config.images import ImageModality
from viewalign.core.defaults import DRAWS, STORED_METHOD
from viewalign.core.target import CATEGORICAL, Classes, TwoClasses
from viewalign.core.views import View
from viewalign.models.registry import CONTROLS, METHODS
from viewalign.orchestration import costs
from viewalign.orchestration.costs import Cost
from viewalign.orchestration.efforts import EFFORTS, OWN
from viewalign.plan.study import Plan

ON_HYPERGRAPHS = ("vahl", "vahl_euclidean", "vahl_unaligned", "vahl_complete")
JOBS_THAT_FILL_A_MACHINE, WORTH_THREADS, THREADS = 8, 30, 4  # the second is in seconds


class Costs:
    """Those of the `plan`'s jobs, each of which starts from `base`."""

    def __init__(self, plan: Plan, base: Cost) -> None:
        self._plan, self.base = plan, base
        self._features = plan.cohort.size[1]

    def table(self, cells: int) -> Cost:
        """Reading a modality, and writing it twice."""
        return costs.reading(self.base, cells).plus(mb=0, seconds=1.5e-6 * cells)

    def hypergraph(self, subjects: int, view: View) -> Cost:
        """That of so many `subjects`."""
        return costs.hypergraph(self.base, subjects, sum(self._plan.cohort.widths[name] for name in view))

    def cross_validations(self, task_name: str, name: str, count: int = 1) -> Cost:
        """So many repeats or shuffles of the method `name`."""
        task, method = self._plan.tasks[task_name], self._plan.methods[name]
        target, split, points = task.sample.target, task.first_split, prod(map(len, method.grid.values()))
        is_balanced = task.cohort.unwanted is not None and target.kind in CATEGORICAL
        draws = DRAWS if is_balanced and name not in (STORED_METHOD, *CONTROLS) else 1
        if points > 1:
            inner_fits = points * split.inner_folds
        else:  # only to calibrate
            inner_fits = 0 if name == STORED_METHOD or isinstance(target, TwoClasses) else draws * split.inner_folds
        fits = count * len(split.numbers) * (draws + inner_fits)
        if isinstance(target, Classes) and name != STORED_METHOD:
            fits *= len(target.names)
        cost = self._fits(name, len(target), fits)
        if name not in ON_HYPERGRAPHS:
            return cost
        if task.cohort.sites is not None or target.reference is not None:  # each training set has its own hypergraphs
            built, times = self._hypergraphs(task_name), count * len(split.numbers) * (1 + split.inner_folds)
            seconds = times * sum(each.seconds - self.base.seconds for each in built)
            cost = cost.plus(mb=max(each.mb for each in built) - self.base.mb, seconds=seconds)
        has_few_jobs = len(task.splits) * len(method.tasks) < JOBS_THAT_FILL_A_MACHINE
        threads = THREADS if has_few_jobs and cost.seconds - self.base.seconds > WORTH_THREADS else 1
        scores_mb, batches_mb = 1e-6 * fits * len(target), 0.06 * threads * len(target)
        return replace(cost.plus(mb=scores_mb + batches_mb, seconds=0), threads=threads)

    def refits(self, task_name: str) -> Cost:
        """One repeat of those for added values."""
        refit = self._plan.refits[task_name]
        models = {inputs for contrast in refit.contrasts for inputs in contrast.sides.values()}
        share = sum(len(inputs) + 1 for inputs in models) / (len(self._plan.cohort.modalities) + 1)  # of the branches
        return self._fits(STORED_METHOD, len(refit.target), share * len(next(iter(refit.splits.values())).numbers))

    def final_model(self, task_name: str) -> Cost:
        """Describing its training subjects takes about as long as fitting it."""
        return self._fits(STORED_METHOD, len(self._plan.tasks[task_name].sample.target), 2)

    def validation(self, task_name: str, subjects: int) -> Cost:
        """Scoring so many external `subjects`, and comparing them with the training ones."""
        return self._fits(STORED_METHOD, len(self._plan.tasks[task_name].sample.target) + subjects, 2)

    def embeddings(self) -> Cost:
        """Any one job of R-GEP's."""
        assert self._plan.spectral
        settings = self._plan.spectral.settings
        count = len(settings.p) * len(settings.ridge) * len(settings.lam)
        return costs.embeddings(self.base, self._plan.cohort.size[0], count)

    def statistics(self) -> Cost:
        """Those of every task."""
        cells = breakdowns = predictions = 0
        for name, task in self._plan.tasks.items():
            methods = sum(name in method.tasks for method in self._plan.methods.values())
            cells += len(task.sample.target) * self._features
            breakdowns += methods * sum(1 + len(levels.categories) for levels in task.sample.breakdowns.values())
            predictions += methods * len(task.sample.target) * len(task.splits)
        return costs.statistics(self.base, cells, breakdowns, predictions)

    def report(self) -> Cost:
        """That of the whole study."""
        return costs.report(self.base, len(self._plan.tasks))

    def _scan(self, source: ImageModality, is_segmented: bool) -> Cost:
        resolution = self._plan.config.registration.resolution
        if source.kind == "t1":
            return (costs.segmented_t1 if is_segmented else costs.raw_t1)(self.base, resolution)
        is_raw = source.kind == "pet" and source.space == "native"
        return costs.raw_pet(self.base, resolution) if is_raw else costs.scans(self.base, 1)

    def every_job(self) -> Iterator[tuple[str, Cost, int]]:
        """What a user would call each kind of job, its cost, and how many there are."""
        plan = self._plan
        for cohort in plan.cohorts.values():
            for table in cohort.tables.values():
                yield "tables", self.table(table.features.values.size), 1
            for images in cohort.images.values():
                yield "images", self._scan(images.source, images.is_segmented), len(images.scans)
        for name, task in plan.tasks.items():
            methods = [each for each, method in plan.methods.items() if name in method.tasks]
            for method in methods:
                yield method, self.cross_validations(name, method), len(task.splits)
            if shuffles := plan.config.evaluation.permutations:
                yield "permutations", self.cross_validations(name, methods[0]), shuffles
            if set(methods) & set(ON_HYPERGRAPHS):
                yield from (("hypergraphs", cost, 1) for cost in self._hypergraphs(name))
            if name in plan.refits:
                yield "added values", self.refits(name), len(plan.refits[name].splits)
            if STORED_METHOD in methods:
                yield "final models", self.final_model(name), 1
        for job in plan.external.validations if plan.external else ():
            yield "external validation", self.validation(job.task, len(job.subjects)), 1
        if plan.spectral:
            yield "R-GEP", self.embeddings(), len(plan.spectral.embeddings) + len(plan.spectral.readouts)
        if plan.tasks:
            yield from (("the report", cost, 1) for cost in (self.statistics(), self.report()))

    def _hypergraphs(self, task_name: str) -> list[Cost]:
        sample = self._plan.tasks[task_name].sample
        views = zip(sample.views.values(), sample.view_modalities, strict=True)
        return [self.hypergraph(len(members), view) for members, view in views]

    def _fits(self, name: str, subjects: int, count: float) -> Cost:
        """`count` fits, at one point of the grid each."""
        effort, features, modalities = EFFORTS.get(name, OWN), self._features, len(self._plan.cohort.modalities)
        if name in self._plan.controls:
            features = max(len(columns.names) for columns in self._plan.controls[name].values())
        if name in METHODS:
            count /= prod(map(len, METHODS[name].default_grid(modalities).values()))
        if name == STORED_METHOD:
            count *= max((modalities + 1) / 4, 0.7)  # its effort is for four branches
        seconds = effort.seconds_for(subjects, min(features, subjects) if name in ON_HYPERGRAPHS else features)
        return self.base.plus(mb=effort.mb_for(subjects, features), seconds=count * seconds)


def table_cells(plan: Plan) -> int:
    """How many values planning reads."""
    return sum(table.features.values.size for cohort in plan.cohorts.values() for table in cohort.tables.values())


def estimate_text(plan: Plan) -> str:
    """What the study will cost from scratch, as `viewalign check` says it."""
    seconds, most_mb = {"tables": costs.planned(table_cells(plan)).seconds}, 0.0
    for name, cost, count in Costs(plan, costs.LIBRARIES).every_job():
        seconds[name] = seconds.get(name, 0) + count * cost.seconds
        most_mb = max(most_mb, cost.mb)
    total, largest = sum(seconds.values()), sorted(seconds, key=seconds.__getitem__, reverse=True)[:3]
    shares = ", ".join(f"{name} {seconds[name] / total:.0%}" for name in largest if seconds[name] > total / 10)
    return (
        f"Cost: roughly {_duration(total)} on one core ({shares}). More cores divide that. The largest job needs about "
        f"{most_mb / 1024:.1f} GB."
    )


def _duration(seconds: float) -> str:
    """To two digits, in a unit that gives a number of 2 or more."""
    units = {"days": 86400, "hours": 3600, "minutes": 60}
    unit, length = next((each for each in units.items() if seconds >= 2 * each[1]), ("seconds", 1))
    return f"{float(f'{seconds / length:.2g}'):,g} {unit}"
