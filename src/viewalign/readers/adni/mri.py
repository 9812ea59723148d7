"""FreeSurfer's regional measures at screening, without those that failed its quality control."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from viewalign.core.errors import InputError
from viewalign.readers.adni import FREESURFER_TABLES
from viewalign.readers.adni.biomarkers import Biomarker, by_visit, widest
from viewalign.readers.adni.download import BASELINE, SCREENING, Download, Visits

MERGED_VOLUMES = ("Ventricles", "Hippocampus", "WholeBrain", "Entorhinal", "Fusiform", "MidTemp")
ICV, STRENGTH = "ST10CV", "field_strength"
MEASURE = re.compile(r"ST(\d+)(SV|CV|SA|TA|TS)")  # subcortical and cortical volume, area, and thickness with its SD
# For each regional flag, the numbers of the regions on the left. Those on the right are 59 higher.
LEFT_REGIONS = {
    "TEMPQC": (13, 24, 26, 32, 40, 44, 58, 60, 62),
    "FRONTQC": (14, 15, 25, 36, 39, 43, 45, 46, 47, 51, 54, 55, 56),
    "PARQC": (31, 34, 43, 49, 50, 52, 57, 59),
    "OCCQC": (23, 35, 38, 48),
    "BGQC": (11, 16, 42, 53, 61),
    "CWMQC": (20,),
    "VENTQC": (21, 30, 37),
    "HIPPOQC": (29,),
}
REGIONS = {flag: (*left, *(number + 59 for number in left)) for flag, left in LEFT_REGIONS.items()}
REGIONS |= {"INSULAQC": (129, 130), "LHIPQC": (29,), "RHIPQC": (88,)}
FIRST_TOTAL = 147  # from here on, a number is a sum over many regions
QUALITIES = ("pass", "partial", "", "hippocampus only")  # the best first; a blank one is unchecked


def mri(download: Download, version: str | None, subjects: pd.DataFrame) -> Biomarker:
    """The measures, with volumes over the intracranial volume; and last, each scan's STRENGTH.

    `version` names the FreeSurfer table. None takes the one that has the most `subjects`, or else ADNIMERGE.
    """
    tables = [download.read(name) for name in ([version] if version else reversed(FREESURFER_TABLES))]
    found = widest((_freesurfer(visits, subjects) for visits in tables if visits), subjects)
    if found:
        return found
    merged = None if version else download.read("ADNIMERGE")
    if not merged:
        raise InputError(f"{download.folder} has no {version or 'UCSFFSX or ADNIMERGE'} table, so no MRI.")
    icv, values = merged.numbers(["ICV"]).ICV, merged.numbers(MERGED_VOLUMES)
    values = values.mask(values < 0).div(icv.where(icv > 0, 1), axis=0)
    values = _with_strength(values, _strengths(merged).fillna(_usual_strengths(merged, subjects)))
    return by_visit(merged, values, {"no intracranial volume": icv > 0}, SCREENING + BASELINE)


def _freesurfer(visits: Visits, subjects: pd.DataFrame) -> Biomarker:
    names = [name for name in visits.table.cells if MEASURE.fullmatch(name) and name != ICV]
    values, icv = visits.numbers(names), visits.numbers([ICV])[ICV]
    volumes = [name for name in names if name.endswith("V")]
    values = values.mask(values < 0)
    values[volumes] = values[volumes].div(icv.where(icv > 0, 1), axis=0)
    quality, usual = visits.text("OVERALLQC").str.lower(), _usual_strengths(visits, subjects)
    failed = _failed_regions(visits, names, quality)
    strength = _strengths(visits).fillna(usual)

    # Of a scan that was processed twice, the better and then the later run is taken.
    preference = {
        "quality": -quality.map({name: rank for rank, name in enumerate(QUALITIES)}).fillna(len(QUALITIES)),
        "run": visits.dates("RUNDATE"),
        "row": values.index,
    }
    order = pd.DataFrame(preference, values.index).sort_values(list(preference), ascending=False).index
    values = _with_strength(values.mask(failed), strength).assign(row=values.index.where(values.notna().any(axis=1)))
    rules = {
        "failed FreeSurfer's quality control": quality.isin(QUALITIES) & values[names].notna().any(axis=1),
        "no intracranial volume": icv > 0,
    }
    # Whoever has a sound scan at their phase's own field strength keeps it, even from the second of the two visits.
    first_choice = by_visit(visits, values[strength == usual], rules, SCREENING + BASELINE).features.index
    is_wanted = (strength == usual) | ~visits.rid.isin(first_choice)
    found = by_visit(visits, values.loc[order[is_wanted[order]]], rules, SCREENING + BASELINE)
    rows = found.features.row.astype(int)
    remarks = {
        "lack the regions that failed quality control": failed.any(axis=1),
        "have a scan whose quality is unchecked": quality == "",
    }
    return replace(
        found,
        features=found.features.drop(columns="row"),
        remarks={text: set(rows.index[mask[rows].to_numpy()]) for text, mask in remarks.items()},
    )


def _failed_regions(visits: Visits, names: list[str], quality: pd.Series) -> pd.DataFrame:
    """Rows x `names`. A partial pass that does not say what failed loses its whole cortex."""
    numbers = np.array([int(name[2:-2]) for name in names])
    failed = np.zeros((len(quality), len(names)), dtype=bool)
    for flag, regions in REGIONS.items():
        failed |= np.outer(
            visits.text(flag).str.lower() == "fail", np.isin(numbers, regions) | (numbers >= FIRST_TOTAL)
        )
    is_cortex = np.array([not name.endswith("SV") for name in names])
    failed |= np.outer((quality == "partial") & ~_any_flag_fails(visits), is_cortex | (numbers >= FIRST_TOTAL))
    hippocampus = np.isin(numbers, REGIONS["HIPPOQC"])
    failed |= np.outer(quality == "hippocampus only", ~hippocampus)
    return pd.DataFrame(failed, quality.index, names)


def _any_flag_fails(visits: Visits) -> pd.Series:
    return pd.concat([visits.text(flag).str.lower() == "fail" for flag in REGIONS], axis=1).any(axis=1)


def _strengths(visits: Visits) -> pd.Series:
    return visits.text("FIELD_STRENGTH", "FLDSTRENG").str.extract(r"^(1\.5|3)", expand=False).astype(object) + "T"


def _usual_strengths(visits: Visits, subjects: pd.DataFrame) -> pd.Series:
    return visits.rid.map(subjects.phase).eq("ADNI1").map({True: "1.5T", False: "3T"})


def _with_strength(values: pd.DataFrame, strength: pd.Series) -> pd.DataFrame:
    return values.copy().assign(**{STRENGTH: strength.where(values.notna().any(axis=1))})
