"""A made-up ADNI download in today's layout: every table, every phase, and each of their oddities."""

from collections import defaultdict

import numpy as np
import pandas as pd

FIRST_RIDS = {"ADNI1": 1, "ADNIGO": 2001, "ADNI2": 4001, "ADNI3": 6001, "ADNI4": 10001}
SCREENING = {"ADNI1": "sc", "ADNIGO": "sc", "ADNI2": "v01", "ADNI3": "sc", "ADNI4": "4_sc"}
BASELINE = {"ADNI1": "bl", "ADNIGO": "bl", "ADNI2": "v03", "ADNI3": "bl", "ADNI4": "4_bl"}
COURSES = [(1, 1, 1, 1), (3, 3, 3, 3), (2, 2, 3, 3), (2, 2, 2, 2)]  # at 0, 12, 24 and 36 months
REGIONS = {"ST29SV": 3500, "ST88SV": 3600, "ST53SV": 4800, "ST24TA": 3.3, "ST83TA": 3.4, "ST56TA": 2.6, "ST56CV": 2e4}
START = pd.Timestamp("2015-01-01")


def day(number):
    return f"{START + pd.Timedelta(days=number):%Y-%m-%d}"


def ordinary_rows(each=48):
    """By table, a list of rows. A subject's number within their phase decides their course."""
    rng, tables = np.random.default_rng(0), defaultdict(list)
    for phase, first in FIRST_RIDS.items():
        for number in range(each):
            _add_subject(tables, phase, first + number, COURSES[number % 4], rng)
    return tables


def _add_subject(tables, phase, rid, course, rng):
    who = {"PHASE": phase, "RID": rid, "PTID": f"{rng.choice([11, 12, 27]):03d}_S_{rid:04d}"}
    severity, is_early = (course[0] + course[-1]) / 2 - 2 + rng.normal(0, 0.6), phase == "ADNI1"
    screened = who | {"VISCODE": SCREENING[phase], "VISCODE2": "sc", "EXAMDATE": day(-20)}
    at_baseline = who | {"VISCODE": BASELINE[phase], "VISCODE2": "bl", "EXAMDATE": day(0)}

    def level(usual, slope):
        return round(usual * np.exp(slope * severity + rng.normal(0, 0.1)), 4)

    def add(table, base, **values):
        tables[table].append(base | values)

    add("DXSUM", screened, DIAGNOSIS=course[0])
    add("DXSUM", at_baseline, DIAGNOSIS=course[0])
    for year, code in enumerate(course[1:], 1):
        add("DXSUM", who, VISCODE=f"y{year}", VISCODE2=f"m{12 * year}", EXAMDATE=day(365 * year), DIAGNOSIS=code)
    add("REGISTRY", at_baseline, RGCONDCT=1 if is_early else "", VISTYPE="" if is_early else 1)
    born = f"{rng.integers(1, 13):02d}/{rng.integers(1930, 1955)}"
    add("PTDEMOG", screened, PTGENDER=rng.integers(1, 3), PTEDUCAT=rng.integers(8, 21), PTDOB=born)
    add("APOERES", who, GENOTYPE=rng.choice(["3/3", "3/4", "4/4"]))
    add("MMSE", screened, MMSCORE=rng.integers(20, 31))
    regions = {name: level(usual * (1 if is_early else 1.15), -0.1) for name, usual in REGIONS.items()}
    scan = screened | regions | {"ST10CV": level(1.5e6, 0), "RUNDATE": "2024-01-01"}
    add("UCSFFSX7", scan, FIELD_STRENGTH="1.5T" if is_early else "3T", OVERALLQC=rng.choice(["Pass", ""]))
    if older := {"ADNI1": "UCSFFSX", "ADNIGO": "UCSFFSX51", "ADNI2": "UCSFFSX51", "ADNI3": "UCSFFSX6"}.get(phase):
        add(older, scan, OVERALLQC="Pass")
    if rid % 3 and phase != "ADNI4":
        fluid = {"TAU": level(250, 0.3), "PTAU": level(24, 0.3)}
        elecsys = fluid | {"ABETA42": level(900, -0.4), "ABETA40": level(17000, 0), "BATCH": "UPENNBIOMK9"}
        add("UPENNBIOMK_ROCHE_ELECSYS", at_baseline, **elecsys)
        add("UPENNBIOMK_MASTER_FINAL", at_baseline, **elecsys)
        if is_early:
            alzbio3 = {"TAU": level(90, 0.3), "PTAU": level(30, 0.3)}
            add("UPENNBIOMK_MASTER", at_baseline, **alzbio3, ABETA=level(170, -0.2), BATCH="MEDIAN")
            add("UPENNBIOMK_MASTER_FINAL", at_baseline, **alzbio3, ABETA42=level(170, -0.2), BATCH="UPENNBIOMK")
        for region, mean in (("MetaROI", level(1.2, -0.1)), ("Top50PonsVermis", 1)):
            add("UCBERKELEYFDG_8mm", at_baseline, ROINAME=region, MEAN=mean)
    scanned = who | {"VISCODE": "", "SCANDATE": day(30 if phase in ("ADNI3", "ADNI4") else 2000), "qc_flag": 2}
    centiloids = round(30 + 35 * severity + rng.normal(0, 15))
    add("UCBERKELEY_AMY_6MM", scanned, TRACER=rng.choice(["FBP", "FBB"]), CENTILOIDS=centiloids, SUMMARY_SUVR=1.1)
    uptake = {"META_TEMPORAL_SUVR": level(1.3, 0.15), "CTX_ENTORHINAL_SUVR": level(1.2, 0.2)}
    add("UCBERKELEY_TAU_6MM", scanned, TRACER="FTP" if rid % 5 else "MK6240", INFERIORCEREBELLUM_SUVR=1, **uptake)
    drawn = who | {"VISCODE": "", "EXAMDATE": scanned["SCANDATE"]}
    add(
        "UPENN_PLASMA_FUJIREBIO_QUANTERIX", drawn, pT217_F=level(0.2, 0.6), NfL_Q=level(20, 0.2), GFAP_Q=level(150, 0.2)
    )
    if rid % 2:
        add("C2N_PRECIVITYAD2_PLASMA", drawn, pT217_C2N=level(2, 0.6), AB42_AB40_C2N=level(0.09, -0.05), APS2_C2N=50)


def add_oddities(tables):
    def rows(table, rid):
        return [row for row in tables[table] if row["RID"] == rid]

    def change(table, rid, **values):
        for row in rows(table, rid):
            row |= values

    def copy(table, rid, **values):
        tables[table].insert(0, rows(table, rid)[0] | values)

    copy("DXSUM", 1, RID=12001, PHASE="TEAM", DIAGNOSIS=10)
    tables["RMT_PTDEMOG"], tables["RMT_APOERES"] = [{"RID": 1, "PTEDUCAT": 0}], [{"RID": 1, "GENOTYPE": "2/2"}]
    change("REGISTRY", 2, RGCONDCT=0)
    change("REGISTRY", 6002, VISTYPE=4)
    tables["REGISTRY"].remove(rows("REGISTRY", 10002)[0])
    for table in ("DXSUM", "UCSFFSX7", "REGISTRY"):
        change(table, 10003, VISCODE2="")
    change("DXSUM", 6004, PHASE="")
    change("UCSFFSX7", 3, OVERALLQC="Fail")
    change("UCSFFSX7", 4, OVERALLQC="Hippocampus Only")
    change("UCSFFSX7", 5, OVERALLQC="Partial", TEMPQC="Fail", FRONTQC="Pass")
    change("UCSFFSX7", 6, OVERALLQC="Partial")
    change("UCSFFSX7", 7, OVERALLQC="Pass", HIPPOQC="Fail")
    copy("UCSFFSX7", 8, FIELD_STRENGTH="3T", OVERALLQC="Pass", RUNDATE="2025-01-01", ST24TA=9)
    change("UCSFFSX7", 9, FIELD_STRENGTH="3T")
    change("UCBERKELEY_AMY_6MM", 6005, CENTILOIDS=-1, qc_flag=-1)
    change("UCBERKELEY_AMY_6MM", 6006, qc_flag=0)
    change("UCBERKELEY_AMY_6MM", 6007, qc_flag=-2)
    copy("UCBERKELEY_AMY_6MM", 6008, SCANDATE=day(170), CENTILOIDS=200)
    copy("DXSUM", 6011, VISCODE="uns1", VISCODE2="uns1", EXAMDATE=day(20), DIAGNOSIS=3)
    change("UPENN_PLASMA_FUJIREBIO_QUANTERIX", 6009, NfL_Q=-4, GFAP_Q=-5)


def write_download(folder, tables=None):
    if tables is None:
        add_oddities(tables := ordinary_rows())
    folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        pd.DataFrame(rows).to_csv(folder / f"{name}_26Oct2026.csv", index=False)
    return folder
