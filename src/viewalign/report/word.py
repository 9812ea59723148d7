"""The report's text and tables as a Word document, to copy into a manuscript."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import docx
import numpy as np
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Mm, Pt

from viewalign.core.files import replacing
from viewalign.core.text import printable
from viewalign.report.exhibit import Exhibit, Section

A4, MARGIN = (Mm(210), Mm(297)), Mm(17)
CELL_STYLE = "Table Text"
CHARACTER, CELL_MARGINS = Mm(1.9), Mm(5)  # about, in that style


def write_word(title: str, sections: Sequence[Section], labels: Mapping[str, str], path: Path) -> None:
    """A figure is there as its legend, with the name of its files. `labels` has each exhibit's number, by name."""
    document = docx.Document()
    properties, page = document.core_properties, document.sections[0]
    properties.title, properties.author, properties.comments = title, "", ""
    (page.page_width, page.page_height), page.left_margin, page.right_margin = A4, MARGIN, MARGIN
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Arial", Pt(10)
    document.styles.add_style(CELL_STYLE, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["No Spacing"]
    document.styles[CELL_STYLE].font.name, document.styles[CELL_STYLE].font.size = "Arial", Pt(8)
    document.add_heading(title, 0)
    for section in sections:
        _add_section(document, section, labels, 1)
    with replacing(path) as scratch:
        document.save(str(scratch))


def _add_section(document: Document, section: Section, labels: Mapping[str, str], level: int) -> None:
    document.add_heading(printable(section.title), level)
    for text in section.paragraphs:
        document.add_paragraph(printable(text))
    for text in section.points:
        document.add_paragraph(printable(text), "List Bullet")
    for exhibit in section.exhibits:
        legend = document.add_paragraph()
        legend.paragraph_format.space_before, legend.paragraph_format.keep_with_next = Pt(12), not exhibit.draw
        legend.add_run(printable(f"{labels[exhibit.name]}{exhibit.title}. ")).bold = True
        legend.add_run(printable(exhibit.caption + (f" [{exhibit.name}.pdf or .svg]" if exhibit.draw else "")))
        if not exhibit.draw:
            _add_table(document, exhibit)
    for part in section.parts:
        _add_section(document, part, labels, level + 1)


def _add_table(document: Document, exhibit: Exhibit) -> None:
    cells = exhibit.cells
    widths = _column_widths(cells)
    cell_style = document.styles[CELL_STYLE].style_id
    table = document.add_table(len(cells), len(widths), "Table Grid")
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeated on each page; it has no setter
    for number, (row, texts) in enumerate(zip(table.rows, cells, strict=True)):
        for position, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.width, paragraph = widths[position], cell.paragraphs[0]
            paragraph._p.style = cell_style  # the public setter searches every style, for each cell
            paragraph.add_run(printable(text)).bold = number == 0
            if position >= exhibit.text_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT


def _column_widths(cells: Sequence[Sequence[str]]) -> list[int]:
    """Each column has room for its longest word. The rest of the page goes to those whose cells would wrap."""
    columns = list(zip(*cells, strict=True))
    least = np.array([max(map(len, [*" ".join(column).split(), ""])) for column in columns]) * CHARACTER + CELL_MARGINS
    wanted = np.maximum(
        [max(map(len, column[1:] or column)) * CHARACTER + CELL_MARGINS for column in columns] - least, 1
    )
    room = A4[0] - 2 * MARGIN
    widths = least + wanted * np.clip((room - least.sum()) / wanted.sum(), 0, 1)
    return (widths * room / widths.sum()).astype(int).tolist()
