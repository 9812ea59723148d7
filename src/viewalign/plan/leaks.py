"""Inputs that are the outcome under another name."""

import pandas as pd

from viewalign.core.errors import InputError
from viewalign.core.notes import Note
from viewalign.core.target import Target
from viewalign.evaluation.sample import Sample
from viewalign.evaluation.telltales import agreement, separating_columns
from viewalign.readers.cells import name_key
from viewalign.readers.columns import read_column
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import MOST_LEVELS_OF_A_CODE, ModalityTable

NEARLY = 0.9  # balanced accuracy


def check_codes(table: ModalityTable, task: str, sample: Sample) -> list[Note]:
    """Refuse a column of few levels that nearly gives the outcome. If `columns` names it, there is a note instead."""
    named, notes = {name_key(column) for column in table.source.columns or ()}, []
    for column, levels in table.codes.reindex(sample.subjects).items():
        share = agreement(levels, sample.target)
        place = f"{table.source.table}, column {column!r}"
        if share >= NEARLY and levels.groupby(sample.target.strata).nunique().max() == 1:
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
