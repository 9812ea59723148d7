"""Users' text, made fit to show."""


def printable(text: str) -> str:
    """A terminal would obey any control characters, and XML has no way to hold them. Line breaks stay."""
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)
