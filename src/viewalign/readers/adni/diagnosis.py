"""Each subject's phase of enrolment, baseline diagnosis, and course."""

import numpy as np
import pandas as pd

from viewalign.readers.adni.download import BASELINE, SCREENING, Visits
from viewalign.readers.table import value_key

WORDS = {"cn": "NC", "nl": "NC", "smc": "NC", "mci": "MCI", "emci": "MCI", "lmci": "MCI", "ad": "AD", "dementia": "AD"}
CODES = {"1": "NC", "2": "MCI", "3": "AD"}
# DXCHANGE codes a move from one diagnosis to another. These are the diagnoses that the moves end in.
CHANGE_CODES = {"1": "NC", "7": "NC", "9": "NC", "2": "MCI", "4": "MCI", "8": "MCI", "3": "AD", "5": "AD", "6": "AD"}
DAYS_PER_MONTH = 30.44
NO_DIAGNOSIS = ("", "10", "team_nodx")  # the last two are of the phase TEAM
# The RID with which each phase ends.
LAST_RIDS = {"ADNI1": 1999, "ADNIGO": 2999, "ADNI2": 5999, "ADNI3": 9999, "ADNI4": 11999, "TEAM": np.inf}


def diagnoses(visits: Visits, window: int) -> pd.DataFrame:
    """By RID: `phase`; `label`, which is NC, AD, pMCI, sMCI, MCI (neither of those) or NaN; `_conversion`; `_dates`.

    `visits` is the DXSUM or ADNIMERGE table. A subject with MCI at baseline is pMCI if diagnosed with AD within
    `window` months, and sMCI if followed for at least that long with MCI at every visit.
    """
    current = _decoded(visits, ("DX", "DIAGNOSIS", "DXCURREN"), WORDS | CODES)
    current = current.fillna(_decoded(visits, ("DXCHANGE",), WORDS | CHANGE_CODES))
    at_entry = _decoded(visits, ("DX_bl", "DX.bl"), WORDS).fillna(current)
    everyone = visits.rid.unique()
    baseline = visits.first_visits(at_entry.to_frame("label")).label.reindex(everyone)

    course = pd.DataFrame({"rid": visits.rid, "month": _months(visits), "label": current})
    course = course[current.notna() & ~visits.visit.isin(SCREENING)]
    ad_in_window = course.label.eq("AD") & course.month.between(0, window, inclusive="right")
    converted = ad_in_window.groupby(course.rid).any()
    always_mci = course.label.eq("MCI").groupby(course.rid).all()
    stable = always_mci & (course.groupby("rid").month.max() >= window)
    kind = np.select(
        [converted.reindex(everyone, fill_value=False), stable.reindex(everyone, fill_value=False)],
        ["pMCI", "sMCI"],
        "MCI",
    )

    enrolled = visits.text("ORIGPROT").replace("", np.nan).groupby(visits.rid).first()
    phases = visits.text("PHASE", "Phase", "COLPROT").replace("", np.nan).to_frame("phase")
    at_first_visit = visits.first_visits(phases, SCREENING + BASELINE).phase
    numbers = pd.to_numeric(pd.Series(everyone, everyone), errors="coerce")
    by_number = pd.cut(numbers, [0, *LAST_RIDS.values()], labels=list(LAST_RIDS)).astype(object)
    phase = enrolled.reindex(everyone).astype(object).fillna(at_first_visit).fillna(by_number)
    found = pd.DataFrame({"phase": phase.str.upper(), "label": baseline.mask(baseline == "MCI", kind)})
    found = found.join(_conversion(course[course.rid.map(baseline) == "MCI"]))
    return found.join(_dates(visits, current.notna() & (current != visits.rid.map(baseline))))


def enrolled_rids(registry: Visits) -> set[str]:
    """Those whose baseline visit took place. ADNI1 says so in RGCONDCT, and the later phases in VISTYPE."""
    kind = registry.text("VISTYPE").map(value_key)
    # "Not done" is 3 in some phases, and 4 in others, where 3 is a telephone follow-up and so no baseline either.
    took_place = registry.text("RGCONDCT").map(value_key).isin(["1", "yes"]) | ~kind.isin(["", "3", "4", "not done"])
    return set(registry.rid[took_place & registry.visit.isin(BASELINE)])


def _dates(visits: Visits, differs: pd.Series) -> pd.DataFrame:
    """By RID: the date of the `baseline`, and of the first later visit whose diagnosis `differs`, when it `changed`."""
    dates = visits.dates("EXAMDATE")
    baseline = visits.first_visits(dates.to_frame("baseline")).baseline
    later = dates.where(differs & (dates > baseline.reindex(visits.rid).to_numpy()))
    return pd.DataFrame({"baseline": baseline, "changed": later.groupby(visits.rid).min()})


def _conversion(course: pd.DataFrame) -> pd.DataFrame:
    """By RID: whether they `converted` to AD; and the `months` until the first visit with it, or else the last visit.

    Anyone with no diagnosis after baseline has no row.
    """
    later = course[course.month > 0]
    last = later.groupby("rid").month.max()
    first_with_ad = later[later.label == "AD"].groupby("rid").month.min().reindex(last.index)
    converted = first_with_ad.notna().map({True: "yes", False: "no"})
    return pd.DataFrame({"months": first_with_ad.fillna(last).round(1), "converted": converted})


def _decoded(visits: Visits, columns: tuple[str, ...], labels: dict[str, str]) -> pd.Series:
    # R gives a change in words, such as "Conversion: MCI to Dementia".
    text = visits.text(*columns).map(value_key).str.replace(r"^\w+: (.* to )?", "", regex=True)
    unknown = text.index[~text.isin([*labels, *NO_DIAGNOSIS])]
    if len(unknown):
        row = unknown[0]
        raise visits.table.error(f"{text[row]!r} is not one of ADNI's diagnoses.", row)
    return text.map(labels).astype(object)


def _months(visits: Visits) -> pd.Series:
    """The month that the visit's code names, so that a late month-24 visit still counts; else by its date."""
    nominal = visits.visit.str.extract(r"^m(\d+)$", expand=False).astype(float).mask(visits.visit.isin(BASELINE), 0)
    dates = visits.dates("EXAMDATE")
    start = dates.where(visits.visit.isin(BASELINE)).groupby(visits.rid).transform("min")
    return nominal.fillna((dates - start).dt.days / DAYS_PER_MONTH)
