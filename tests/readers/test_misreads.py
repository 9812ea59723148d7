"""Cells that are not what they seem."""

import numpy as np
import pandas as pd
import pytest

from support import quick_study, study_frames
from viewalign.config.tables import SubjectsTable
from viewalign.readers.subjects import Subjects, label_key

IDS = pd.Index([f"A{number:02d}" for number in range(30)], name="subject_id")
SUBJECTS = "subject_id\n" + "\n".join(IDS)
NOISE = np.random.default_rng(0).normal(size=30)


def with_first(value, others, name):
    return pd.DataFrame({name: [value, *others[1:]], "other": NOISE}, IDS).to_csv()


@pytest.mark.parametrize(
    ("value", "others", "name"),
    [
        (-9999, (105 + 15 * NOISE).round(), "IQ"),
        (999, (105 + 15 * NOISE).round(), "IQ"),
        (-4, 900 * np.exp(0.4 * NOISE), "abeta"),
        (-999, np.maximum(5000 * NOISE, 0), "lesions"),
        (88, (NOISE > 0).astype(int), "smoker"),
        (0, 3 + 0.5 * NOISE, "lh_entorhinal_thickness"),
        (0, (3500 + 400 * NOISE).round(), "hippocampus"),
    ],
)
def test_a_code_is_a_gap_with_a_note_unless_it_is_said_to_be_true(read, value, others, name):
    found = read(with_first(value, others, name), SUBJECTS)
    assert found[name].isna().tolist() == [True] + [False] * 29
    assert f"1 values of '{name}' are {value}," in found.attrs["notes"]
    assert read(with_first(value, others, name), SUBJECTS, not_missing=[value])[name].iloc[0] == value


@pytest.mark.parametrize(
    ("value", "others", "name"),
    [
        (99, (105 + 15 * NOISE).round(), "IQ"),
        (0, np.minimum(27 + 2 * NOISE, 30).round(), "MMSE"),
        (-1, 30 * NOISE + 20, "centiloids"),
        (-1, np.sign(NOISE), "side"),
        (0, np.exp(2 * NOISE), "lesion_volume"),
        (0, NOISE, "z"),
    ],
)
def test_a_true_value_that_looks_like_one_is_kept(read, value, others, name):
    found = read(with_first(value, others, name), SUBJECTS)
    assert found[name].iloc[0] == value and not found.attrs["notes"]


def test_a_code_in_a_confounder_gives_the_result_of_a_blank():
    subjects, modalities = study_frames(60)
    iq = np.random.default_rng(0).normal(105, 10, 60)
    coded, blank = (
        quick_study(subjects.assign(IQ=[gap, gap, *iq[2:]]), modalities, regress_out=["IQ"]) for gap in (-9999, np.nan)
    )
    pd.testing.assert_frame_equal(coded.predictions, blank.predictions)
    assert any("2 values of 'IQ' are -9999" in text for text in coded.warnings)


def test_a_row_of_totals_is_no_subject_of_a_measurement():
    subjects, modalities = study_frames(60)
    subjects["memory"] = modalities["MRI"].x0 + 20 + np.random.default_rng(0).normal(size=60)
    tables = [subjects[["memory"]], modalities["MRI"]]
    plain, summed = (
        quick_study(given[0], {"MRI": given[1]}, tasks={"memory": {"target": "memory"}})
        for given in (tables, [pd.concat([each, each.sum().to_frame("TOTAL:").T]) for each in tables])
    )
    pd.testing.assert_frame_equal(summed.predictions, plain.predictions)


def test_initials_and_questionnaire_numbers_are_subjects(read):
    for ids in (["SD", "JB", "Max", "KL", "MM", "TR", "PW"], [f"Q{number}" for number in range(1, 9)]):
        text = "subject_id,v\n" + "".join(f"{each},{number}.5\n" for number, each in enumerate(ids))
        assert len(read(text, text)) == len(ids)


def test_redcaps_zeros_in_an_empty_form_are_gaps(read):
    text = (
        "record_id,tau,issue___1,issue___2,csf_complete,drug___1,drugs_complete\n"
        "A1,1.5,0,0,2,0,2\nA2,,0,0,0,0,0\nA3,,0,0,0,1,0\n"
    )
    found = read(text, id="record_id")
    assert found.columns.tolist() == ["tau", "issue___1", "issue___2", "drug___1"]
    np.testing.assert_array_equal(found, [[1.5, 0, 0, 0], [np.nan, np.nan, np.nan, 1]])


def test_a_bracket_in_a_pattern_is_a_bracket(read):
    text = "subject_id,Tau [pg/mL],NfL,Qalb\nA1,1,2,3\n"
    assert read(text, columns=["*[pg/mL]"]).columns.tolist() == ["Tau [pg/mL]"]


def test_row_numbers_with_gaps_are_no_feature(read):
    table = pd.DataFrame({"X.1": np.arange(30) * 3 + 7, "No": np.arange(30) + 100, "v": NOISE}, IDS)
    assert read(table.to_csv(), SUBJECTS).columns.tolist() == ["v"]


def test_stray_punctuation_makes_no_other_diagnosis(tmp_path):
    labels = ["AD", "AD", "AD.", "A.D.", "non-AD", "non-AD", "Non AD", "AD\u200b"]
    (tmp_path / "s.csv").write_text("subject_id,label\n" + "".join(f"P{n},{each}\n" for n, each in enumerate(labels)))
    subjects = Subjects.read(SubjectsTable(table=tmp_path / "s.csv"))
    assert subjects.labels.tolist() == ["AD"] * 4 + ["non-AD"] * 3 + ["AD"]
    assert subjects.notes[0].subjects == ["P2", "P3", "P6", "P7"]
    distinct = ["A+", "A-", "A", "A+T-", "A-T+", "A-T-", "A+T+", "1.5", "15", "0.5", "-1", "1", "AD?"]
    assert len(set(map(label_key, [*distinct, "AD"]))) == len(distinct) + 1
