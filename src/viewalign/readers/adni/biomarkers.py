"""The baseline MRI, PET and CSF features. Each comes from one table, since versions and assays must not be pooled."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError, listing
from viewalign.readers.adni import CSF_TABLES, FREESURFER_TABLES
from viewalign.readers.adni.download import BASELINE, SCREENING, Download, Visits

MERGED_VOLUMES = ("Ventricles", "Hippocampus", "WholeBrain", "Entorhinal", "Fusiform", "MidTemp")
FREESURFER_ICV = "ST10CV"


@dataclass(frozen=True)
class Biomarker:
    """One modality's baseline values, and who lost theirs to each rule."""

    source: str  # the name of the table's file
    features: pd.DataFrame  # by RID
    dropped: dict[str, set[str]] = field(default_factory=dict)  # a rule: who had a baseline row until it was applied


def _taken(
    visits: Visits, values: pd.DataFrame, rules: dict[str, pd.Series], order: tuple[str, ...] = BASELINE + SCREENING
) -> Biomarker:
    """Each subject's first row of `values` by `order`, among those that pass `rules`: masks of the rows to keep."""
    kept = visits.first_visits(values, order)
    dropped = {}
    for rule, mask in rules.items():
        before = set(kept.index)
        values = values[mask.loc[values.index]]
        kept = visits.first_visits(values, order)
        dropped[rule] = before - set(kept.index)
    return Biomarker(visits.table.source.table.name, kept, dropped)


def mri(download: Download, version: str | None) -> Biomarker:
    """FreeSurfer's regional measures, with the volumes divided by the intracranial volume.

    `version` names the FreeSurfer table. None takes the only one there is, or else ADNIMERGE's six volumes.
    """
    present = [name for name in FREESURFER_TABLES if download.files(name)]
    if version is None and len(present) > 1:
        raise InputError(
            f"{download.folder} has the FreeSurfer tables {listing(present)}. Choose one with --freesurfer."
        )
    if visits := download.read(version or next(iter(present), FREESURFER_TABLES[0])):
        # Subcortical and cortical volumes, surface areas, and the average and SD of thickness.
        names = [
            name
            for name in visits.table.cells
            if re.fullmatch(r"ST\d+(SV|CV|SA|TA|TS)", name) and name != FREESURFER_ICV
        ]
        values = visits.numbers(names)
        icv = visits.numbers([FREESURFER_ICV])[FREESURFER_ICV]
        volumes = [name for name in names if name.endswith("V")]
        quality = visits.text("OVERALLQC").str.lower()
        # Of a scan that was processed twice, a pass is preferred, and then the later run.
        run = pd.to_datetime(visits.text("RUNDATE"), format="ISO8601", errors="coerce")
        preference = pd.DataFrame({"passed": quality == "pass", "run": run, "row": values.index}, values.index)
        values = values.loc[preference.sort_values(list(preference), ascending=False).index]
        rules = {"failed FreeSurfer's quality control": quality != "fail"}
    elif version:
        raise InputError(f"{download.folder} has no {version} table, so no MRI.")
    elif visits := download.read("ADNIMERGE"):
        volumes = list(MERGED_VOLUMES)
        icv = visits.numbers(["ICV"]).ICV
        values = visits.numbers(volumes)
        rules = {}
    else:
        raise InputError(f"{download.folder} has no UCSFFSX or ADNIMERGE table, so no MRI.")
    values = values.mask(values < 0)
    values[volumes] = values[volumes].div(icv.where(icv > 0, 1), axis=0)
    return _taken(visits, values, rules | {"no intracranial volume": icv > 0}, SCREENING + BASELINE)


def pet(download: Download) -> Biomarker | None:
    """FDG uptake from UC Berkeley's table, or else ADNIMERGE's one FDG value; None if there is neither table."""
    if visits := download.read("UCBERKELEYFDG[A-Z0-9]*"):
        region = (visits.text("ROINAME") + "_" + visits.text("ROILAT")).str.strip("_")
        means = visits.numbers(["MEAN"]).MEAN
        scans = means.groupby([visits.rid, visits.visit, visits.text("EXAMDATE"), region]).mean().unstack()
        if "MetaROI" in scans:
            ratio = scans.MetaROI / scans.get("Top50PonsVermis", np.nan)
            scans = ratio.replace(np.inf, np.nan).to_frame("MetaROI_SUVR")
        rows = pd.MultiIndex.from_arrays([visits.rid, visits.visit, visits.text("EXAMDATE")])
        return _taken(visits, scans.reindex(rows).set_axis(means.index), {})
    visits = download.read("ADNIMERGE")
    return _taken(visits, visits.number("FDG").to_frame("FDG"), {}) if visits else None


def csf(download: Download, assay: str | None) -> Biomarker | None:
    """ABETA, TAU and PTAU; None if the folder has neither a CSF table nor ADNIMERGE.

    `assay` is a key of `CSF_TABLES`. None takes the first whose table is there, or else ADNIMERGE.
    Values stay text, so that assay limits such as >1700 reach the study, which counts them.
    """
    chosen = assay or next((name for name, table in CSF_TABLES.items() if download.files(table)), None)
    visits = download.read(CSF_TABLES[chosen] if chosen else "ADNIMERGE")
    if not visits:
        if assay:
            raise InputError(f"{download.folder} has no {CSF_TABLES[assay]} table.")
        return None
    columns = {"ABETA": ("ABETA42", "ABETA"), "TAU": ("TAU",), "PTAU": ("PTAU",)}
    values = pd.DataFrame({name: visits.text(*options) for name, options in columns.items()}).replace("", np.nan)
    # A value beyond the assay's range may be left empty, with its limit in the comment.
    for name, options in columns.items():
        limit = visits.text("COMMENT").str.extract(
            rf"(?i)(?<![a-z-])(?:{'|'.join(options)})\s*([<>]\s*\d+(?:\.\d+)?)", expand=False
        )
        values[name] = values[name].astype(object).fillna(limit)
    rules = {}
    if chosen == "alzbio3":
        rules["no median over batches"] = visits.text(visits.table.column("BATCH")).str.upper() == "MEDIAN"
    return _taken(visits, values, rules)
