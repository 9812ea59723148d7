"""When `predict` doubts a score, or withholds it."""

import numpy as np
import pandas as pd
import pytest

from support import quick_study, study_frames
from viewalign import InputError


def cohort(n, seed, share=0.5):
    """Men have larger volumes, and cases smaller ones. Amyloid falls and tau rises in cases."""
    rng, ids = np.random.default_rng(seed), pd.Index([f"S{seed}_{each:03d}" for each in range(n)], name="subject_id")
    y, male = rng.random(n) < share, rng.random(n) < 0.5
    subjects = {"label": np.where(y, "AD", "NC"), "sex": np.where(male, "M", "F"), "age": rng.normal(72, 6, n)}
    mri = 100 + 5 * rng.normal(size=(n, 30)) + (8 * male - 3 * y + 2 * rng.normal(size=n))[:, None]
    csf = {
        "amyloid": 1000 * np.exp(rng.normal(-0.5 * y, 0.3)),
        "tau": 250 * np.exp(rng.normal(0.4 * y, 0.3)),
        "ratio": rng.normal(0.08 - 0.02 * y, 0.012),
        "smoker": (rng.random(n) < 0.3).astype(int),
        "apoe": np.where(rng.random(n) < 0.2 + 0.4 * y, "e4", "e3"),
    }
    return pd.DataFrame(subjects, ids), {"MRI": pd.DataFrame(mri, ids).add_prefix("r"), "CSF": pd.DataFrame(csf, ids)}


SUBJECTS, NEW = cohort(200, seed=1)


@pytest.fixture(scope="module")
def model():
    subjects, tables = cohort(240, seed=0)
    csf = {"table": tables["CSF"], "categorical": ["apoe"], "ratios": [["tau", "amyloid"]]}
    return quick_study(subjects, {"MRI": tables["MRI"], "CSF": csf}, regress_out=["age", "sex"]).models["AD_vs_NC"]


def first_row(model, subjects=SUBJECTS, **tables):
    given = {name: table.iloc[:1] for name, table in (NEW | tables).items() if table is not None}
    return model.predict(given, subjects).iloc[0]


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_few_sound_subjects_are_doubted_whatever_the_mix_of_classes(model, share):
    subjects, tables = cohort(400, seed=2, share=share)
    assert (model.predict(tables, subjects).problem != "").mean() <= 0.02


@pytest.mark.parametrize(
    ("column", "value"), [("ratio", 7.5), ("tau", -4), ("ratio", 0.0007), ("smoker", 2), ("amyloid", 7000)]
)
def test_an_impossible_value_is_named_and_counts_as_missing(model, column, value):
    found, without = (first_row(model, CSF=NEW["CSF"].assign(**{column: each})) for each in (value, np.nan))
    assert f"{column} = {value}" in found.problem and found.out_of_range == 1 and without.problem == ""
    assert found.score == pytest.approx(without.score) != first_row(model).score


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda mri: mri * 1000, "shifted or scaled as a whole"),
        (lambda mri: mri - 42, "shifted or scaled as a whole"),
        (lambda mri: 100 + (mri - 100) / 20, "shifted or scaled as a whole"),
        (lambda mri: mri.mask(np.tile(np.arange(30) > 2, (200, 1))), "has 3 of 30 values, and needs 15"),
    ],
)
def test_a_displaced_or_nearly_empty_row_is_left_out_and_alone_gives_no_score(model, change, words):
    found, alone = first_row(model, MRI=change(NEW["MRI"])), first_row(model, MRI=change(NEW["MRI"]), CSF=None)
    assert words in found.problem and found.modalities == "CSF"
    assert found.score == pytest.approx(first_row(model, MRI=None).score)
    assert words in alone.problem and alone[["score", "probability", "class", "low", "zone", "next_test"]].isna().all()


def test_a_table_in_another_unit_is_doubted_and_no_score_changes_for_it(model):
    csf = NEW["CSF"].assign(amyloid=NEW["CSF"].amyloid / 2.2)
    together = model.predict({"MRI": NEW["MRI"], "CSF": csf.iloc[:150]}, SUBJECTS)
    assert together.problem.iloc[:150].str.contains("whole table .* amyloid is low").all()
    assert (together.problem.iloc[150:] != "").mean() < 0.05
    for row in (0, 1, 2):
        alone = model.predict({"MRI": NEW["MRI"].iloc[[row]], "CSF": csf.iloc[[row]]}, SUBJECTS)
        assert "whole table" not in alone.problem[0]
        numbers = alone.select_dtypes("number").columns
        np.testing.assert_allclose(alone.loc[0, numbers].astype(float), together.loc[row, numbers].astype(float))


def test_an_unseen_category_is_named_and_counts_as_missing(model):
    found, without = (first_row(model, CSF=NEW["CSF"].assign(apoe=each)) for each in ("E2", np.nan))
    assert "apoe 'e2' is none of those that the model knows ('e3', 'e4')" in found.problem
    assert found.score == pytest.approx(without.score) and without.problem == ""


def test_other_spellings_of_a_covariate_flip_no_call(model):
    sound = model.predict({"MRI": NEW["MRI"]}, SUBJECTS)
    found = model.predict({"MRI": NEW["MRI"]}, SUBJECTS.replace({"F": "Female", "M": "Male"}))
    called = found["class"].notna()
    assert found.problem.str.contains("sex '(?:fe)?male' is none of").all()
    assert ((found.score > 0) != (sound.score > 0)).mean() > 0.15 and called.mean() > 0.1
    assert (found["class"] == sound["class"])[called].all() and (found.zone[~called] == "intermediate").all()
    assert (found.low <= sound.low + 1e-9).all() and (found.high >= sound.high - 1e-9).all()


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [("age", np.nan, "age is missing"), ("sex", np.nan, "sex is missing"), ("age", 864, "impossible: age = 864")],
)
def test_a_missing_or_impossible_covariate_counts_as_average_and_is_named(model, column, value, words):
    found = first_row(model, SUBJECTS.iloc[:1].assign(**{column: value}))
    assert words in found.problem
    assert found.score == pytest.approx(first_row(model, SUBJECTS.assign(**{column: np.nan})).score)


def test_a_missing_column_is_named_and_no_other_is_offered(model):
    with pytest.raises(InputError, match="lacks the columns 'tau'") as caught:
        first_row(model, CSF=NEW["CSF"].rename(columns={"tau": "ptau"}))
    assert "ptau" not in str(caught.value)


def test_cross_validation_scores_everyone_and_an_external_cohort_says_whom_it_did_not():
    subjects, tables = cohort(80, seed=3)
    tables["MRI"].iloc[0, 2:] = np.nan
    theirs = {"subjects": SUBJECTS, "modalities": {"MRI": NEW["MRI"].mul([1000] * 7 + [1] * 193, axis=0)}}
    results = quick_study(subjects, {"MRI": tables["MRI"]}, external=theirs)
    assert results.predictions.query("method == 'vahl_plus'").score.count() == 80
    assert any("7 have a row that is shifted or scaled as a whole" in text for text in results.warnings)


def test_a_table_of_cases_alone_is_not_doubted_however_far_they_lie_from_the_rest():
    subjects, modalities = study_frames(200, shift=4, share=0.2)
    model = quick_study(subjects, modalities).models["AD_vs_NC"]
    assert not model.predict(study_frames(200, seed=1, shift=4, share=1)[1]).problem.str.contains("whole table").any()
