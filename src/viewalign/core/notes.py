"""What the user should know about their data, short of an error."""

from collections.abc import Sequence
from dataclasses import dataclass

from viewalign.core.errors import listing


@dataclass(frozen=True)
class Note:
    """The report shows `text` alone, since it may be shared; the terminal adds the subjects."""

    text: str
    subjects: Sequence[str] = ()

    def __str__(self) -> str:
        return self.text + (f" IDs: {listing(self.subjects)}." if len(self.subjects) else "")


def strangers_note(modality: str, ids: Sequence[str]) -> list[Note]:
    return [Note(f"{modality}: {len(ids)} IDs are not in the subjects table, and are left out.", ids)] if ids else []
