"""The importer on a made-up download of every table and phase."""

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner

from adni_download import REGIONS, ordinary_rows, write_download
from viewalign import run_study
from viewalign.cli import main

SELECTIONS = {"first": ["ADNI1"], "late": ["ADNI3", "ADNI4"], "all": ["all"]}


def imported(download, out, *options):
    done = CliRunner().invoke(main, ["adni", str(download), "--out", str(out), *options], catch_exceptions=False)
    assert done.exit_code == 0 and "has not met a real download" in done.output, done.output
    tables = {path.stem: pd.read_csv(path, index_col=0).drop(columns="participant_id") for path in out.glob("*.csv")}
    return tables, done.output, out


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adni")
    download = write_download(folder / "download")
    options = {name: [f"--phase={phase}" for phase in phases] for name, phases in SELECTIONS.items()}
    return {name: imported(download, folder / name, "--freesurfer=UCSFFSX7", *options[name]) for name in SELECTIONS}


def test_only_those_who_enrolled_are_kept_whatever_their_codes_lack(studies):
    subjects = studies["all"][0]["subjects"]
    assert len(subjects) == 5 * 48 - 4 and not {2, 3, 6002, 10002, 12001} & set(subjects.index)
    assert subjects.label[10003] == "pMCI" and subjects.phase[6004] == "ADNI3" and subjects.education[1] > 0


def test_regions_that_failed_quality_control_are_gaps(studies):
    mri = studies["first"][0]["mri"]
    gaps = {rid: set(mri.columns[mri.loc[rid].isna()]) for rid in (1, 4, 5, 6, 7)}
    hippocampi, temporal = {"ST29SV", "ST88SV"}, {"ST24TA", "ST83TA"}
    assert gaps == {
        1: set(),
        4: set(REGIONS) - hippocampi,
        5: temporal,
        6: temporal | {"ST56TA", "ST56CV"},
        7: hippocampi,
    }
    assert "4 lack the regions that failed quality control" in studies["first"][1]


def test_field_strengths_are_kept_apart_or_harmonised(studies):
    (first, account, folder), (everyone, _, together) = studies["first"], studies["all"]
    assert first["mri"].ST24TA[8] < 5 and 9 not in first["mri"].index and "1 dropped: scanned only at 3T" in account
    assert "harmonize" not in yaml.safe_load((folder / "config.yaml").read_text())
    assert everyone["subjects"].field_strength[[8, 9, 6001]].tolist() == ["1.5T", "3T", "3T"]
    assert yaml.safe_load((together / "config.yaml").read_text())["harmonize"]["site"] == "field_strength"


def test_csf_is_by_one_assay_that_the_phases_have(studies, tmp_path):
    assert studies["first"][0]["csf"].ABETA.max() < 300 < studies["all"][0]["csf"].ABETA.min()
    assert "ABETA40" in studies["late"][0]["csf"]
    tables = {name: rows for name, rows in ordinary_rows(12).items() if "UPENNBIOMK" not in name or "FINAL" in name}
    download = write_download(tmp_path / "download", tables)
    early, late = (imported(download, tmp_path / each, f"--assay={each}")[0]["csf"] for each in ("alzbio3", "elecsys"))
    assert early.ABETA.max() < 300 < late.ABETA.min() and len(early) == len(late) == 8


def test_pet_and_plasma_are_those_near_baseline_that_passed_and_of_one_scale(studies):
    tables, account, _ = studies["all"]
    amyloid = tables["amyloid"]
    assert amyloid.columns.tolist() == ["CENTILOIDS"] and amyloid.index.min() == 6001
    assert amyloid.CENTILOIDS[6005] == -1 and amyloid.CENTILOIDS[6008] != 200
    assert not {6006, 6007, 6011} & set(amyloid.index) and "1 lack it: taken after their diagnosis" in account
    assert set(tables["tau"]) == {"META_TEMPORAL_SUVR", "CTX_ENTORHINAL_SUVR"} and np.all(tables["tau"].index % 5)
    assert tables["plasma"].loc[6009].isna().tolist() == [False, True, True] and "APS2_C2N" not in tables["plasma_c2n"]


def test_diagnoses_in_words_as_r_exports_them_give_the_same_labels(tmp_path):
    tables = ordinary_rows(12)
    for row in tables["DXSUM"]:
        row["DIAGNOSIS"] = {1: "CN", 2: "MCI", 3: "Dementia"}[row["DIAGNOSIS"]]
    tables["DXSUM"].append(tables["DXSUM"][0] | {"RID": 12001, "PHASE": "TEAM", "DIAGNOSIS": "TEAM_NODX"})
    for row in tables["REGISTRY"]:
        row["RGCONDCT"] = "Yes"
    labels = imported(write_download(tmp_path / "download", tables), tmp_path / "out")[0]["subjects"].label
    assert labels.tolist() == ["NC", "AD", "pMCI", "sMCI"] * 3


@pytest.mark.parametrize("name", SELECTIONS)
def test_each_selection_goes_to_a_report(studies, name, monkeypatch):
    monkeypatch.chdir(studies[name][2])
    config = yaml.safe_load((studies[name][2] / "config.yaml").read_text())
    quick = {"methods": ["vahl_plus"], "added_value": False, "evaluation": {"folds": 2, "repeats": 1, "inner_folds": 2}}
    assert len(config["tasks"]) == 6
    results = run_study(**config | quick | {"tasks": {"AD_vs_NC": config["tasks"]["AD_vs_NC"]}})
    results.write_report("report.html")
    assert results.metrics.query("method == 'vahl_plus' and metric == 'AUC'")["mean"].item() > 0.85
