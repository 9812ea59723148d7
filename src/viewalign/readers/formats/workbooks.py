"""Excel's formats. They are read row by row, since one stray cell can make a sheet of billions."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from viewalign.core.limits import check_archive, check_cells
from viewalign.readers.formats.sheet import Row, Sheet, cell_text, filled_rows, reading_as

KIND = "a workbook"


def xlsx_sheets(path: Path) -> Iterator[Sheet]:
    """A formula gives the value that was last saved."""
    with reading_as(path, KIND), closing(_xlsx(path)) as book:
        names = [sheet.title for sheet in book.worksheets]
    return (Sheet(name, partial(_xlsx_rows, path, name)) for name in names)


def xls_sheets(path: Path) -> Iterator[Sheet]:
    """The format of Excel 2003 and earlier."""
    import xlrd

    with reading_as(path, KIND):
        book = xlrd.open_workbook(str(path), ragged_rows=True, on_demand=True)
    return (Sheet(name, partial(_xls_rows, path, book, name)) for name in book.sheet_names())


def _xlsx(path: Path) -> Any:
    import openpyxl

    check_archive(path)
    return openpyxl.load_workbook(path, read_only=True, data_only=True, keep_links=False)


def _xlsx_rows(path: Path, name: str) -> Iterator[Row]:
    with reading_as(path, KIND), closing(_xlsx(path)) as book:
        sheet, count = book[name], 0
        sheet.reset_dimensions()  # or every row would be as long as the longest
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            count += max(len(values), 1)
            check_cells(path, count)
            if values:
                yield from filled_rows([(number, ["" if value is None else cell_text(value) for value in values])])


def _xls_rows(path: Path, book: Any, name: str) -> Iterator[Row]:
    import xlrd

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:  # its value is the error's number
            return xlrd.error_text_from_code[cell.value]
        return cell_text(cell.value)

    with reading_as(path, KIND):
        rows = enumerate(book.sheet_by_name(name).get_rows(), 1)
        yield from filled_rows((number, list(map(text, cells))) for number, cells in rows)
        book.unload_sheet(name)
