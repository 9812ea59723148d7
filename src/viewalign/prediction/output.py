"""Where `viewalign predict` may write."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from viewalign.core.errors import InputError

# How each of its tables begins, in every release and for each kind of outcome.
OWN_HEADERS = {
    "--out": re.compile(
        rb'subject_id\t(score\t(probability\tclass|low\thigh)|score(\trisk_[^\t]+)+|class(\t"?p_[^\t]+)+)\tmodalities\t'
    ),
    "--contributions": re.compile(rb"subject_id\tmodality\tfeature\tvalue\tcontribution\n"),
}
LONGEST_HEADER = 10_000


def check_outputs(outputs: Mapping[str, Path | None], inputs: Sequence[Path], force: bool) -> None:
    """Refuse to replace one of the `inputs`; and, unless `force`, any file but an earlier output or an empty one.

    `outputs` are by the option that names them.
    """
    wanted = {option: path for option, path in outputs.items() if path}
    if len({path.resolve() for path in wanted.values()}) < len(wanted):
        raise InputError(f"{' and '.join(wanted)} name the same file.")
    for option, path in wanted.items():
        _check_output(option, path, inputs, force)


def _check_output(option: str, out: Path, inputs: Iterable[Path], force: bool) -> None:
    if not out.exists():
        return
    if any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{option} {out} would overwrite an input.")
    if not out.is_file():
        raise InputError(f"{option} {out} is not an ordinary file.")
    with out.open("rb") as file:
        start = file.read(LONGEST_HEADER)
    if start and not OWN_HEADERS[option].match(start) and not force:
        raise InputError(
            f"{option} {out} exists, and is not an earlier output of predict. Choose another name, or add --force to "
            "overwrite it."
        )
