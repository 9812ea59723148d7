"""FDG, amyloid and tau PET, from UC Berkeley's tables."""

from dataclasses import replace

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError
from viewalign.readers.adni.biomarkers import Biomarker, by_date, by_visit, widest
from viewalign.readers.adni.download import Download, Visits
from viewalign.readers.table import value_key

# -1 is a true Centiloid value, and in `qc_flag` it is "not assessed".
MISSING = ("-4",)
FAILED = ("0", "-2", "fail", "cannot be processed")
TAU_REFERENCES = ("INFERIORCEREBELLUM_SUVR", "ERODED_SUBCORTICALWM_SUVR")


def fdg(download: Download) -> Biomarker | None:
    """FDG uptake from UC Berkeley's table, or else ADNIMERGE's one FDG value; None if there is neither table."""
    if visits := download.read("UCBERKELEYFDG_8mm") or download.read("UCBERKELEYFDG[A-Z0-9]*"):
        region = (visits.text("ROINAME") + "_" + visits.text("ROILAT")).str.strip("_")
        means = visits.numbers(["MEAN"]).MEAN
        scans = means.groupby([visits.rid, visits.visit, visits.text("EXAMDATE"), region]).mean().unstack()
        if "MetaROI" in scans:
            ratio = scans.MetaROI / scans.get("Top50PonsVermis", np.nan)
            scans = ratio.replace(np.inf, np.nan).to_frame("MetaROI_SUVR")
        rows = pd.MultiIndex.from_arrays([visits.rid, visits.visit, visits.text("EXAMDATE")])
        return by_visit(visits, scans.reindex(rows).set_axis(means.index), {})
    visits = download.read("ADNIMERGE")
    return by_visit(visits, visits.number("FDG").to_frame("FDG"), {}) if visits else None


def amyloid(download: Download, subjects: pd.DataFrame) -> Biomarker | None:
    """Centiloids alone, as the tracers' SUVRs are on different scales."""
    visits = download.read("UCBERKELEY_AMY_6MM", MISSING)
    return by_date(visits, visits.numbers(["CENTILOIDS"]), _passed(visits), subjects) if visits else None


def tau(download: Download, tracer: str | None, subjects: pd.DataFrame) -> Biomarker | None:
    """Every regional SUVR of one `tracer`. None takes the one that most of the `subjects` had."""
    visits = download.read("UCBERKELEY_TAU_6MM", MISSING)
    if not visits:
        if tracer:
            raise InputError(f"{download.folder} has no UCBERKELEY_TAU_6MM table.")
        return None
    values = visits.numbers(
        [name for name in visits.table.cells if name.endswith("_SUVR") and name not in TAU_REFERENCES]
    )
    tracers, options = visits.text(visits.table.column("TRACER")).str.upper(), []
    for name in [tracer] if tracer else sorted(set(tracers) - {""}):
        rules = _passed(visits) | {f"another tracer than {name}": tracers == name}
        found = by_date(visits, values.mask(values <= 0), rules, subjects)
        options.append(replace(found, source=f"{found.source} ({name})"))
    return widest(options, subjects)


def _passed(visits: Visits) -> dict[str, pd.Series]:
    return {"failed quality control": ~visits.text("qc_flag").map(value_key).isin(FAILED)}
