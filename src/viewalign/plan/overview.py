"""The plan in counts, as `viewalign check` prints it."""

import pandas as pd

from viewalign.core.target import Target
from viewalign.plan.study import Plan


def modality_counts(plan: Plan) -> pd.DataFrame:
    """Each modality's numbers of subjects and features."""
    rows = [(name, len(each.subjects), len(each.feature_names)) for name, each in plan.cohort.modalities.items()]
    return pd.DataFrame(rows, columns=["modality", "subjects", "features"])


def describe(plan: Plan) -> str:
    """The text of `viewalign check`."""
    subjects = plan.cohort.subjects
    labels = pd.Series(subjects.labels, name="label").replace("", "(unknown)")
    parts = [
        f"{len(subjects.ids)} {'simulated subjects' if subjects.simulated else 'subjects'}",
        _text(labels.value_counts().sort_index().reset_index(name="subjects")),
        _text(modality_counts(plan)),
    ]
    for name, task in plan.tasks.items():
        sample = task.sample
        left_out = "".join(f"; {count} left out ({reason})" for reason, count in sample.left_out.items())
        parts.append(f"Task {name}: {_counts(sample.target)}{left_out}")
        parts += [_text(sample.pattern_counts(sample.patterns)), _text(sample.view_counts())]
    if plan.external:
        parts += [f"External cohort, {job.task}: {_counts(job.target)}" for job in plan.external.validations]
    parts.append(f"Methods: {', '.join(name for name, method in plan.methods.items() if method.tasks)}")
    return "\n\n".join(parts + [f"Note: {note}" for note in plan.notes])


def _counts(target: Target) -> str:
    return ", ".join(f"{count} {name}" for name, count in target.counts.items())


def _text(table: pd.DataFrame) -> str:
    return "\n".join(f"  {line}" for line in table.to_string(index=False).splitlines())
