"""The config of a study that is made of ADNI's tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from viewalign.readers.adni.mri import STRENGTH
from viewalign.readers.adni.tasks import FOLLOW_UP, adni_tasks

FEWEST_AT_A_STRENGTH = 20  # subjects, to harmonise it; and controls, to do so on them alone
CSF_RATIOS = (("TAU", "ABETA"), ("PTAU", "ABETA"), ("ABETA", "ABETA40"))


def file_of(table: str) -> str:
    """The name of the file that this `table` is written to."""
    return f"{table.lower()}.csv"


def adni_config(tables: Mapping[str, pd.DataFrame], account: list[str]) -> dict[str, Any]:
    """For the subjects' and the modalities' `tables`. What the user should know of it is appended to `account`."""
    subjects = tables["subjects"]
    known = subjects.columns[subjects.notna().any()]
    absent = [name for name in subjects.columns.difference(known) if name not in ("PTID", "scanner", *FOLLOW_UP)]
    if absent:
        account.append(f"Not found: {', '.join(absent)}. Add PTDEMOG, APOERES and MMSE to the folder.")
    modalities: dict[str, dict[str, Any]] = {
        name: {"table": file_of(name), "exclude": ["participant_id"]} for name in tables if name != "subjects"
    }
    if ratios := [list(pair) for pair in CSF_RATIOS if set(pair) <= set(tables.get("CSF", ()))]:
        modalities["CSF"]["ratios"] = ratios
    if "amyloid" in modalities:
        modalities["amyloid"]["not_missing"] = [-1, -4, -7, -8, -9, 88, 99]
    tasks, left_out = adni_tasks(subjects)
    account += left_out
    config = {
        "subjects": {"table": file_of("subjects"), "categorical": ["site"]}
        | ({"site": "site"} if "site" in known else {}),
        "modalities": modalities,
        "tasks": tasks,
        "covariates": [column for column in ("age", "sex", "education", "APOE4") if column in known],
        "subgroups": [column for column in ("sex", "phase") if subjects[column].nunique() > 1],
    }
    if subjects[STRENGTH].nunique() == 1:
        return config
    counts = ", ".join(f"{count} at {strength}" for strength, count in subjects[STRENGTH].value_counts().items())
    account.append(f"The scans are {counts}, so the config harmonises the field strengths.")
    keep = [column for column in ("age", "sex") if column in known]
    config["harmonize"] = {"site": STRENGTH} | ({"keep": keep} if keep else {})
    # The phases enrolled different shares of patients, which must not be taken for the scanners' effect.
    if (subjects.label == "NC").groupby(subjects[STRENGTH]).sum().min() >= FEWEST_AT_A_STRENGTH:
        config["adjust_on"] = ["NC"]
    return config
