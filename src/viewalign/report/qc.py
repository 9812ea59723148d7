"""The page of image checks. It shows single subjects, so unlike the report it is not for sharing."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from viewalign.core.files import write_text
from viewalign.imaging.record import ScanRecord
from viewalign.report.html import render
from viewalign.report.wording import as_cells


def write_qc_page(
    table: pd.DataFrame, records: Mapping[str, Mapping[str, ScanRecord]], simulated: bool, path: Path
) -> None:
    """Write the `table` of `check_table`, with the picture in each scan's record, as a page at `path`."""
    scans = [(row, records[row["modality"]].get(row["subject_id"], ScanRecord())) for row in table.to_dict("records")]
    counts = as_cells(pd.crosstab(table.modality, table.status, dropna=False).reset_index())
    write_text(render("qc.html", scans=scans, counts=counts, simulated=simulated), path)
