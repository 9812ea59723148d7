"""The size limits, and refusing a file that is too large before it is in memory, however small it is on disk."""

import zipfile
from pathlib import Path

from viewalign.core.errors import InputError

MOST_SUBJECTS = 150_000  # in a task
MOST_SUBJECTS_IN_PAIRS = 10_000  # for a method whose work grows faster than their number
MOST_VALUES = 30_000_000  # in a cohort's features
MOST_CELLS = 32_000_000  # in one table, which also has IDs and other columns
MOST_BYTES = 2_000_000_000
ALWAYS_UNPACKED, MOST_EXPANSION = 50_000_000, 200  # bytes; and beyond those, times the file's own size


def check_cells(source: object, count: int) -> None:
    """Refuse the table `source` if the `count` of its cells so far is too high."""
    if count > MOST_CELLS:
        raise InputError(
            f"{source}: over {MOST_CELLS:,} cells, which is the limit for a table. Save just the rows and columns that "
            "the study needs."
        )


def check_unpacked(path: Path, size: int) -> None:
    """Refuse a file that unpacks to this `size` in bytes or more, if no real table would."""
    if size > min(max(ALWAYS_UNPACKED, MOST_EXPANSION * path.stat().st_size), MOST_BYTES):
        raise InputError(f"{path}: holds over {size // 10**6:,} MB, which is too much for a file of its kind and size.")


def check_archive(path: Path) -> None:
    """`check_unpacked` for a zip file, as a workbook and an npz file are. No member is read beyond its stated size."""
    with zipfile.ZipFile(path) as archive:
        check_unpacked(path, sum(member.file_size for member in archive.infolist()))
