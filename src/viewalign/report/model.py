"""The final model: what it looks at, and a second cohort's verdict."""

from collections.abc import Mapping

import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.evaluation.results import ExternalSummary, TaskSummary
from viewalign.imaging.recipe import RegionSource
from viewalign.report.calibration import calibration_exhibit
from viewalign.report.cautions import TOO_FEW_EXTERNAL
from viewalign.report.decisions import decision_exhibits
from viewalign.report.details import detail_exhibits
from viewalign.report.exhibit import Exhibit, Section, exhibit_name, with_interval
from viewalign.report.kinds import WORDING
from viewalign.report.outline import Outline
from viewalign.report.weights import weight_exhibits
from viewalign.report.wording import listed


def model_section(task: TaskSummary, weights: pd.DataFrame, atlases: Mapping[str, RegionSource]) -> Section:
    """`weights` are the final model's, and are drawn on a brain for the modalities of `atlases`."""
    exhibits = []
    caption = (
        "The linear part of this modality's own model, whether or not it is a good one; "
        f"{WORDING[task.kind].weights}. A feature that would single out a few people is left out."
    )
    for modality, rows in weights.groupby("modality", sort=False):
        name, title = exhibit_name("weights", task.name, modality), f"{modality}: what matters"
        exhibits += weight_exhibits(name, title, caption, rows.drop(columns="modality"), atlases.get(modality))
    return Section(f"The {STORED_METHOD} model: {task.name}", exhibits=exhibits)


def external_section(found: ExternalSummary, outline: Outline) -> Section:
    """The final model on a second cohort."""
    counts = [f"{count} {name}" if len(found.counts) > 1 else str(count) for name, count in found.counts.items()]
    text = [f"The frozen model scored {listed(counts)} subjects of a second cohort." if counts else TOO_FEW_EXTERNAL]
    if found.unscored:
        text.append(f"{found.unscored} more have no modality that it can use.")
    exhibits = []
    if found.metrics is not None:
        shown = found.metrics[["metric"]].assign(**{"value (95% interval)": with_interval(found.metrics)})
        caption = "Each interval is for the number of people that its metric counts."
        name = exhibit_name("external_metrics", found.task)
        exhibits.append(Exhibit(name, "Metrics", caption, found.metrics, shown=shown))
    if found.calibration:
        name = exhibit_name("external_calibration", found.task)
        exhibits.append(calibration_exhibit(name, "Calibration in the second cohort", found.calibration))
    exhibits += detail_exhibits(found.details, found.task, "The second cohort", "external_")
    exhibits += decision_exhibits(found.decisions, found.task, outline, "external_")
    return Section(f"External validation: {found.task}", text, exhibits)
