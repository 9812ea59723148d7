"""The formats of the statistics packages. What a package counts as missing stays missing."""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError
from viewalign.core.limits import MOST_CELLS, check_cells, check_unpacked
from viewalign.readers.formats.sheet import Row, Sheet, cell_text, filled_rows, reading_as
from viewalign.readers.formats.text import CHUNK, UNPACKERS

# How R's compressed files begin. It does not go by their suffix.
R_COMPRESSION = {b"\x1f\x8b": ".gz", b"BZ": ".bz2", b"\xfd7": ".xz"}


def _by_readstat(function: str, kind: str, path: Path) -> Iterator[Sheet]:
    import pyreadstat

    read = partial(getattr(pyreadstat, function), str(path))
    with reading_as(path, kind):
        about = read(metadataonly=True)[1]
        check_cells(path, (about.number_rows or 0) * about.number_columns)
        # Some formats do not say how many rows they have.
        frame, about = read(row_limit=0 if about.number_rows else MOST_CELLS // about.number_columns + 1)
    check_cells(path, frame.size)
    # As a double, Stata's 3.1 would be 3.0999999046325684.
    frame = frame.astype(
        {name: np.float32 for name, kind in about.readstat_variable_types.items() if kind == "float"}, errors="ignore"
    )
    labels = {
        column: {cell_text(code): str(label) for code, label in by_code.items()}
        for column, by_code in about.variable_value_labels.items()
    }
    yield Sheet("", partial(_frame_rows, frame), value_labels=labels)


spss = partial(_by_readstat, "read_sav", "an SPSS file")
spss_portable = partial(_by_readstat, "read_por", "an SPSS portable file")
sas = partial(_by_readstat, "read_sas7bdat", "a SAS data set")
sas_transport = partial(_by_readstat, "read_xport", "a SAS transport file")
stata = partial(_by_readstat, "read_dta", "a Stata file")


def r_frames(path: Path) -> Iterator[Sheet]:
    """Each data frame in the file. A factor gives its labels, and row names become a first column with no name."""
    import rdata

    # It warns of every class that it has no Python type for, such as a tibble's own.
    with reading_as(path, "an R file"), warnings.catch_warnings(action="ignore"):
        _check_unpacked_size(path)
        found = {"": rdata.read_rds(path)} if path.suffix.lower() == ".rds" else rdata.read_rda(path)
    frames = {name: each for name, each in found.items() if isinstance(each, pd.DataFrame)}
    if not frames:
        raise InputError(f"{path}: it holds no data frame.")
    for name, frame in frames.items():
        check_cells(path, frame.size)
        is_numbered = pd.api.types.is_integer_dtype(frame.index)
        yield Sheet(name, partial(_frame_rows, frame if is_numbered else frame.reset_index(names="")))


def _check_unpacked_size(path: Path) -> None:
    with path.open("rb") as file:
        compression = R_COMPRESSION.get(file.read(2))
    with UNPACKERS[compression](path) if compression else path.open("rb") as file:
        while file.read(CHUNK):
            check_unpacked(path, file.tell())


def _frame_rows(frame: pd.DataFrame) -> Iterator[Row]:
    columns = (map(cell_text, values.array) for _, values in frame.items())
    return filled_rows(enumerate(chain([list(map(str, frame.columns))], zip(*columns, strict=True))))
