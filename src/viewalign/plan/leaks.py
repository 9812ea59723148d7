"""Inputs that are the outcome under another name."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError, listing
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.core.target import Target, TimeToEvent
from viewalign.evaluation.sample import Sample
from viewalign.evaluation.telltales import agreement, rank_correlations, separating_columns
from viewalign.readers.cells import name_key
from viewalign.readers.columns import read_column
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import MOST_LEVELS_OF_A_CODE, ModalityTable

NEARLY = 0.9  # balanced accuracy
FEWEST_TO_CORRELATE = 10
SAME_THING = 0.999  # a rank correlation


def refuse_outcome_as_feature(
    columns: Sequence[str], subjects: np.ndarray, target: Target, inputs: Mapping[str, Features]
) -> None:
    """The outcome's `columns` are found by name, also within a ratio; and by their values under any other name."""
    values = [target.values, target.event] if isinstance(target, TimeToEvent) else [target.values]
    for column, own in zip(columns, values, strict=False):
        for modality, features in inputs.items():
            alike = rank_correlations(features.rows(subjects), own, FEWEST_TO_CORRELATE) > SAME_THING
            named = [name_key(column) in name_key(name).partition("=")[0].split("/") for name in features.names]
            same = features.names[alike | named]
            if len(same):
                raise InputError(
                    f"the target {column!r} is also an input, as {listing(same)} of {modality}, so it would predict "
                    "itself. Leave it out with `exclude:` or, if it is another measurement, rename it."
                )


def refuse_outcome_as_adjuster(columns: Sequence[str], subjects: Subjects, adjusters: Mapping[str, list[str]]) -> None:
    """None of the outcome's `columns` may be among those that features are adjusted for."""
    adjusting = {subjects.table.column(name) for names in adjusters.values() for name in names}
    for column in map(subjects.table.column, columns):
        if column in adjusting:
            raise InputError(f"the target {column!r} is also an input, under regress_out or harmonize.")


def refuse_label_as_column(names: Sequence[str], subjects: Subjects) -> None:
    """In a study that predicts the diagnosis, it may have no other use."""
    if name_key(subjects.label_column) in map(name_key, names):
        column = subjects.table.column(subjects.label_column)
        raise subjects.table.error("the diagnosis cannot also be a covariate, group or subgroup.", column=column)


def check_codes(table: ModalityTable, task: str, sample: Sample) -> list[Note]:
    """Refuse a column of few levels that nearly gives the outcome. If `columns` names it, there is a note instead."""
    named, notes = {name_key(column) for column in table.source.columns or ()}, []
    for column, levels in table.codes.reindex(sample.subjects).items():
        share = agreement(levels, sample.target)
        place = f"{table.source.table}, column {column!r}"
        if share >= NEARLY and levels.groupby(sample.target.class_numbers).nunique().max() == 1:
            raise InputError(
                f"{place}: one value for every case and another for every control, so this is the diagnosis in another "
                "form. Leave it out with `exclude:`."
            )
        if share >= NEARLY and name_key(column) not in named:
            raise InputError(
                f"{place}: its {levels.nunique()} values give the class of {share:.0%} of the subjects of {task!r}, so "
                "it is likely the diagnosis in another form. Leave it out with `exclude:`. If it is a marker that "
                "played no part in the diagnosis, name it in `columns:`."
            )
        if share >= NEARLY:
            notes.append(Note(f"{task}: the feature {column!r} alone gives the class of {share:.0%} of the subjects."))
    return notes


def check_kept_column(name: str, subjects: Subjects, sample: Sample) -> None:
    """Refuse a column of `harmonize.keep` that nearly gives the outcome, which ComBat would write into the features."""
    if _gives_the_outcome(read_column(subjects, name)[sample.subjects], sample.target):
        raise InputError(
            f"harmonize.keep: {name!r} nearly gives the diagnosis, which ComBat must not be told. To protect the "
            "disease's effect, use `adjust_on` with the controls' label."
        )


def _gives_the_outcome(values: pd.Series, target: Target) -> bool:
    if values.dtype == float and separating_columns(values.to_numpy()[:, None], target).any():
        return True
    return values.nunique() <= MOST_LEVELS_OF_A_CODE and agreement(values, target) >= NEARLY
