"""The ADNI importer, on made-up rows in ADNI's layouts."""

import numpy as np
import pandas as pd
import pytest

from support import viewalign
from viewalign.core.errors import InputError
from viewalign.orchestration.config_file import make_plan
from viewalign.readers.adni.study import Choices, write_adni_study

# RID: diagnosis by visit, and the label that follows.
COURSES = {
    1: ({"bl": 1, "m24": 1}, "NC"),
    2: ({"bl": 3}, "AD"),
    3: ({"bl": 2, "m12": "", "m24": 3}, "pMCI"),
    4: ({"bl": 2, "m12": 2, "m36": 2}, "sMCI"),
    5: ({"bl": 2, "m12": 2, "m24": ""}, "MCI"),
    6: ({"bl": 2, "m24": 2, "m36": 3}, "MCI"),
    7: ({"bl": 2, "m12": 1, "m24": 2}, "MCI"),
    8: ({"bl": -4, "m12": 1}, None),
    9: ({"bl": 1}, None),  # fails FreeSurfer's quality control
    2001: ({"bl": 1}, None),  # ADNI-GO
}


def save(folder, name, header, *rows):
    pd.DataFrame(rows, columns=header.split()).to_csv(folder / f"{name}_17Feb2026.csv", index=False)


@pytest.fixture
def download(tmp_path):
    rows = [
        (
            rid,
            f"011_S_{rid:04d}",
            "ADNI1" if rid < 2000 else "ADNIGO",
            visit,
            "2006-07-01",
            *((code, "") if visit == "bl" else ("", {3: 5}.get(code, code))),
        )
        for rid, (course, _) in COURSES.items()
        for visit, code in course.items()
    ]
    save(tmp_path, "All_Subjects_DXSUM", "RID PTID PHASE VISCODE2 EXAMDATE DIAGNOSIS DXCHANGE", *rows)
    scans = [(rid, "sc", "2010-01-01", "Fail" if rid == 9 else "Pass", 1000, 10 * rid, 2.5) for rid in COURSES]
    again = [
        (1, "sc", "2012-01-01", "Pass", 1000, 15, -1),
        (1, "sc", "2013-01-01", "Fail", 1000, 99, 9),
        (2, "m06", "2014-01-01", "Pass", 1000, 99, 9),
    ]
    save(tmp_path, "UCSFFSX", "RID VISCODE RUNDATE OVERALLQC ST10CV ST29SV ST24TA", *again, *scans)
    save(
        tmp_path,
        "UPENNBIOMK_MASTER",
        "RID VISCODE BATCH ABETA TAU PTAU",
        (1, "bl", "UPENNBIOMK", 1, 1, 1),
        (1, "bl", "MEDIAN", 200, 70, 25),
        (2, "m12", "MEDIAN", 1, 1, 1),
    )
    save(
        tmp_path,
        "UPENNBIOMK_ROCHE_ELECSYS",
        "RID VISCODE2 ABETA42 TAU PTAU COMMENT",
        (1, "bl", "", 210, "", "Abeta42>1700, PTau<8"),
        (3, "bl", 600, "", 30, "PTau<8"),
    )
    save(
        tmp_path,
        "UCBERKELEYFDG_8mm",
        "RID VISCODE2 ROINAME MEAN",
        (2, "bl", "MetaROI", 1.5),
        (2, "bl", "Top50PonsVermis", 1.25),
        (2, "m12", "MetaROI", 9),
    )
    save(
        tmp_path,
        "PTDEMOG",
        "RID VISCODE2 PTGENDER PTEDUCAT PTDOB",
        (1, "sc", 2, 16, "07/1936"),
        (2, "sc", 1, -1, "01/1930"),
    )
    save(tmp_path, "APOERES", "RID GENOTYPE", (1, "3/4"), (2, ""))
    save(tmp_path, "MMSE", "RID VISCODE2 MMSCORE", (1, "sc", 29), (1, "m06", 20))
    return tmp_path


def convert(folder, **options):
    account = write_adni_study(folder, folder / "out", Choices(**options))
    tables = {path.stem: pd.read_csv(path, index_col=0) for path in (folder / "out").glob("*.csv")}
    assert all(table.pop("participant_id").iloc[0].startswith("sub-ADNI011S000") for table in tables.values())
    return tables, "\n".join(account)


def test_the_separate_tables(download):
    tables, account = convert(download, assay="alzbio3")
    assert tables["subjects"].label.to_dict() == {rid: label for rid, (_, label) in COURSES.items() if label}
    assert tables["subjects"].loc[1].dropna().tolist() == [
        "NC",
        "011_S_0001",
        70.0,
        "female",
        16,
        1,
        29,
        11,
        "ADNI1",
        "1.5T",
        "011 1.5T",
    ]
    assert tables["subjects"].loc[2, ["education", "APOE4"]].isna().all()
    np.testing.assert_array_equal(tables["mri"].loc[[1, 2]], [[0.015, np.nan], [0.02, 2.5]])
    assert tables["pet"].to_dict() == {"MetaROI_SUVR": {2: 1.2}}
    assert tables["csf"].to_dict("index") == {1: {"ABETA": 200, "TAU": 70, "PTAU": 25}}
    for line in (
        "1 dropped: not enrolled in ADNI1",
        "1 dropped: no baseline diagnosis",
        "1 dropped: their MRI: failed",
        "1 to 5 PET features",
    ):
        assert line in account


def test_the_time_to_conversion_is_of_everyone_with_mci_however_they_fared(download):
    tables, account = convert(download)
    followed = tables["subjects"][["months", "converted"]].dropna()
    assert dict(zip(followed.index, followed.to_numpy().tolist(), strict=True)) == {
        3: [24, "yes"],
        4: [36, "no"],
        5: [12, "no"],
        6: [36, "yes"],
        7: [24, "no"],
    }
    assert "The task conversion is left out" in account


def test_another_window_and_assay(download):
    tables, _ = convert(download, window=36, assay="elecsys")
    assert tables["subjects"].label[[3, 4, 6]].tolist() == ["pMCI", "sMCI", "pMCI"]
    assert tables["csf"].loc[1].tolist() == [">1700", 210, "<8"] and np.isnan(tables["csf"].TAU[3])


def test_the_older_pet_table_has_five_regions(download):
    regions = [
        ("Angular", "Left"),
        ("Angular", "Right"),
        ("CingulumPost", "Bilateral"),
        ("Temporal", "Left"),
        ("Temporal", "Right"),
    ]
    save(
        download,
        "UCBERKELEYFDG_8mm",
        "RID VISCODE2 ROINAME ROILAT MEAN",
        *[(1, "bl", *region, n + 1) for n, region in enumerate(regions)],
    )
    assert convert(download)[0]["pet"].loc[1].tolist() == [1, 2, 3, 4, 5]


def test_versions_are_never_pooled_and_nothing_is_overwritten(download):
    save(download, "UCSFFSX51", "RID VISCODE2 ST10CV ST29SV", (1, "scmri", 1000, 77))
    assert "from UCSFFSX_17Feb2026.csv" in "".join(write_adni_study(download, download / "most", Choices()))
    assert convert(download, freesurfer="UCSFFSX51")[0]["mri"].to_dict() == {"ST29SV": {1: 0.077}}
    with pytest.raises(InputError, match="already exists"):
        convert(download, freesurfer="UCSFFSX")


def test_adnimerge_alone_gives_a_study_with_every_task(tmp_path):
    rng, rows = np.random.default_rng(0), []
    for rid in range(1, 81):
        first, now, later = [
            ("CN", "CN", "CN"),
            ("AD", "Dementia", ""),
            ("LMCI", "MCI", "Dementia"),
            ("LMCI", "MCI", "MCI"),
        ][rid % 4]
        person = (
            rid,
            "ADNI1",
            f"0{rid % 3 + 11}_S_{rid:04d}",
            first,
            70 + rid % 9,
            ("Male", "Female")[rid % 3 % 2],
            16,
            rid % 3,
        )
        markers = (
            rng.uniform(1, 1.5),
            ">1700" if rid == 4 else rng.uniform(500, 1500),
            *rng.uniform(20, 300, 2),
            28,
            *rng.uniform(3e3, 9e3, 6),
            1.5e6,
        )
        rows += [(*person, "bl", now, *markers), (*person, "m24", later, *[""] * 12)]
    header = (
        "RID ORIGPROT PTID DX.bl AGE PTGENDER PTEDUCAT APOE4 VISCODE DX FDG ABETA TAU PTAU MMSE Ventricles "
        "Hippocampus WholeBrain Entorhinal Fusiform MidTemp ICV"
    )
    save(tmp_path, "ADNIMERGE", header, *rows)
    assert "80 kept" in viewalign("adni", tmp_path, "--out", tmp_path / "out").stdout
    plan = make_plan(tmp_path / "out/config.yaml")
    assert {name: len(task.sample.target) for name, task in plan.tasks.items()} == {
        "AD_vs_NC": 40,
        "pMCI_vs_NC": 40,
        "MCI_vs_NC": 60,
        "pMCI_vs_sMCI": 40,
        "stage": 80,
        "conversion": 40,
    }
    assert plan.tasks["stage"].sample.target.counts() == {"NC": 20, "MCI": 40, "AD": 20}
    assert plan.tasks["conversion"].sample.target.horizons == (24,)
    assert list(plan.cohort.widths.values()) == [6, 1, 5]
    assert "1 values of ABETA are assay limits" in plan.notes[0].text
