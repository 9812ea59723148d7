"""Writing the study's tables and config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml

from viewalign.core.errors import InputError, listing
from viewalign.core.files import write_text, write_tsv
from viewalign.readers.adni.biomarkers import Biomarker
from viewalign.readers.adni.config import FEWEST_AT_A_STRENGTH, adni_config, file_of
from viewalign.readers.adni.demographics import demographics
from viewalign.readers.adni.diagnosis import diagnoses, enrolled_rids
from viewalign.readers.adni.download import Download
from viewalign.readers.adni.fluids import PLASMA, csf, plasma
from viewalign.readers.adni.mri import STRENGTH, mri
from viewalign.readers.adni.pet import amyloid, fdg, tau
from viewalign.readers.adni.tasks import FOLLOW_UP

TABLES = ("subjects", "MRI", "PET", "CSF", "amyloid", "tau", *PLASMA)
HEADING = """\
# Written by `viewalign adni`. ADNI's data may not be redistributed, and that includes the tables beside this file.
# MMSE helps to define AD, MCI and NC, so it is no covariate here. For tasks within MCI alone, it is a fair one.
# The subjects table has the columns site, phase, field_strength and scanner (site and field strength), for `harmonize`.
"""


@dataclass(frozen=True)
class Choices:
    """What is taken from a download.

    Attributes
    ----------
    phases : of enrolment.
    freesurfer, assay, tau_tracer : None takes the one that the most subjects have.
    window : the months within which pMCI converts.
    """

    phases: Sequence[str] = ("ADNI1",)
    freesurfer: str | None = None
    assay: str | None = None
    tau_tracer: str | None = None
    window: int = 24


class _Selection:
    """The `subjects` who are left, and an `account` of those who are not."""

    def __init__(self, subjects: pd.DataFrame, source: str) -> None:
        self.subjects = subjects
        self.account = [f"{len(subjects)} subjects in {source}"]

    def keep(self, kept: pd.Series, rule: str) -> None:
        if not kept.any():
            raise InputError("\n".join([*self.account, f"All the rest are dropped: {rule}."]))
        self.account.append(f"  {(~kept).sum()} dropped: {rule}")
        self.subjects = self.subjects[kept]

    def among(self, rids: set[str] | pd.Index) -> pd.Series:
        return self.subjects.index.to_series().isin(rids)


def write_adni_study(folder: Path, out: Path, choices: Choices) -> list[str]:
    """Turn the ADNI tables in `folder` into a study in `out`. Returns an account of what each rule dropped."""
    for name in (*map(file_of, TABLES), "config.yaml"):
        if (out / name).exists():
            raise InputError(f"{out / name} already exists, and was left as it is. Choose another folder.")
    download = Download(folder)
    main = download.read("DXSUM") or download.read("ADNIMERGE")
    if not main:
        raise InputError(f"{folder} has no DXSUM or ADNIMERGE table, so no diagnoses.")
    selection = _Selection(diagnoses(main, choices.window), main.name)
    scans = _select(selection, download, choices)
    subjects, account = selection.subjects, selection.account

    described = subjects[["label"]].join(demographics(download, main)).join(subjects[[*FOLLOW_UP, "phase"]])
    described[STRENGTH] = scans.features[STRENGTH]
    described["scanner"] = described.site.astype("string") + " " + described[STRENGTH]
    found = {
        "MRI": Biomarker(scans.source, scans.features.drop(columns=STRENGTH), remarks=scans.remarks),
        "PET": fdg(download),
        "CSF": csf(download, choices.assay, subjects),
        "amyloid": amyloid(download, subjects),
        "tau": tau(download, choices.tau_tracer, subjects),
        **plasma(download, subjects),
    }
    tables = {"subjects": described} | _feature_tables(found, subjects.index, account)
    config = adni_config(tables, account)
    # The spelling that Clinica gives these subjects in BIDS folders.
    participant = "sub-ADNI" + described.PTID.astype("string").str.replace("_", "")
    for name, table in tables.items():
        table = table.copy().assign(participant_id=participant).sort_index(key=lambda rids: rids.str.zfill(9))
        write_tsv(table.reset_index(names="subject_id"), out / file_of(name), separator=",")
    write_text(HEADING + yaml.safe_dump(config, sort_keys=False, default_flow_style=None), out / "config.yaml")
    return account


def _select(selection: _Selection, download: Download, choices: Choices) -> Biomarker:
    """Leaves those who enrolled in the phases, with a diagnosis and an MRI. Returns the MRI."""
    found = listing(sorted(selection.subjects.phase.dropna().unique()))
    rule = f"not enrolled in {' or '.join(choices.phases)} (found: {found})"
    selection.keep(selection.subjects.phase.isin(choices.phases), rule)
    if registry := download.read("REGISTRY"):
        selection.keep(selection.among(enrolled_rids(registry)), f"no baseline visit in {registry.name}")
    else:
        selection.account.append("  There is no REGISTRY table, so anyone who was screened but never enrolled is kept.")
    selection.keep(selection.subjects.label.notna(), "no baseline diagnosis")
    scans = mri(download, choices.freesurfer, selection.subjects)
    for rule, rids in scans.dropped.items():
        selection.keep(~selection.among(rids), f"their MRI: {rule}")
    selection.keep(selection.among(scans.features.index), f"no baseline MRI in {scans.source}")
    strengths = scans.features[STRENGTH][selection.subjects.index]
    for strength, count in list(strengths.value_counts().items())[1:]:
        if count < FEWEST_AT_A_STRENGTH:
            selection.keep(strengths != strength, f"scanned only at {strength}, with too few others to harmonise")
    sizes = ", ".join(f"{count} {label}" for label, count in selection.subjects.label.value_counts().items())
    selection.account += [
        f"{len(selection.subjects)} kept: {sizes}",
        f"  MCI is neither pMCI nor sMCI: followed for under {choices.window} months, converted later, or reverted",
    ]
    return scans


def _feature_tables(
    found: Mapping[str, Biomarker | None], rids: pd.Index, account: list[str]
) -> dict[str, pd.DataFrame]:
    """For each modality that any of these `rids` has. What each rule did is appended to the `account`."""
    tables = {}
    for name, marker in found.items():
        if marker is None:
            account.append(f"{name}: none found")
            continue
        table = marker.features.reindex(rids).dropna(how="all").dropna(how="all", axis=1)
        account.append(f"{name}: {len(table)} subjects and {table.shape[1]} features, from {marker.source}")
        lines = {f"lack it: {rule}": whose for rule, whose in marker.dropped.items()} | dict(marker.remarks)
        account += [f"  {count} {text}" for text, whose in lines.items() if (count := rids.isin(whose).sum())]
        if len(table):
            tables[name] = table
    if "PET" in tables:
        account.append(
            "ADNI's tables give 1 to 5 PET features of FDG. The 90 regions of the VAHL paper need the images."
        )
    return tables
