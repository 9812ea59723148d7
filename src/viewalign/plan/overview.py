"""The plan in counts, as `viewalign check` prints it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from viewalign.core.target import Numeric, Target, TimeToEvent
from viewalign.plan.study import Plan


def modality_counts(plan: Plan) -> pd.DataFrame:
    """Each modality's numbers of subjects and features."""
    cohort = plan.cohort
    rows = [(name, cohort.people.who[has].nunique(), cohort.widths[name]) for name, has in cohort.has.items()]
    return pd.DataFrame(rows, columns=["modality", "subjects", "features"])


def describe(plan: Plan) -> str:
    """The text of `viewalign check`."""
    subjects = plan.cohort.subjects
    people = plan.cohort.people.who.nunique()
    rows = f", in {len(subjects.ids)} rows" if people < len(subjects.ids) else ""
    labels = pd.Series(subjects.labels, subjects.ids, name="label").replace("", "(unknown)")
    parts = [
        f"{people} {'simulated subjects' if subjects.simulated else 'subjects'}{rows}",
    ]
    if any(subjects.labels):
        parts.append(_text(plan.cohort.people.who.groupby(labels).nunique().reset_index(name="subjects")))
    parts.append(_text(modality_counts(plan)))
    for name, task in plan.tasks.items():
        sample = task.sample
        left_out = "".join(f"; {count} left out ({reason})" for reason, count in sample.left_out.items())
        parts.append(f"Task {name}: {_counts(sample.target, sample.people, sample.class_names)}{left_out}")
        tables = sample.pattern_counts(sample.patterns), sample.view_counts()
        parts += [_text(table.rename(columns=sample.class_names)) for table in tables]
    if plan.external:
        parts += [
            f"External cohort, {job.task}: {_counts(job.target, job.people, plan.tasks[job.task].sample.class_names)}"
            for job in plan.external.validations
        ]
    parts.append(f"Methods: {', '.join(name for name, method in plan.methods.items() if method.tasks)}")
    return "\n\n".join(parts + [f"Note: {note}" for note in plan.notes])


def _counts(target: Target, people: np.ndarray, names: Mapping[str, str]) -> str:
    counts = ", ".join(f"{count} {names[name]}" for name, count in target.counts(people).items())
    if isinstance(target, Numeric):
        return f"{len(set(people))} subjects, with values from {target.values.min():g} to {target.values.max():g}"
    if isinstance(target, TimeToEvent):
        horizons = ", ".join(f"{horizon:g}" for horizon in target.horizons)
        return f"{counts}; followed for up to {target.values.max():g}; risks by {horizons}"
    return counts


def _text(table: pd.DataFrame) -> str:
    return "\n".join(f"  {line}" for line in table.to_string(index=False).splitlines())
