"""The formats of tables. Each is an entry in FORMATS, and gives its sheets' cells as text."""

from collections.abc import Callable, Iterator
from pathlib import Path

from viewalign.core.errors import InputError
from viewalign.readers.formats.packages import r_frames, sas, sas_transport, spss, spss_portable, stata
from viewalign.readers.formats.sheet import Sheet
from viewalign.readers.formats.text import splittings
from viewalign.readers.formats.workbooks import xls_sheets, xlsx_sheets

# By suffix. Any other file is text, which may be compressed.
FORMATS: dict[str, Callable[[Path], Iterator[Sheet]]] = {
    ".xlsx": xlsx_sheets,
    ".xlsm": xlsx_sheets,
    ".xls": xls_sheets,
    ".sav": spss,
    ".zsav": spss,
    ".por": spss_portable,
    ".sas7bdat": sas,
    ".xpt": sas_transport,
    ".dta": stata,
    ".rds": r_frames,
    ".rda": r_frames,
    ".rdata": r_frames,
}
NOT_READ = (".ods", ".xlsb", ".numbers", ".parquet", ".feather", ".mat", ".pkl")


def sheets_of(path: Path, encoding: str = "utf-8") -> list[Sheet]:
    """A workbook's sheets, or a text file as each possible delimiter would split it. `encoding` is a text file's."""
    suffix = path.suffix.lower()
    if suffix in NOT_READ:
        raise InputError(f"{path}: tables are not read from {suffix} files. Save it as CSV or xlsx.")
    if not path.exists():
        raise InputError(f"{path}: No such file or directory.")
    return list(FORMATS[suffix](path) if suffix in FORMATS else splittings(path, encoding))
