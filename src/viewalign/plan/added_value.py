"""Which refits show what each modality adds, and whom they are compared on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from viewalign.config.schema import Config
from viewalign.core.cohort import Cohort
from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.folds import Split
from viewalign.core.target import Target
from viewalign.evaluation.contrasts import COVARIATES, Contrast
from viewalign.plan.cohort import CohortPlan
from viewalign.plan.confounders import task_cohort
from viewalign.plan.protocol import Protocol
from viewalign.plan.tasks import TaskPlan
from viewalign.readers.columns import column_features, other_columns

MOST_REPEATS = 3  # further ones hardly narrow the corrected interval


@dataclass(frozen=True)
class RefitPlan:
    """One task's `contrasts`, and the `splits` of each repeat that they are judged in. The rest is as in `RefitJob`."""

    splits: dict[int, Split]
    cohort: Cohort
    target: Target
    contrasts: list[Contrast]


def plan_refits(
    task: TaskPlan, columns: Sequence[str], config: Config, cohort: CohortPlan, protocol: Protocol
) -> RefitPlan | None:
    """For a `task` whose covariates are these `columns`. It is None if nothing can be compared."""
    subjects, sample = cohort.subjects, task.sample
    if config.harmonize:  # a site that is harmonised away is nothing to build on
        columns = other_columns(subjects, columns, [config.harmonize.site])
    # What the baseline is given cannot also be taken out of it.
    adjusters = {role: features for role, features in cohort.adjusters.items() if role != "confounders"}
    if confounders := other_columns(subjects, config.regress_out, columns):
        adjusters["confounders"] = column_features(subjects, confounders)
    members = task_cohort(sample.subjects, config, replace(cohort, adjusters=adjusters), protocol)
    if columns:
        members = members.with_features({COVARIATES: column_features(subjects, columns)})
    has, contrasts = members.has | sample.has, []
    for added, base in _comparisons(list(members.modalities), list(sample.has), config.baseline):
        over = [part for each in base for part in (columns if each == COVARIATES else [each])]
        for judged, is_complete in _judged(added, base, has, bool(config.baseline)):
            people = sample.people[judged]
            if sample.target.rows(judged).scarcest(people)[0] >= FEWEST_SHOWN:
                labels = ", ".join(added), ", ".join(over), len(set(people)), is_complete
                contrasts.append(Contrast(added, base, judged, labels))
    target = sample.target if adjusters else replace(sample.target, reference=None)
    return RefitPlan(dict(list(task.splits.items())[:MOST_REPEATS]), members, target, contrasts) if contrasts else None


def _judged(
    added: Sequence[str], base: Sequence[str], has: Mapping[str, np.ndarray], needs_whole_base: bool
) -> list[tuple[np.ndarray, bool]]:
    """Those who have every input; and, if they are more, those who have some on each side.

    Only the first show what a marker adds to the others. For the rest, it partly stands in for what they lack.
    """
    complete = np.all([has[each] for each in (*added, *base)], axis=0)
    has_base = (np.all if needs_whole_base else np.any)([has[each] for each in base], axis=0)
    wider = has_base & np.any([has[each] for each in added], axis=0)
    return [(complete, True)] if np.array_equal(wider, complete) else [(complete, True), (wider, False)]


def _comparisons(
    covariates: list[str], modalities: list[str], baseline: Sequence[str]
) -> list[tuple[list[str], list[str]]]:
    """What is added, and to what: each modality to the `baseline`, or else to all the rest; and then all together."""
    base = covariates + [name for name in modalities if name in baseline]
    new = [name for name in modalities if name not in baseline]
    pairs = [([name], base if baseline else base + [other for other in new if other != name]) for name in new]
    if len(new) > 1:
        pairs.append((new, base))
    return [(added, given) for added, given in pairs if given]
