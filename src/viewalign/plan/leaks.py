"""Features that are the outcome under another name."""

import pandas as pd

from viewalign.core.errors import InputError
from viewalign.evaluation.sample import Sample
from viewalign.readers.tabular import ModalityTable

FEWEST_TO_SUSPECT_A_COPY = 20


def refuse_copies_of_the_outcome(table: ModalityTable, sample: Sample) -> None:
    """Refuse a column of the `table` that has one value for each class of the `sample`."""
    values = pd.DataFrame(table.features.rows(sample.subjects), columns=table.features.names)
    by_class = values.groupby(sample.target.strata)
    low, high, count = by_class.min(), by_class.max(), by_class.count()
    enough = (count.sum() >= FEWEST_TO_SUSPECT_A_COPY) & (count.min() >= FEWEST_TO_SUSPECT_A_COPY / 4)
    copies = values.columns[enough & (low == high).all() & (low.nunique() > 1)]
    if len(copies):
        raise InputError(
            f"{table.source.table}, column {copies[0]!r}: one value for every case and another for every control, so "
            "this is the diagnosis in another form. Leave it out with `exclude:`."
        )
