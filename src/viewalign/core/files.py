"""Reading and writing files: whole ones only, under safe names, with users' text kept as text."""

import csv
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError, changed_meanwhile
from viewalign.core.progress import progress

LEDGER = ".written"
# A spreadsheet runs a cell that starts with =, +, - or @, unless it is a signed number.
FORMULA = re.compile(r"(?![+-][\d.]+$)[=+\-@]")


def as_path(text: str) -> Path:
    """What a pickled path is rebuilt with: the class itself moved in Python 3.13."""
    return Path(text)


def file_name(name: str) -> str:
    """`name` as one path component that a shell, Slurm and Snakemake all take literally.

    An unsafe character, or a leading dot or hyphen, becomes ~ and two hex digits for each of its bytes.
    """
    return re.sub(r"[^\w.-]|^[.-]", lambda match: "".join(f"~{byte:02X}" for byte in match[0].encode()), name)


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A scratch path that becomes `path` on success, so that a killed job leaves no half-written file."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def rewriting(folder: Path) -> Iterator[None]:
    """Clears the files that the last such block wrote in `folder`, and none that the user keeps there."""
    folder.mkdir(parents=True, exist_ok=True)
    ledger = folder / LEDGER
    earlier = ledger.read_text(encoding="utf-8").splitlines() if ledger.exists() else []
    for path in folder.iterdir():
        if path.name in earlier:
            path.unlink()
    others = set(folder.iterdir())
    try:
        yield
    finally:
        write_text("\n".join(sorted(path.name for path in set(folder.iterdir()) - others)), ledger)


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's contents."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def require_unchanged(contents: Iterable[tuple[Path, str]]) -> None:
    """Refuse any file that no longer has the digest beside it. For after reading them, and before storing results."""
    for path, expected in contents:
        if not path.is_file() or file_digest(path) != expected:
            raise changed_meanwhile(path)


@contextmanager
def reading_text(path: Path, encoding: str) -> Iterator[None]:
    """Makes an InputError of a failure to read the file, or to decode it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    except (UnicodeError, LookupError):
        raise InputError(
            f"{path}: not {encoding.upper()} text. Save it as UTF-8 ('CSV UTF-8' in a spreadsheet), or give a table's "
            "`encoding:`, such as cp1252 or utf-16."
        ) from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The file's text, without a byte order mark."""
    with reading_text(path, encoding):
        return path.read_text(encoding).removeprefix("\ufeff")


def write_text(text: str, path: str | Path) -> None:
    """Write UTF-8 text. The file appears whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_arrays(path: str | Path, **arrays: Any) -> None:
    """Write a compressed npz file, whole or not at all. Arrays of Python objects are refused."""
    # NumPy 1.26, which SAMSEG needs, has no `allow_pickle` here.
    if any(np.asarray(array).dtype.hasobject for array in arrays.values()):
        raise ValueError(f"{path}: an array of Python objects would have to be pickled.")
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def write_tsv(frame: pd.DataFrame, path: str | Path, separator: str = "\t") -> None:
    """Write a table without its index, and with NA for what is missing.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    texts = frame.select_dtypes(exclude=["number", "bool"]).columns
    guarded = frame.assign(**{column: frame[column].map(_guard) for column in texts}).rename(columns=_guard)
    with replacing(path) as scratch:
        guarded.to_csv(scratch, sep=separator, index=False, na_rep="NA", lineterminator="\n")


def write_numbers(header: Sequence[str], ids: Sequence[str], values: np.ndarray, path: str | Path) -> None:
    """As `write_tsv`, for a table of `values` with one of the `ids` before each row. pandas is slow with a wide one."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(map(_guard, header))
        for name, row in zip(ids, progress(values, "rows"), strict=True):
            writer.writerow([_guard(name), *np.where(np.isnan(row), "NA", row.astype(object))])


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """The text that `write_tsv` was given."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell
