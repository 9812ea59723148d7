"""The final model on a second cohort."""

import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.evaluation.results import ExternalSummary, TaskSummary
from viewalign.report.calibration import calibration_exhibits, line_table
from viewalign.report.cautions import TOO_FEW_EXTERNAL
from viewalign.report.decisions import decision_exhibits
from viewalign.report.details import detail_exhibits
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.kinds import metric_cells, metric_name
from viewalign.report.outline import Outline
from viewalign.report.roc import single_roc_figure
from viewalign.report.wording import listed, people

PREFIX, OF = "external_", "the external cohort"


def external_validation(task: TaskSummary, found: ExternalSummary | None, outline: Outline) -> Section:
    """It is empty if nothing was `found`."""
    if found is None:
        return Section(task.name)
    if found.metrics is None:
        return Section(task.name, [TOO_FEW_EXTERNAL])
    counts = [f"{count} {task.class_names[name]}" for name, count in found.counts.items()]
    who = listed(counts) if len(counts) > 1 else people(sum(found.counts.values()))
    text = f"The final {STORED_METHOD} model was applied, unchanged, to a second cohort: {who}."
    if found.unscored:
        text += f" {found.unscored} more have no modality that it can use."
    shown = pd.DataFrame(
        {
            "metric": [metric_name(each, task.kind) for each in found.metrics.metric],
            "value (95% CI)": metric_cells(task, found.metrics),
        }
    )
    caption = "Each interval is for the number of people that its metric counts."
    exhibits = [
        Exhibit(
            exhibit_name(f"{PREFIX}metrics", task.name), f"Performance in {OF}", caption, found.metrics, shown=shown
        )
    ]
    if "roc_band" in found.details:
        name = exhibit_name(f"{PREFIX}roc", task.name)
        exhibits.append(
            single_roc_figure(name, f"ROC curve of {OF}", STORED_METHOD, found.details["roc_band"], found.metrics)
        )
    exhibits += detail_exhibits(found.details, task, OF, PREFIX)
    if "line" in found.details:
        exhibits.append(line_table(task, found.details["line"], PREFIX))
    if found.calibration:
        exhibits += calibration_exhibits(task, found.calibration, OF, PREFIX)
    return Section(task.name, [text], exhibits + decision_exhibits(found.decisions, task, outline, PREFIX))
