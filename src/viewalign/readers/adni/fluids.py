"""CSF and plasma. Values stay text, so that assay limits such as >1700 reach the study, which counts them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError
from viewalign.readers.adni.biomarkers import Biomarker, by_date, by_visit, widest
from viewalign.readers.adni.download import MISSING, Download, Visits

CSF_COLUMNS = {"ABETA": ("ABETA42", "ABETA"), "TAU": ("TAU",), "PTAU": ("PTAU",), "ABETA40": ("ABETA40",)}
FIRST_ELECSYS_BATCH = 9
# Each platform is a modality of its own: its table and its columns.
PLASMA = {
    "plasma": (
        "UPENN_PLASMA_FUJIREBIO_QUANTERIX",
        ("pT217_F", "AB42_F", "AB40_F", "AB42_AB40_F", "pT217_AB42_F", "NfL_Q", "GFAP_Q"),
    ),
    "plasma_C2N": ("C2N_PRECIVITYAD2_PLASMA", ("pT217_C2N", "npT217_C2N", "pT217_npT217_C2N", "AB42_AB40_C2N")),
}


def csf(download: Download, assay: str | None, subjects: pd.DataFrame) -> Biomarker | None:
    """By one `assay`. None takes the one that most of the `subjects` had, or else ADNIMERGE's values."""
    options = [
        replace(found, source=f"{found.source} ({name})") for name, found in _assays(download) if assay in (None, name)
    ]
    if assay and not options:
        raise InputError(f"{download.folder} has no UPENNBIOMK table of the assay {assay}.")
    merged = None if options else download.read("ADNIMERGE")
    return by_visit(merged, _csf_values(merged), {}) if merged else widest(options, subjects)


def plasma(download: Download, subjects: pd.DataFrame) -> dict[str, Biomarker]:
    """For each platform whose table is there."""
    found = {}
    for name, (table, columns) in PLASMA.items():
        if visits := download.read(table, (*MISSING, "-5")):
            values = pd.DataFrame({column: visits.text(column) for column in columns}).replace("", np.nan)
            found[name] = by_date(visits, values, {}, subjects)
    return found


def _assays(download: Download) -> Iterator[tuple[str, Biomarker]]:
    if visits := download.read("UPENNBIOMK_MASTER"):
        is_median = visits.text(visits.table.column("BATCH")).str.upper() == "MEDIAN"
        yield "alzbio3", by_visit(visits, _csf_values(visits), {"no median over batches": is_median})
    if visits := download.read("UPENNBIOMK_ROCHE_ELECSYS"):
        yield "elecsys", by_visit(visits, _csf_values(visits), {})
    if visits := download.read("UPENNBIOMK_MASTER_FINAL"):
        batch, values = visits.text(visits.table.column("BATCH")).str.upper(), _csf_values(visits)
        is_elecsys = batch.str.extract(r"(\d+)$", expand=False).astype(float) >= FIRST_ELECSYS_BATCH
        medians_first = (batch != "MEDIAN")[~is_elecsys].sort_values(kind="stable").index
        yield "alzbio3", by_visit(visits, values.loc[medians_first], {})
        yield "elecsys", by_visit(visits, values[is_elecsys], {})


def _csf_values(visits: Visits) -> pd.DataFrame:
    values = pd.DataFrame({name: visits.text(*options) for name, options in CSF_COLUMNS.items()}).replace("", np.nan)
    # A value beyond the assay's range may be left empty, with its limit in the comment.
    for name, options in CSF_COLUMNS.items():
        limit = visits.text("COMMENT").str.extract(
            rf"(?i)(?<![a-z-])(?:{'|'.join(options)})\s*([<>]\s*\d+(?:\.\d+)?)", expand=False
        )
        values[name] = values[name].astype(object).fillna(limit)
    return values
