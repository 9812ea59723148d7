"""Age, sex, education, APOE4, MMSE and site: from ADNIMERGE, or else from the separate tables."""

import numpy as np
import pandas as pd

from viewalign.readers.adni.download import Download, Visits
from viewalign.readers.table import value_key

SEXES = {"1": "male", "2": "female", "male": "male", "female": "female"}
COLUMNS = ["PTID", "age", "sex", "education", "APOE4", "MMSE", "site"]
DAYS_PER_YEAR = 365.25


def demographics(download: Download, main: Visits) -> pd.DataFrame:
    """`COLUMNS` by RID, each value from the first table that has it. `main` is the table of diagnoses."""
    ptid = _by_subject(main, main.text("PTID").replace("", np.nan).to_frame("PTID")).PTID.astype(object)
    parts = [pd.DataFrame({"PTID": ptid, "site": ptid.str.extract(r"^(\d+)_S_", expand=False)})]
    if merged := download.read("ADNIMERGE"):
        fixed = {
            "age": merged.number("AGE"),
            "APOE4": merged.number("APOE4"),
            "site": merged.text("SITE").replace("", np.nan),
        }
        parts += [
            _by_subject(merged, pd.DataFrame(fixed | _schooling_and_sex(merged))),
            merged.first_visits(merged.number("MMSE").to_frame("MMSE")),
        ]
    if people := download.read("PTDEMOG"):
        found = _by_subject(people, pd.DataFrame(_schooling_and_sex(people) | {"born": _birth(people)}))
        dates = main.dates("EXAMDATE")
        seen = main.first_visits((dates.dt.year + dates.dt.day_of_year / DAYS_PER_YEAR).to_frame("year")).year
        parts.append(found.assign(age=(seen - found.born).round(1)))
    if genes := download.read("APOERES"):
        genotype = genes.text("GENOTYPE")  # such as 3/4; other tables have a column for each allele
        alleles = genotype.mask(genotype == "", genes.text("APGEN1") + "/" + genes.text("APGEN2"))
        copies_of_e4 = alleles.str.count("4").where(alleles.str.fullmatch(r"\d/\d"))
        parts.append(_by_subject(genes, copies_of_e4.to_frame("APOE4")))
    if scores := download.read("MMSE"):
        parts.append(scores.first_visits(scores.number("MMSCORE").to_frame("MMSE")))
    return pd.concat(parts).groupby(level=0).first().reindex(columns=COLUMNS)


def _by_subject(visits: Visits, values: pd.DataFrame) -> pd.DataFrame:
    return values.groupby(visits.rid).first()


def _schooling_and_sex(visits: Visits) -> dict[str, pd.Series]:
    return {"sex": visits.text("PTGENDER").map(value_key).map(SEXES), "education": visits.number("PTEDUCAT")}


def _birth(people: Visits) -> pd.Series:
    """In years: the middle of the month of birth, or of the year if the month is not given."""
    year = people.text("PTDOBYY", "PTDOB").str.extract(r"(\d{4})", expand=False).astype(float)
    month = people.number("PTDOBMM").fillna(
        people.text("PTDOB").str.extract(r"^(\d\d?)/\d{4}$", expand=False).astype(float)
    )
    return year + (month.fillna(6.5) - 0.5) / 12
