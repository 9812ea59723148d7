"""Writing the study's tables and config."""

from pathlib import Path

import pandas as pd
import yaml

from viewalign.core.errors import InputError, listing
from viewalign.core.files import write_text, write_tsv
from viewalign.readers.adni.biomarkers import csf, mri, pet
from viewalign.readers.adni.demographics import demographics
from viewalign.readers.adni.diagnosis import diagnoses
from viewalign.readers.adni.download import Download
from viewalign.readers.adni.tasks import FOLLOW_UP, adni_tasks

FILES = {"subjects": "subjects.csv", "MRI": "mri.csv", "PET": "pet.csv", "CSF": "csf.csv", "config": "config.yaml"}
HEADING = """\
# Written by `viewalign adni`. ADNI's data may not be redistributed, and that includes the tables beside this file.
# MMSE helps to define AD, MCI and NC, so it is no covariate here. For tasks within MCI alone, it is a fair one.
"""


def write_adni_study(
    folder: Path, out: Path, phase: str, freesurfer: str | None, assay: str | None, window: int
) -> list[str]:
    """Turn the ADNI tables in `folder` into a study in `out`. Returns an account of what each rule dropped.

    Only subjects enrolled in `phase`, such as ADNI1, are kept. `freesurfer` and `assay` choose the MRI and CSF
    tables, and None takes what is there. `window` is the number of months within which pMCI converts.
    """
    for name in FILES.values():
        if (out / name).exists():
            raise InputError(f"{out / name} already exists, and was left as it is. Choose another folder.")
    download = Download(folder)
    main = download.read("DXSUM") or download.read("ADNIMERGE")
    if not main:
        raise InputError(f"{folder} has no DXSUM or ADNIMERGE table, so no diagnoses.")
    subjects = diagnoses(main, window)
    account = [f"{len(subjects)} subjects in {main.table.source.table.name}"]

    def keep(kept: pd.Series, rule: str) -> pd.DataFrame:
        if not kept.any():
            raise InputError("\n".join([*account, f"All the rest are dropped: {rule}."]))
        account.append(f"  {(~kept).sum()} dropped: {rule}")
        return subjects[kept]

    subjects = keep(
        subjects.phase.astype(str).str.upper() == phase,
        f"not enrolled in {phase} (found: {listing(sorted(subjects.phase.dropna().unique()))})",
    )
    subjects = keep(subjects.label.notna(), "no baseline diagnosis")
    found = {"MRI": mri(download, freesurfer), "PET": pet(download), "CSF": csf(download, assay)}
    assert found["MRI"]
    for rule, rids in found["MRI"].dropped.items():
        subjects = keep(~subjects.index.to_series().isin(rids), f"their MRI: {rule}")
    subjects = keep(subjects.index.to_series().isin(found["MRI"].features.index), "no baseline MRI")
    class_sizes = ", ".join(f"{count} {label}" for label, count in subjects.label.value_counts().items())
    account.append(f"{len(subjects)} kept: {class_sizes}")
    account.append(f"  MCI is neither pMCI nor sMCI: followed for under {window} months, converted later, or reverted")

    tables = {"subjects": subjects[["label"]].join(demographics(download, main)).join(subjects[list(FOLLOW_UP)])}
    for name, marker in found.items():
        table = pd.DataFrame()
        if marker:
            table = marker.features.reindex(subjects.index).dropna(how="all").dropna(how="all", axis=1)
        if not marker or table.empty:
            account.append(f"{name}: none found")
            continue
        tables[name] = table
        account.append(f"{name}: {len(table)} subjects and {table.shape[1]} features, from {marker.source}")
        for rule, rids in marker.dropped.items():
            count = subjects.index.isin(rids).sum()
            if count:
                account.append(f"  {count} lack it: {rule}")
    account.append(
        "ADNI's tables give 1 to 5 PET features, not the 90 regions of the VAHL paper, which need the images."
    )

    config = _config(tables, account)
    # The spelling that Clinica gives these subjects in BIDS folders.
    participant = "sub-ADNI" + tables["subjects"].PTID.astype("string").str.replace("_", "")
    for name, table in tables.items():
        table = table.assign(participant_id=participant)
        write_tsv(
            table.sort_index(key=lambda rids: rids.str.zfill(9)).reset_index(names="subject_id"),  # in numerical order
            out / FILES[name],
            separator=",",
        )
    write_text(HEADING + yaml.safe_dump(config, sort_keys=False, default_flow_style=None), out / FILES["config"])
    return account


def _config(tables: dict[str, pd.DataFrame], account: list[str]) -> dict:
    """The study's config. What it has to leave out is appended to `account`."""
    subjects = tables["subjects"]
    known = subjects.columns[subjects.notna().any()]
    absent = [column for column in subjects.columns.difference(known) if column not in ("PTID", *FOLLOW_UP)]
    if absent:
        account.append(f"Not found: {', '.join(absent)}. Add ADNIMERGE, or PTDEMOG, APOERES and MMSE, to the folder.")
    modalities: dict[str, dict] = {
        name: {"table": FILES[name], "exclude": ["participant_id"]} for name in tables if name != "subjects"
    }
    if "ABETA" in tables.get("CSF", ()):
        modalities["CSF"]["ratios"] = [[name, "ABETA"] for name in ("TAU", "PTAU") if name in tables["CSF"]]
    tasks, left_out = adni_tasks(subjects)
    account += left_out
    return {
        "subjects": {"table": FILES["subjects"], "categorical": ["site"]},
        "modalities": modalities,
        "tasks": tasks,
        "covariates": [column for column in ("age", "sex", "education", "APOE4") if column in known],
        "subgroups": ["sex"] if "sex" in known else [],
    }
