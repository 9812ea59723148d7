"""The files that a path with {subject} stands for."""

import glob
import re
from collections.abc import Iterator, Sequence
from pathlib import Path


def by_pattern(pattern: Path, ids: Sequence[str]) -> Iterator[tuple[str, Path]]:
    """Each file, with its ID as the path spells it. A * is any other text, and `ids` are any that are known."""
    pieces = [piece.split("*") for piece in str(pattern).split("{subject}")]
    literals = [glob.escape(literal) for piece in pieces for literal in piece]
    wildcard = re.sub(r"\*+", "*", "*".join(literals))
    before_id, *after_ids = ("[^/]*?".join(map(re.escape, piece)) for piece in pieces)
    rest = "(?P=id)".join(after_ids)  # each later {subject} must repeat the first
    # Beside a *, it is unclear where an ID ends, so the cohort's own IDs are tried first, longest first.
    known = "|".join(map(re.escape, sorted(ids, key=len, reverse=True))) or "(?!)"  # (?!) matches nothing
    with_known_id = re.compile(rf"{before_id}(?P<id>(?<!\d)(?:{known})(?!\d)){rest}")
    with_any_id = re.compile(f"{before_id}(?P<id>[^/]+?){rest}")
    for path in glob.glob(wildcard):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        match = with_known_id.fullmatch(path) or with_any_id.fullmatch(path)
        if match:
            yield match["id"], Path(path)
