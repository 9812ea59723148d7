"""Where `viewalign predict` may write."""

import re
from collections.abc import Iterable
from pathlib import Path

from viewalign.core.errors import InputError

# How the output of every release begins, for each kind of outcome.
OWN_HEADER = re.compile(
    rb'subject_id\t(score\t(probability\tclass|low\thigh)|score(\trisk_[^\t]+)+|class(\t"?p_[^\t]+)+)\tmodalities\t'
)
LONGEST_HEADER = 10_000


def check_output(out: Path, inputs: Iterable[Path], force: bool) -> None:
    """Refuse to replace one of the `inputs`; and, unless `force`, any file but an earlier output or an empty one."""
    if not out.exists():
        return
    if any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"--out {out} would overwrite an input.")
    if not out.is_file():
        raise InputError(f"--out {out} is not an ordinary file.")
    with out.open("rb") as file:
        start = file.read(LONGEST_HEADER)
    if start and not OWN_HEADER.match(start) and not force:
        raise InputError(
            f"--out {out} exists, and is not an earlier output of predict. Choose another name, or add --force to "
            "overwrite it."
        )
