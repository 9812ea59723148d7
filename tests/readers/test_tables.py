"""Tables as people really save them."""

import numpy as np
import pandas as pd
import pytest

from viewalign.config.tables import SubjectsTable
from viewalign.core.errors import InputError
from viewalign.readers.subjects import Subjects

CLEAN = "subject_id,tau,abeta\nA1,1.5,1200\nA2,0.25,800\n"


@pytest.mark.parametrize(
    "text",
    [
        "subject_id;tau;abeta\nA1;1,5;1200\nA2;0,25;800\n",
        "sep=;\nsubject_id;tau;abeta\nA1;1,5;1.200\nA2;0,25;800\n",
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "CSF results, batch 2\n\n" + CLEAN.replace("A2", ",,\n\nA2"),
        CLEAN.replace("subject_id", "Subject ID"),
        CLEAN.replace("subject_id", "participant_id").replace("A1", "sub-A1").replace("A2", "sub-A2"),
        CLEAN.replace("subject_id", "lh.aparc.thickness").replace(",", "\t"),
        CLEAN.replace("subject_id", "Measure:volume").replace(",", "\t"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1.2E+03"),
        "subject_id,tau,Remarks,seen,abeta\nA1,1.5,redo 2x,2011-03-01,1200\nA2,0.25,,01.04.2011,800\n",
        CLEAN + "A3,,\n",
        CLEAN + "A3,NA,n/a\n",
        CLEAN + "A3,NaN,.\n",
        "tau,subject_id,abeta\n0.25,A2,800\n1.5,A1,1200\n",
        '"","subject_id","tau","abeta"\n"1","A1",1.5,1200\n"2","A2",0.25,800\n',
        CLEAN.replace(",", " "),
        "subject_id   tau  abeta \n  A1   1.5   1200\n  A2  0.25    800\n",
        CLEAN.replace("subject_id", ""),
        ",Unnamed: 0,tau,abeta\n0,A1,1.5,1200\n1,A2,0.25,800\n",
        ",Unnamed: 0,subject_id,tau,abeta\n0,1,A1,1.5,1200\n1,2,A2,0.25,800\n",
        '"tau" "abeta"\n"A1" 1.5 1200\n"A2" 0.25 800\n',
        '"subject_id"\t"tau"\t"abeta"\n"1"\t"A1"\t1.5\t1200\n"2"\t"A2"\t0.25\t800\n',
        CLEAN.replace("A1", "/data/A1/mwp1sub-A1_T1w.nii").replace("A2", "A2_T1w.nii.gz"),
        CLEAN + "Total,1.75,2000\nMedian (IQR),0.9,1000\nSD,0.9,283\n",
        CLEAN + "n/a,3,4\nn/a,5,6\n",
        "subject_id,Label,tau,abeta\nA1,1,1.5,1200\nA2,0,0.25,800\n",
    ],
)
def test_other_ways_to_save_it_give_the_clean_result(read, text):
    assert read(text).to_dict() == {"tau": {"A1": 1.5, "A2": 0.25}, "abeta": {"A1": 1200, "A2": 800}}


def test_a_workbook_gives_the_clean_result(read, tmp_path):
    clean = read(CLEAN)
    with pd.ExcelWriter(tmp_path / "table.xlsx") as book:
        pd.DataFrame({"About": ["CSF"]}).to_excel(book, sheet_name="notes")
        clean.rename_axis("subject_id").to_excel(book, sheet_name="data", startrow=2, startcol=1)
    pd.testing.assert_frame_equal(read(None, file="table.xlsx"), clean)


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (CLEAN.replace("0.25", "low"), {}, "table.csv, row 3, column 'tau': 'low' is not a number"),
        (CLEAN.replace("800", "inf"), {}, "row 3, column 'abeta': 'inf' is not a finite"),
        (CLEAN.replace("800", "0"), {"ratios": [["tau", "abeta"]]}, "row 3, column 'abeta': cannot divide by 0"),
        (CLEAN + "A1,2,900\n", {}, "'A1' is in rows 2, 4.*where:"),
        (CLEAN + "sub-A1,2,900\n", {}, "'A1' and 'sub-A1' both match"),
        (CLEAN + ",2,900\n", {}, "row 4: .*no subject ID"),
        (CLEAN + "A3,2\n", {}, "row 4: 2 cells, but the header has 3"),
        (CLEAN + "A3,2,5,900\n", {}, "row 4: 4 cells"),
        (CLEAN.replace("A1", '"A1'), {}, "unclosed quote"),
        (CLEAN.replace("abeta", "tau"), {}, "more than one column is named 'tau'"),
        (CLEAN.replace("abeta", ""), {}, "column 3 has values but no name"),
        (CLEAN.replace("A", "B"), {}, "only 0 of its 2 IDs.*'B1'.*'A1'"),
        (CLEAN.replace("subject_id", "RID"), {}, "no column 'subject_id'.*`id:`"),
        (CLEAN, {"columns": ["tua"]}, "no column 'tua'. Did you mean 'tau'"),
        (CLEAN.replace("tau", "label"), {"columns": ["label"]}, "cannot be a feature"),
        ("subject_id;v\nA1;1.200\nA2;800\n", {}, "row 2, column 'v': '1.200' may hold a decimal or a thousands"),
        ("subject_id;v\nA1;1,5\nA2;2,5\nA3;0.5\n", {}, "row 4.*decimal mark"),
        ('subject_id,v\nA1,1.234\nA2,"0,5"\n', {}, "row 3.*decimal mark"),
        (",v\n0,1.5\n2,2.5\n", {}, "no column 'subject_id'.*`id: ''`"),
        ("name\tv\nAnn Lee\t1\nBo Wu\t2\n", {}, "no column 'subject_id'"),
        (CLEAN, {"id": ""}, "its first column has a name"),
        (CLEAN.replace("A2", "A1_run-2").replace("A1,", "A1_run-1,"), {}, "both match subject 'A1'"),
        ("subject_id,v\n", {}, "no rows"),
        ("", {}, "empty"),
        (None, {}, "table.csv: No such file"),
        ("subject_id,\xb5g\nA1,1\n".encode("latin-1"), {}, "not UTF-8"),
    ],
)
def test_faults_name_the_place_and_the_cause(read, text, settings, message):
    with pytest.raises(InputError, match=message):
        read(text, **settings)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding(read, encoding):
    assert read("subject_id\t\xb5g\nA1\t1\n".encode(encoding), encoding=encoding).columns.tolist() == ["\xb5g"]


def test_ids_stay_text(read):
    table = read("subject_id,v\nNA,1\n1e3,2\n0506,3\n", "subject_id,label\n0506,AD\n1e3,NC\nNA,NC\n")
    assert table.v.to_dict() == {"0506": 3, "1e3": 2, "NA": 1}


@pytest.mark.parametrize("spelling", ["506", "506.0", "sub-0506"])
def test_a_respelt_id_is_joined_unless_that_is_ambiguous(read, spelling):
    text = f"subject_id,v\n{spelling},1\n"
    assert read(text, "subject_id,label\n0506,AD\n0507,NC\n").v.to_dict() == {"0506": 1}
    with pytest.raises(InputError, match=f"'{spelling}' could be any of the subjects '00506', '0506'"):
        read(text, "subject_id,label\n0506,AD\n00506,NC\n")


def test_rows_of_unknown_people_are_counted_and_listed(read):
    table = read(CLEAN + "Z9,1,1\n")
    assert table.index.tolist() == ["A1", "A2"]
    assert "1 IDs are not in the subjects table" in table.attrs["notes"] and "'Z9'" in table.attrs["notes"]


def test_assay_limits_count_as_the_limit_before_ratios_are_formed(read):
    table = read("subject_id,tau,abeta\nA1,<80,>1600\nA2,100,800\n", ratios=[["TAU", "abeta"]])
    assert table.loc["A1"].to_dict() == {"tau": 80, "abeta": 1600, "tau/abeta": 0.05}
    assert "1 values of abeta are assay limits" in table.attrs["notes"]


def test_missing_codes_leave_gaps_in_place(read):
    table = read("subject_id,a,b\nA1,-4.0,2\nA2,1,ND\nA3,-4,-4\n", missing=[-4, "nd"])
    np.testing.assert_array_equal(table, [[np.nan, 2], [1, np.nan]])


def test_one_wide_file_serves_a_modality(read):
    text = "RID,VISCODE,ST1,ST2,ICV,sex,note\nA1,bl,2,4,10,M,x\nA1,m06,9,9,9,M,y\nA2,BL,3,6,20,f,z\nA3,bl,1,1,10,,\n"
    table = read(text, id="RID", where={"VISCODE": "bl"}, columns="ST*", divide_by="ICV", categorical="sex")
    assert table.columns.tolist() == ["ST1", "ST2", "sex=f", "sex=m"]
    np.testing.assert_array_equal(table, [[0.2, 0.4, 0, 1], [0.15, 0.3, 1, 0], [0.1, 0.1, np.nan, np.nan]])


def test_a_named_row_number_is_no_feature(read):
    subjects = "subject_id,label\n" + "".join(f"A{n},AD\n" for n in range(12))
    table = read("X,subject_id,v\n" + "".join(f"{n + 1},A{n},{n % 3}\n" for n in range(12)), subjects)
    assert table.columns.tolist() == ["v"]


def test_labels_have_one_spelling_and_blanks_stay_unknown(tmp_path):
    (tmp_path / "s.csv").write_text("subject_id,label\na,ad\nb,AD \nc,AD\nd,\ne,1\nf,1.0\ng,n/a\n")
    subjects = Subjects.read(SubjectsTable(table=tmp_path / "s.csv"))
    assert subjects.labels.tolist() == ["AD", "AD", "AD", "", "1", "1", ""]
    assert subjects.ids[subjects.labelled(["Ad", "1"])].tolist() == list("abcef")
    assert subjects.stray_labels(["ad"])[0].subjects == ["e", "f"]
    with pytest.raises(InputError, match=r"'MCI', which nobody has in s\.csv\. Found: '1', 'AD'"):
        subjects.require_labels(["MCI"], "t")
