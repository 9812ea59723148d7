"""Whether a task can be learnt apart from its confounders and sites."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from viewalign.config.schema import Config
from viewalign.core.cohort import Cohort
from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.errors import InputError
from viewalign.core.folds import Split
from viewalign.core.notes import Note
from viewalign.core.target import CATEGORICAL, Target
from viewalign.plan.cohort import CohortPlan
from viewalign.plan.protocol import Protocol
from viewalign.preprocessing.combat import people_by_site
from viewalign.preprocessing.confounding import balanced_draws, can_be_told_apart, explained_share

FEWEST_REFERENCE_SUBJECTS = 10
LITTLE_OVERLAP, MUCH_EXPLAINED = 0.5, 0.5


def task_cohort(subjects: np.ndarray, config: Config, plan: CohortPlan, protocol: Protocol) -> Cohort:
    """A task's `subjects`, with all that preprocessing and the methods need of them but their features."""
    cohort = replace(plan.among(subjects), people=protocol.people(subjects), groups=protocol.groups(subjects))
    if not config.adjust_on:
        return cohort
    elsewhere = ~plan.people.who.isin(plan.people.of(subjects)).to_numpy()
    ids = plan.subjects.ids[plan.subjects.labelled(config.adjust_on) & plan.measured & elsewhere]
    if not len(ids):
        return cohort
    people = None if cohort.people is None else plan.people.of(ids)
    return replace(cohort, outsiders=replace(plan.among(ids), people=people, groups=protocol.groups(ids)))


def check_overlap(name: str, cohort: Cohort, target: Target, splits: Mapping[int, Split]) -> None:
    """Refuse a task in which some training set has nothing left to learn from, once it is adjusted."""
    unwanted = cohort.unwanted
    if unwanted is None:
        return
    for repeat, split in splits.items():
        for fold in split.numbers:
            training = split.folds != fold
            if not can_be_told_apart(unwanted[training], target.rows(training)):
                raise InputError(
                    f"task {name!r}: the columns of `regress_out` and `harmonize` give the outcome of nearly every "
                    f"training subject in repeat {repeat}, fold {fold}, so the disease cannot be told apart from them."
                )
            if target.reference is not None:
                count = len(cohort.rows(training).reference_subjects(target.reference[training]).subjects)
                if count < FEWEST_REFERENCE_SUBJECTS:
                    raise InputError(
                        f"task {name!r} has {count} subjects with a label of `adjust_on` to fit on in repeat {repeat}, "
                        f"fold {fold}, and {FEWEST_REFERENCE_SUBJECTS} are needed."
                    )


def adjustment_notes(name: str, cohort: Cohort, target: Target, splits: Mapping[int, Split]) -> list[Note]:
    """Who cannot be harmonised, and whether the confounders leave little to learn."""
    if cohort.unwanted is None:
        return []
    notes = []
    if cohort.sites is not None:
        unseen = np.zeros(len(target), dtype=bool)
        for split in splits.values():
            for fold in split.numbers:
                basis = cohort.rows(split.folds != fold)
                if target.reference is not None:
                    basis = basis.reference_subjects(target.reference[split.folds != fold])
                assert basis.sites is not None
                known = (
                    people_by_site(np.ones(len(basis.who), dtype=bool), basis.sites, basis.who)[:, 0] >= FEWEST_SHOWN
                )
                unseen |= (split.folds == fold) & ~(cohort.sites[:, known] == 1).any(axis=1)
        if unseen.any():
            text = (
                f"{name}: {unseen.sum()} subjects are not harmonised when they are held out, as their site is "
                f"unknown or has fewer than {FEWEST_SHOWN} people to fit on."
            )
            notes.append(Note(text, cohort.subjects[unseen].tolist()))
    if target.kind not in CATEGORICAL:
        share = explained_share(cohort.unwanted, target)
        if share > MUCH_EXPLAINED:
            text = (
                f"{name}: what is regressed out or harmonised explains {share:.0%} of the outcome. The methods learn "
                "only the rest, and are judged on the whole."
            )
            notes.append(Note(text))
    elif (overlap := balanced_draws(cohort.unwanted, target, 1)[0].mean()) < LITTLE_OVERLAP:
        notes.append(
            Note(
                f"{name}: the classes differ so much in what is regressed out or harmonised that they overlap in only "
                f"{overlap:.0%} of the subjects. The methods learn mostly from those."
            )
        )
    return notes
