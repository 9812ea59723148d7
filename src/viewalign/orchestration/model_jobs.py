"""The jobs that freeze each task's model and validate it."""

from pathlib import Path
from typing import Any

from viewalign.core.files import file_name
from viewalign.orchestration import costs, paths
from viewalign.orchestration.stage import Stage
from viewalign.plan.cohort import TablePlan
from viewalign.plan.external import SUFFIX
from viewalign.plan.images import ImagePlan
from viewalign.plan.study import Plan
from viewalign.prediction.frozen import Description
from viewalign.prediction.inputs import ModalityInput


class ModelJobs:
    def __init__(self, plan: Plan, base: costs.Cost) -> None:
        self.final_model = Stage("final_model", paths.MODEL, costs.fits(base, *plan.cohort.size, 1))
        self.external = Stage("external", paths.EXTERNAL_RUN, costs.fits(base, *plan.cohort.size, 1))
        self.weights: list[str] = []
        for name in plan.tasks if "vahl_plus" in plan.methods else ():
            self._add(plan, name)

    def _add(self, plan: Plan, name: str) -> None:
        task, cohort, wildcards = plan.tasks[name], plan.cohort, {"task": file_name(name)}
        model = self.final_model.add(
            wildcards,
            {"features": [paths.features_of(modality) for modality in cohort.modalities]},
            description=_describe(plan, name),
            subjects=task.subjects,
            y=task.y,
            groups=next(iter(task.splits.values())).groups,
            nuisance=cohort.nuisance_of(task.subjects),
            image_files=_image_files(plan),
            seed=plan.config.seed,
        )
        self.weights.append(paths.MODEL_WEIGHTS.format(**wildcards))
        if plan.external and name in plan.external.tasks:
            external, (subjects, y) = plan.external.cohort, plan.external.tasks[name]
            inputs = {
                "model": model,
                "features": [paths.features_of(modality + SUFFIX) for modality in external.modalities],
            }
            self.external.add(
                wildcards,
                inputs,
                modalities=list(external.modalities),
                subjects=subjects,
                y=y,
                covariates=external.nuisance,
            )


def _describe(plan: Plan, name: str) -> Description:
    config, cohort, task = plan.config, plan.cohort, plan.config.tasks[name]
    inputs = {
        modality: ModalityInput(each.feature_names, table=_table_settings(each))
        if isinstance(each, TablePlan)
        else ModalityInput(
            each.feature_names, images=_image_settings(each, f"reference{number}", config.registration.resolution)
        )
        for number, (modality, each) in enumerate(cohort.modalities.items())
    }
    covariates = None
    if cohort.nuisance:
        names, columns = (
            cohort.nuisance.names.tolist(),
            [cohort.subjects.table.column(column) for column in config.regress_out],
        )
        categorical = [column for column in columns if column not in names]
        covariates = ModalityInput(
            names, {"columns": columns, "categorical": categorical, "missing": config.subjects.missing}
        )
    classes = ["/".join(task.negative), "/".join(task.positive)]
    return Description(name, classes, cohort.subjects.table.ids.name, inputs, covariates, cohort.subjects.simulated)


def _table_settings(table: TablePlan) -> dict[str, Any]:
    settings = table.source.model_dump(
        mode="json", include={"id", "where", "missing", "ratios", "divide_by", "categorical"}
    )
    return settings | {"columns": table.columns}


def _image_settings(images: ImagePlan, mask_name: str, resolution: float) -> dict[str, Any]:
    recipe = images.recipe
    return {
        "kind": recipe.kind,
        "space": images.source.space,
        "regions": recipe.atlas.names,
        "voxel_size": recipe.atlas.voxel_size,
        "as_volumes": recipe.as_volumes,
        "reference": recipe.reference if isinstance(recipe.reference, tuple) else (),
        "reference_mask": mask_name if isinstance(recipe.reference, Path) else None,
        "min_coverage": recipe.min_coverage,
        "icv": images.source.icv,
        "anatomy": images.anatomy,
        "resolution": resolution,
    }


def _image_files(plan: Plan) -> dict[str, Path]:
    files: dict[str, Any] = {}
    for number, each in enumerate(plan.cohort.modalities.values()):
        if isinstance(each, ImagePlan):
            files |= {"atlas": each.recipe.atlas.image, f"reference{number}": each.recipe.reference}
            files |= {"template": plan.config.registration.template} if each.source.kind == "t1" else {}
    return {name: path for name, path in files.items() if isinstance(path, Path)}
