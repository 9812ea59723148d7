"""Who each row of a cohort is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.notes import Note
from viewalign.evaluation.identical import identical_rows, linked
from viewalign.readers.person_columns import person_columns
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import ModalityTable

BIDS_SESSION = re.compile(r"^(sub-[^_]+)_ses-.+$")


@dataclass(frozen=True)
class People:
    """Each array has one entry for every row of the subjects table.

    Attributes
    ----------
    who : a name that one person's rows share.
    stated : whether the config says so, as opposed to its being worked out.
    column : the name of the subjects table's column that it comes from, if there is one.
    notes : for the user.
    """

    who: pd.Series
    stated: bool
    column: str | None
    notes: list[Note]

    def of(self, subjects: np.ndarray) -> np.ndarray:
        """Who these rows are."""
        return self.who[subjects].to_numpy(str)


def find_people(subjects: Subjects, tables: Mapping[str, ModalityTable]) -> People:
    """By `subjects.person`; or else by any column that plainly names the person, and by identical rows."""
    table, ids, named = subjects.table, pd.Series(subjects.ids, subjects.ids), subjects.source.person
    if named:
        if table.is_id(named):
            return People(ids, True, None, [])
        return People(_first_ids(ids, [table.categories(named).to_numpy(str)]), True, table.column(named), [])

    own = person_columns(table)
    signs = {f"the column {name!r}": table.categories(name).to_numpy(str) for name in own}
    for modality, each in tables.items():
        for name, values in each.people.items():
            signs.setdefault(f"the column {name!r} of {modality}", values.reindex(ids, fill_value="").to_numpy(str))
    signs["their IDs"] = ids.str.replace(BIDS_SESSION, r"\1", regex=True).to_numpy(str)
    if tables:
        cohort = Cohort(subjects.ids).with_features({name: each.features for name, each in tables.items()})
        signs["identical values"] = identical_rows(cohort.modalities).astype(str)

    who, notes = ids, []
    used: list[np.ndarray] = []
    for source, names in signs.items():
        joined = _first_ids(ids, [*used, names])
        if joined.nunique() < who.nunique():
            text = (
                f"By {source}, the {len(ids)} rows are of {joined.nunique()} people. Each person's rows stay together "
                "in every split, and counts are of people. To say who is who yourself, set `subjects.person`."
            )
            notes.append(Note(text, ids[joined != who].tolist()))
            who, used = joined, [*used, names]
    return People(who, False, own[0] if own else None, notes)


def _first_ids(ids: pd.Series, signs: list[np.ndarray]) -> pd.Series:
    """For each row, the first ID among those that any of the `signs` links it to. A blank links nobody."""
    sets = [rows for names in signs for name, rows in pd.Series(names).groupby(names).indices.items() if name]
    return ids.groupby(linked(sets, len(ids))).transform("first")
