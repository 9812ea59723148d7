"""Columns that plainly say who a row is."""

import re

from viewalign.readers.cells import name_key
from viewalign.readers.table import Table

WHO = "participant|subject|subj|sub|patient|pat|pt|person|individual"
PERSON = re.compile(
    rf"(src|research)?({WHO})(id|no|nr|num|number|code|key|name|label)?|id|rid|pid|eid|mrn|naccid|oasisid"
)
FEWEST_PEOPLE, MOST_ROWS_EACH = 6, 50  # fewer values are a kind of subject, as in `patient: yes`


def person_columns(table: Table) -> list[str]:
    """Those that are named as people are, and have enough values to be people. They need not repeat."""
    found = []
    for name in table.cells:
        if PERSON.fullmatch(re.sub(r"[\W_]", "", name_key(name))):
            values = table.categories(name)
            if values[values != ""].nunique() >= max(FEWEST_PEOPLE, len(values) / MOST_ROWS_EACH):
                found.append(name)
    return found
