"""Tables that are not one row a subject in one file, in a study and in `predict`."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from support import quick_study, read_tsv, study_frames
from viewalign import InputError
from viewalign.cli import main
from viewalign.readers.identifiers import common_spellings

EXPECTED = {"tau": {"A1": 1.5, "A2": 0.25}, "abeta": {"A1": 1200, "A2": 800}}
LONG = "subject_id;Assay;QC;NPX\nA1;tau;ok;1,5\nA1;abeta;ok;1200\nA2;tau;ok;0,25\nA2;abeta;ok;800\n"
BY_ASSAY = {"names": "Assay", "values": "NPX"}


def written(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return list(files)


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "subject_id,tau\nA1,1.5\nA2,0.25\n", "b.tsv": "participant_id\tabeta\nsub-A2\t800\nsub-A1\t1200\n"},
        {"a.csv": "subject_id,tau,abeta\nA1,1.5,1200\n", "b.csv": "subject_id,Abeta,Tau\nA2,800,0.25\n"},
        {"a.csv": "subject_id,tau\nA1,1.5\nA2,NA\n", "b.csv": "subject_id,tau,abeta\nA1,1.50,1200\nA2,0.25,800\n"},
    ],
    ids=["side by side", "one below the other", "overlapping"],
)
def test_several_files_make_one_table(read, tmp_path, files):
    assert read(None, file=written(tmp_path, files)).to_dict() == EXPECTED


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("subject_id,tau\nA1,9\n", "'tau': subject 'A1' has '9' here, and '1.5' in an earlier file"),
        ("subject_id,abeta\nscan7,9\n", "no subject and no column in common"),
        ("subject_id,abeta\nA1,high\nA2,3\n", "subject 'A1', column 'abeta': 'high' is not a number"),
    ],
)
def test_files_that_do_not_fit_together_are_refused(read, tmp_path, second, message):
    with pytest.raises(InputError, match=message):
        read(None, file=written(tmp_path, {"a.csv": "subject_id,tau\nA1,1.5\nA2,1\n", "b.csv": second}))


def test_a_subject_who_is_in_only_one_of_two_files_is_noted(read, tmp_path):
    files = {"a.csv": "subject_id,tau\nA1,1.5\nA2,1\n", "b.csv": "subject_id,abeta\nA1,9\n"}
    assert "1 subjects lack the columns of a file" in read(None, file=written(tmp_path, files)).attrs["notes"]


def test_an_id_with_a_suffix_in_a_file_of_the_same_columns_is_another_subject(read, tmp_path):
    files = {"a.csv": "subject_id,tau\nA1,1.5\nA2,NA\n", "b.csv": "subject_id,tau\nA1_m12,NA\nA2_m12,7\n"}
    subjects = "subject_id\nA1\nA2\nA1_m12\nA2_m12\n"
    assert read(None, subjects, written(tmp_path, files)).tau.to_dict() == {"A1": 1.5, "A2_m12": 7}


def test_one_id_with_a_suffix_among_bare_ones_is_no_file_name():
    assert common_spellings({"a": ["P1", "P2"], "b": ["P1_twin", "P4"]})["P1_twin"] == "P1_twin"
    assert common_spellings({"a": ["P1", "P2"], "b": ["P1_T1w", "P4_T1w"]})["P4_T1w"] == "P4"


def test_a_long_table(read):
    assert read(LONG + "A2;tau;failed;7\n", long=BY_ASSAY, where={"QC": "ok"}).to_dict() == EXPECTED
    assert read(LONG, long=BY_ASSAY | {"names": ["Assay", "QC"]}).columns.tolist() == ["tau ok", "abeta ok"]
    with pytest.raises(InputError, match="row 6: subject 'A2' has a second value of 'tau'"):
        read(LONG + "A2;tau;failed;7\n", long=BY_ASSAY)
    with pytest.raises(InputError, match="`long: "):
        read(LONG)
    with pytest.raises(InputError, match="no column 'Analyte'"):
        read(LONG, long=BY_ASSAY | {"names": "Analyte"})


@pytest.mark.parametrize(
    ("first", "second", "settings"),
    [
        ("index\tname\tmean\n0\ttau\t1.5\n1\tabeta\t1200\n", "index\tname\tmean\n0\tabeta\t800\n1\ttau\t0.25\n", {}),
        ("tau,abeta\n1.5,1200\n", "# batch 2\nabeta,tau\n800,0.25\n", {}),
        (
            "a,sd,NPX\ntau,1,1.5\nabeta,1,1200\n",
            "a,sd,NPX\ntau,2,0.25\nabeta,2,800\n",
            {"long": BY_ASSAY | {"names": "a"}},
        ),
    ],
)
def test_one_file_a_subject(read, tmp_path, first, second, settings):
    written(tmp_path, {"A1_csf.txt": first, "A2_csf.txt": second})
    assert read(None, file="{subject}_csf.txt", **settings).to_dict() == EXPECTED


def test_a_subjects_file_with_two_columns_of_numbers_needs_a_setting(read, tmp_path):
    written(tmp_path, {"A1_csf.txt": "region,mean,sd\nleft,1,2\nright,3,4\n"})
    with pytest.raises(InputError, match="Say which names the features"):
        read(None, file="{subject}_csf.txt")


def test_a_number_at_the_start_of_a_longer_id_is_not_taken_for_a_subject(read):
    subjects = "subject_id\n2\n11\n"
    assert read("subject_id,v\n002_T1w,1\n011_T1w,2\n", subjects).v.to_dict() == {"11": 2, "2": 1}
    with pytest.raises(InputError, match="only 0 of its 2 IDs"):
        read("subject_id,v\n002_S_0295,1\n011_S_0003,2\n", subjects)


SUBJECTS, MODALITIES = study_frames(60)
MRI, CSF = MODALITIES.values()
LONG_CSF = CSF.stack().rename_axis(["subject_id", "Assay"]).rename("NPX").reset_index()


@pytest.fixture(scope="module")
def model():
    tables = {"MRI": [MRI.iloc[:, :3], MRI.iloc[:, 3:]], "CSF": {"table": LONG_CSF, "long": BY_ASSAY}}
    return quick_study(SUBJECTS, tables).models["AD_vs_NC"]


def test_predict_takes_the_same_layouts(model, tmp_path):
    expected = quick_study(SUBJECTS, MODALITIES).models["AD_vs_NC"].predict(MODALITIES)
    pd.testing.assert_frame_equal(model.predict(MODALITIES), expected)
    model.save(tmp_path / "model.npz")
    MRI.iloc[:, :3].rename(index="{}_T1w.nii".format).to_csv(tmp_path / "lh.csv.gz", index_label="")
    pd.concat([MRI.iloc[:, 3:], MRI.iloc[:, 3:].agg(["mean"])]).to_csv(tmp_path / "rh.csv")
    for subject, rows in LONG_CSF.groupby("subject_id"):
        rows.drop(columns="subject_id").to_csv(tmp_path / f"{subject}_csf.csv", index=False)
    files = [("MRI", "lh.csv.gz"), ("MRI", "rh.csv"), ("CSF", "{subject}_csf.csv")]
    tables = [f"--table={name}={tmp_path / file}" for name, file in files]
    done = CliRunner().invoke(main, ["predict", str(tmp_path / "model.npz"), *tables, f"--out={tmp_path / 'out.tsv'}"])
    assert "sum up the other rows" in done.output
    found = read_tsv(tmp_path / "out.tsv")
    assert found.subject_id.tolist() == expected.subject_id.tolist()
    np.testing.assert_allclose(found.score, expected.score)


def test_predict_joins_file_names_and_refuses_ids_that_match_nothing(model):
    expected = model.predict(MODALITIES)
    pd.testing.assert_frame_equal(model.predict({"MRI": MRI.rename(index="{}_T1w".format), "CSF": CSF}), expected)
    with pytest.raises(InputError, match=r"None of the IDs.*'P000'.*'tube-P"):
        model.predict({"MRI": MRI, "CSF": CSF.rename(index="tube-{}".format)})
    assert len(model.predict({"MRI": MRI.drop(CSF.index).head(2), "CSF": CSF.head(2)})) == 4
