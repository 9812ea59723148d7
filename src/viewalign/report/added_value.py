"""What each modality adds."""

import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, exhibit_name, with_interval


def added_value_table(task: TaskSummary) -> list[Exhibit]:
    """If the task has refits."""
    table = task.added_value
    if table is None:
        return []
    loss = table.metric[table.metric != task.main_metric].str.partition("_")[0].unique()
    caption = (
        f"{STORED_METHOD} was refitted with and without what is added, on the same folds, and both were judged on the "
        f"subjects who have it. It helps if the {task.main_metric} rises, or the {' '.join(loss)} falls, with an "
        "interval that leaves out 0. An interval that holds 0 does not show that it is useless. The intervals are not "
        "adjusted for the number of rows."
    )
    shown = table[["added", "over", "subjects"]].astype(str)
    shown = shown.mask(pd.Series(shown.duplicated()), "", axis=0).join(table[["metric", "without", "with"]])
    shown["difference (95% interval)"] = with_interval(table)
    return [Exhibit(exhibit_name("added_value", task.name), "What each modality adds", caption, table, shown=shown)]
