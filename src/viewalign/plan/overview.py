"""The plan in counts: what `viewalign check` prints and the report shows. It names no subject."""

import numpy as np
import pandas as pd

from viewalign.core.views import view_name
from viewalign.plan.study import Plan
from viewalign.plan.tasks import TaskPlan


def class_counts(task: TaskPlan, groups: dict[str, np.ndarray], heading: str) -> pd.DataFrame:
    rows = [(name, len(y := task.y[members]), y.sum(), len(y) - y.sum()) for name, members in groups.items()]
    return pd.DataFrame(rows, columns=[heading, "subjects", "positive", "negative"])


def pattern_counts(task: TaskPlan, patterns: np.ndarray) -> pd.DataFrame:
    return class_counts(task, {name: patterns == name for name in np.unique(patterns)}, "has exactly")


def view_counts(task: TaskPlan) -> pd.DataFrame:
    return class_counts(task, {view_name(view): members for view, members in task.views.items()}, "view")


def modality_counts(plan: Plan) -> pd.DataFrame:
    rows = [
        (name, len(modality.subjects), len(modality.feature_names)) for name, modality in plan.cohort.modalities.items()
    ]
    return pd.DataFrame(rows, columns=["modality", "subjects", "features"])


def label_counts(plan: Plan) -> pd.DataFrame:
    labels = pd.Series(plan.cohort.subjects.labels, name="label").replace("", "(unknown)")
    return labels.value_counts().sort_index().reset_index(name="subjects")


def describe(plan: Plan) -> str:
    """The text of `viewalign check`."""
    kind = "simulated subjects" if plan.cohort.subjects.simulated else "subjects"
    parts = [f"{len(plan.cohort.subjects.ids)} {kind}", _text(label_counts(plan)), _text(modality_counts(plan))]
    for name, task in plan.tasks.items():
        left_out = "".join(f"; {count} left out ({reason})" for reason, count in task.left_out.items())
        parts.append(f"Task {name}: {task.y.sum()} positive, {np.sum(task.y == 0)} negative{left_out}")
        parts += [_text(pattern_counts(task, task.patterns)), _text(view_counts(task))]
    for name, (_, y) in plan.external.tasks.items() if plan.external else ():
        parts.append(f"External cohort, {name}: {y.sum()} positive, {np.sum(y == 0)} negative")
    parts.append(f"Methods: {', '.join(name for name, method in plan.methods.items() if method.tasks)}")
    return "\n\n".join(parts + [f"Note: {note}" for note in plan.notes])


def _text(table: pd.DataFrame) -> str:
    return "\n".join(f"  {line}" for line in table.to_string(index=False).splitlines())
