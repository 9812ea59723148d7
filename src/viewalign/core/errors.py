"""The error that users can act on, and the pieces its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in the user's config or data. Its message is shown as it is, with no traceback."""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Puts the place, such as a file and key, before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first `most` items, quoted, and how many more there are."""
    texts = [repr(str(item)) for item in items]
    shown = ", ".join(texts[:most])
    if len(texts) > most:
        return f"{shown} and {len(texts) - most} more"
    return shown


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    spelling_of = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), spelling_of, n=1)
    if nearest:
        return f"Did you mean {spelling_of[nearest[0]]!r}?"
    return f"Choose from {listing(spelling_of.values(), most=25)}."


def changed_meanwhile(what: object) -> InputError:
    """The error for an input that is no longer as the run found it. Its results would pass for those of the old one."""
    return InputError(f"{what} has changed since this run began. Run the study again.")
