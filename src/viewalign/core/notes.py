"""What the user should know about their data, short of an error."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from viewalign.core.errors import listing


@dataclass(frozen=True)
class Note:
    """One remark, and the IDs of the subjects whom it concerns.

    The report shows `text` alone, since it may be shared; the terminal adds the subjects.
    """

    text: str
    subjects: Sequence[str] = ()

    def __str__(self) -> str:
        if len(self.subjects) == 0:
            return self.text
        return f"{self.text} IDs: {listing(self.subjects)}."


def strangers_note(modality: str, ids: Sequence[str]) -> list[Note]:
    """One note about the `ids` that a modality has and the subjects table lacks; no note if there are none."""
    if not ids:
        return []
    return [Note(f"{modality}: {len(ids)} IDs are not in the subjects table, and are left out.", ids)]


def announce(notes: Sequence[Note]) -> None:
    """Show the notes through the `viewalign` logger, which prints them unless it is set up otherwise."""
    for note in notes:
        logging.getLogger("viewalign").warning("Note: %s", note)
