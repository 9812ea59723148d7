"""Looking for training subjects in a model file. Commit 0302f9d made format1/model.npz, from the tables beside it."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from support import TASKS, kind_study, outcomes, quick_study, read_tsv, study_frames
from viewalign import load_model
from viewalign.models.plus.centres import group_centres
from viewalign.preprocessing.bands import bands

FORMAT_1 = Path(__file__).with_name("format1")
SUBJECTS, MRI, PET = (pd.read_csv(FORMAT_1 / f"{name}.csv", index_col=0) for name in ("subjects", "mri", "pet"))
MODALITIES = {"MRI": MRI, "PET": PET}


def saved(results, folder):
    (model,) = results.models.values()
    model.save(folder / "model.npz")
    return folder / "model.npz"


def contents(path):
    with np.load(path) as stored:
        arrays = [stored[key] for key in stored]
        return [each for each in arrays if each.dtype.kind == "f"], str(stored["description"])


def found_by_value(path, tables):
    """The subjects who have a value that is among the file's numbers."""
    arrays, text = contents(path)
    numbers = np.concatenate([np.array(re.findall(r"-?\d+\.\d+", text), float), *map(np.ravel, arrays)])
    stored = set(numbers.round(9))
    return {subject for table in tables for subject, row in table.iterrows() if stored & set(row.round(9))}


def found_by_correlation(path, tables):
    """The subjects whose row, raw or scaled, goes closely with a stored vector, or with its part for one modality."""
    ends = np.cumsum([0, *(table.shape[1] for table in tables)])
    vectors = [row for array in contents(path)[0] if 0 < array.ndim < 3 for row in (*np.atleast_2d(array), *array.T)]
    found = set()
    for table, start, end in zip(tables, ends, ends[1:], strict=False):
        parts = [each[start:end] if np.size(each) == ends[-1] else each for each in vectors]
        parts = np.array([each for each in parts if np.size(each) == end - start and np.isfinite(each).all()])
        parts = parts[parts.std(axis=1) > 1e-9]
        for rows in (table, table - table.mean(), norm.ppf((table.rank() - 0.5) / len(table))):
            correlation = np.corrcoef(rows, parts)[: len(table), len(table) :]
            found |= set(table.index[np.abs(correlation).max(axis=1) > 0.9])
    return found


def test_the_search_finds_everyone_in_format_1():
    assert found_by_value(FORMAT_1 / "model.npz", [MRI, PET]) == set(SUBJECTS.index)
    assert found_by_correlation(FORMAT_1 / "model.npz", [MRI, PET]) == set(SUBJECTS.index)


def test_that_model_gives_the_scores_that_it_gave():
    expected, found = read_tsv(FORMAT_1 / "scores.tsv"), load_model(FORMAT_1 / "model.npz").predict(MODALITIES)
    np.testing.assert_allclose(found.score, expected.score, atol=1e-9)


@pytest.mark.parametrize("kind", TASKS)
def test_it_finds_nobody_in_a_new_file(kind, tmp_path):
    severity = np.log(MRI).mean(axis=1).to_numpy() * 5 - 0.4
    subjects = pd.DataFrame(outcomes(severity), SUBJECTS.index)
    path = saved(kind_study(kind, subjects, MODALITIES), tmp_path)
    assert not found_by_value(path, [MRI, PET, subjects[["memory", "years"]]])
    assert not found_by_correlation(path, [MRI, PET])
    assert not re.search(r"P\d\d\d", contents(path)[1])


def test_nor_one_who_is_extreme_or_was_scanned_many_times(tmp_path):
    mri = MRI.copy()
    mri.loc["P007"] *= np.tile([50, 0.02], 20)
    visits = pd.concat(mri.loc[["P003"]].rename(index={"P003": f"V{visit}"}) for visit in range(9))
    subjects = SUBJECTS.assign(person=SUBJECTS.index).reindex([*SUBJECTS.index, *visits.index])
    subjects.loc[visits.index] = subjects.loc["P003"].to_numpy()
    table = {"table": subjects.rename_axis("subject_id"), "person": "person"}
    path = saved(quick_study(table, {"MRI": pd.concat([mri, visits]), "PET": PET}), tmp_path)
    assert not found_by_value(path, [mri, PET]) and not found_by_correlation(path, [mri, PET])


@pytest.mark.parametrize("setting", [{"regress_out": ["site"]}, {"harmonize": {"site": "site"}}])
def test_nor_the_people_of_a_tiny_site_nor_its_name(setting, tmp_path):
    subjects = SUBJECTS.assign(site=["Lonely", "Pair", "Pair", *np.repeat(["North", "South"], [23, 24])])
    mri = MRI.copy()
    mri.loc["P002"] = mri.loc["P001"] + np.random.default_rng(0).normal(0, 0.02, 40)
    path = saved(quick_study(subjects, {"MRI": mri, "PET": PET}, **setting), tmp_path)
    assert not found_by_correlation(path, [mri, PET])
    assert "north" in contents(path)[1] and not re.search("lonely|pair", contents(path)[1], re.IGNORECASE)


def test_nor_the_only_case_who_had_a_modality(tmp_path):
    pet = PET[(SUBJECTS.label[PET.index] == "NC") | (PET.index == "P001")]
    results = quick_study(SUBJECTS, {"MRI": MRI, "PET": pet})
    assert not found_by_correlation(saved(results, tmp_path), [MRI, pet])
    assert set(results.models["AD_vs_NC"].predict({"MRI": MRI, "PET": pet}).modalities) == {"MRI"}


def test_nor_a_rare_category_nor_record_numbers(tmp_path):
    mri = MRI.assign(
        gene=["psen1", *np.resize(["e3", "e4", "e4"], 49)], record=[f"R{7000 + each}" for each in range(50)]
    )
    source = {"table": mri, "categorical": ["gene"], "where": {"record": mri.record.tolist()}}
    text = contents(saved(quick_study(SUBJECTS, {"MRI": source}), tmp_path))[1]
    assert json.loads(text) and "gene=e4" in text and "psen1" not in text and "R70" not in text


def test_a_task_with_four_cases_gets_no_model_and_says_so():
    results = quick_study(*study_frames(50, share=0.08), evaluation={"folds": 2, "repeats": 1, "inner_folds": 2})
    assert not results.models and any("no model file" in text for text in results.warnings)


def test_bands_are_means_of_five_or_shared_values_and_leave_the_extremes_out():
    values = np.array([-900, 2, 3, 4, 5, *[6] * 7, 7, 8, *[9] * 5, 10, 11, 12, 13, 14, 15, 16, 17, 18, 900, np.nan])
    means, below = bands(values)
    np.testing.assert_allclose(means, [16 / 5, 6, 9, 12, 84 / 5])
    np.testing.assert_allclose(below * 29, [2.5, 8.5, 16.5, 21.5, 26.5])
    assert bands(np.arange(4.0))[0].size == 0 and bands(np.r_[np.zeros(50), np.ones(4)])[0].tolist() == [0]


def test_groups_are_disjoint_of_five_to_nine_people_and_hide_a_value_that_few_of_them_have():
    points = np.column_stack([np.eye(63), np.where(np.arange(63) < 3, 1.0, np.nan)])
    centres = group_centres(np.repeat(points, 2, axis=0), np.zeros(64, int), np.arange(126) // 2)
    members = centres[:, :63] > 0
    assert (members.sum(axis=0) == 1).all() and set(members.sum(axis=1)) <= set(range(5, 10))
    assert np.isnan(centres[:, 63]).all()
