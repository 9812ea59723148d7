"""The names under which the report shows features and variables."""

from collections.abc import Iterable
from pathlib import Path

from viewalign.config.tables import TableSource
from viewalign.core.errors import InputError, listing
from viewalign.core.frames import GivenFrame
from viewalign.readers.cells import name_key
from viewalign.readers.reading import read_table


def read_display_names(given: Path | GivenFrame, known: Iterable[str]) -> dict[str, str]:
    """For those of the `known` names that the table has, however it spells them."""
    try:
        table = read_table(TableSource(table=given, id="feature"))
        shown = table.cells[table.column("name")]
    except InputError as error:  # the reader speaks of subjects
        raise InputError(f"give each feature one row, with the columns `feature` and `name`. {error}") from None
    exact = {feature: name for feature, name in zip(table.ids, shown, strict=True) if name}
    loose = {name_key(feature): name for feature, name in exact.items()}
    known = list(known)
    # A row that is exactly one feature's is no respelling of another's.
    taken = {name_key(feature) for feature in known if feature in exact}
    found = {feature: loose[key] for feature in known if (key := name_key(feature)) in loose and key not in taken}
    found |= {feature: exact[feature] for feature in known if feature in exact}
    if not found:
        raise table.error(f"it names no feature. It has {listing(table.ids, 3)}; the study has {listing(known, 3)}.")
    return found
