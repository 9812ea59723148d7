"""The plan of each task's final model."""

from pathlib import Path

from viewalign.config.tasks import TwoClassTask
from viewalign.core.defaults import STORED_METHOD
from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.target import Classes, TimeToEvent
from viewalign.imaging.recipe import AtlasSource
from viewalign.plan.cohort import adjusting_columns
from viewalign.plan.images import ImagePlan
from viewalign.plan.study import Plan
from viewalign.prediction.frozen import Description
from viewalign.prediction.inputs import ImageRecipe, TableRecipe
from viewalign.prediction.training import TrainingJob
from viewalign.readers.tabular import ModalityTable


def training_jobs(plan: Plan) -> list[TrainingJob]:
    """One a task, if the method that can be stored is among those that run."""
    if STORED_METHOD not in plan.methods:
        return []
    method, jobs = plan.methods[STORED_METHOD], []
    for name in method.tasks:
        task = plan.tasks[name]
        if not task.may_be_stored:
            continue
        description = _describe(plan, name)
        jobs.append(TrainingJob(description, method.estimator, task.cohort, task.sample.target, _image_files(plan)))
    return jobs


def _describe(plan: Plan, name: str) -> Description:
    config, subjects = plan.config, plan.cohort.subjects
    inputs: dict[str, TableRecipe | ImageRecipe] = {}
    for number, (modality, each) in enumerate(plan.cohort.modalities.items()):
        if isinstance(each, ModalityTable):
            inputs[modality] = _table_recipe(each)
        else:
            inputs[modality] = image_recipe(each, number, config.registration.resolution)
    adjusters = {}
    for role, names in adjusting_columns(config).items():
        features = plan.cohort.adjusters[role].names.tolist()
        columns = [subjects.table.column(column) for column in names]
        categorical = [column for column in columns if column not in features]
        adjusters[role] = TableRecipe(features, columns, missing=config.subjects.missing, categorical=categorical)
    task, target = config.tasks[name], plan.tasks[name].sample.target
    classes = list(target.names) if isinstance(target, Classes) else []
    if isinstance(task, TwoClassTask):
        classes = ["/".join(task.negative), "/".join(task.positive)]
    horizons = target.horizons if isinstance(target, TimeToEvent) else ()
    id_column = subjects.table.ids.name
    return Description(
        name, target.kind, classes, horizons, list(task.columns), id_column, inputs, adjusters, subjects.simulated
    )


def _table_recipe(table: ModalityTable) -> TableRecipe:
    settings = table.source.model_dump(include={"id", "long", "where", "missing", "ratios", "divide_by", "categorical"})
    # Values that each pick out a few rows, such as record numbers, say who took part.
    where = settings["where"].items()
    settings["where"] = {
        column: values for column, values in where if FEWEST_SHOWN * len(values) <= len(table.subjects)
    }
    return TableRecipe(table.feature_names, table.columns, **settings)


def image_recipe(images: ImagePlan, number: int, resolution: float) -> ImageRecipe:
    """What a model stores of an image modality. A reference mask or template is stored apart, under its `number`."""
    recipe, regions = images.recipe, images.recipe.regions
    if isinstance(regions, AtlasSource):
        region_source = "atlas"
    else:
        region_source = "freesurfer" if regions.freesurfer_numbers else "own"
    return ImageRecipe(
        features=images.feature_names,
        kind=recipe.kind,
        space=images.source.space,
        region_source=region_source,
        regions=regions.names,
        voxel_size=images.source.voxel_size,
        as_volumes=recipe.as_volumes,
        reference=recipe.reference if isinstance(recipe.reference, tuple) else (),
        reference_mask=f"reference{number}" if isinstance(recipe.reference, Path) else None,
        composite=recipe.composite,
        tracers=recipe.tracers,
        window=recipe.window,
        min_coverage=recipe.min_coverage,
        icv=images.source.icv,
        anatomy=images.anatomy,
        resolution=resolution,
        template=f"template{number}" if images.source.kind == "t1" and images.template else None,
    )


def _image_files(plan: Plan) -> dict[str, Path]:
    files: dict[str, object] = {}
    for number, each in enumerate(plan.cohort.modalities.values()):
        if isinstance(each, ImagePlan):
            regions = each.recipe.regions
            files[f"reference{number}"] = each.recipe.reference
            if isinstance(regions, AtlasSource):
                files["atlas"] = regions.image
            if each.source.kind == "t1":
                files[f"template{number}"] = each.template
    return {name: path for name, path in files.items() if isinstance(path, Path)}
