"""Several rows of one person."""

import numpy as np
import pandas as pd
import pytest

from null_designs import DESIGNS, PERSON
from support import main_auc, quick_study, study_frames
from viewalign import InputError
from viewalign.evaluation.identical import identical_rows
from viewalign.evaluation.repeats import look_like_repeats

KNN = {"name": "nearest", "estimator": "sklearn.neighbors.KNeighborsClassifier", "params": {"n_neighbors": 2}}


def visits():
    return DESIGNS["unmarked_visits"](np.random.default_rng(0))[:2]


def in_one_fold(results):
    return results.splits["AD_vs_NC"].groupby(PERSON).fold.nunique().max() == 1


@pytest.mark.parametrize("column", ["PTID", "RID", "participant", "Subject ID", "patient_no"])
def test_a_column_that_plainly_names_the_person_is_used_with_a_note(column):
    subjects, modalities = visits()
    subjects = subjects.assign(**{column: PERSON}).rename_axis("scan")
    results = quick_study(subjects, modalities, methods=[KNN])
    assert in_one_fold(results) and main_auc(results)["nearest"] < 0.65
    assert results.findings.tasks[0].scored == {"positive": 50, "negative": 50}
    assert any(f"By the column {column!r}, the 300 rows are of 100 people" in text for text in results.warnings)
    assert not any("look like repeats" in text for text in results.warnings)


def test_such_a_column_in_a_modalitys_table_is_used_too_and_is_no_feature():
    subjects, modalities = visits()
    results = quick_study(subjects, {"MRI": modalities["MRI"].assign(RID=PERSON)})
    assert in_one_fold(results) and "RID" not in results.models["AD_vs_NC"].features["MRI"]


def test_bids_sessions_name_the_person():
    subjects, modalities = visits()
    ids = [f"sub-{person}_ses-{row // 100}" for row, person in enumerate(PERSON)]
    results = quick_study(subjects.set_axis(ids), {"MRI": modalities["MRI"].set_axis(ids)}, methods=[KNN])
    assert results.findings.tasks[0].cohort.people == 100


def test_a_column_that_says_what_kind_of_subject_names_nobody():
    subjects, modalities = study_frames()
    results = quick_study(subjects.assign(patient=subjects.label == "AD"), modalities, methods=["zero"])
    assert results.findings.tasks[0].cohort.people == 60


def test_a_named_person_stays_together_in_inner_folds_and_in_the_calibration():
    subjects, modalities = visits()
    own = KNN | {"grid": {"n_neighbors": [1, 2]}}
    results = quick_study(
        {"table": subjects.assign(who=PERSON), "person": "who"}, modalities, methods=["vahl_plus", own]
    )
    assert in_one_fold(results) and main_auc(results).between(0.35, 0.65).all()
    assert results.predictions.query("method == 'vahl_plus'").score.std() < 0.6  # it would be sure of itself
    assert results.findings.tasks[0].metrics.subjects.eq(100).all()


def test_naming_the_id_column_says_that_nobody_has_several_rows():
    subjects, modalities = visits()
    results = quick_study({"table": subjects.assign(RID=PERSON), "person": "subject_id"}, modalities, methods=[KNN])
    assert not in_one_fold(results)


def test_identical_rows_are_one_person():
    results = quick_study(*DESIGNS["copies"](np.random.default_rng(0))[:2], methods=[KNN])
    assert in_one_fold(results) and any("By identical values" in text for text in results.warnings)


def test_rows_that_only_look_alike_are_said_to_beside_the_answer():
    assert "look like repeats" in quick_study(*visits(), methods=[KNN]).warnings[0]


def test_given_splits_that_divide_a_person_are_refused_or_mended():
    subjects, modalities = visits()
    splits = pd.DataFrame({"repeat": 1, "fold": np.arange(300) % 3}, subjects.index)
    settings = {"methods": [KNN], "evaluation": {"splits": splits, "inner_folds": 2}}
    results = quick_study(subjects.assign(RID=PERSON), modalities, **settings)
    assert in_one_fold(results) and any("200 rows of the given splits are moved" in text for text in results.warnings)
    with pytest.raises(InputError, match="divides the person of 'S000'"):
        quick_study({"table": subjects.assign(RID=PERSON), "person": "RID"}, modalities, **settings)


def test_a_person_who_was_seen_at_two_sites_is_held_out_whole():
    subjects, modalities = visits()
    site = np.where(np.arange(300) == 299, 0, PERSON // 34)
    evaluation = {"group": "site", "leave_one_group_out": True, "inner_folds": 2}
    assert in_one_fold(
        quick_study(subjects.assign(RID=PERSON, site=site), modalities, methods=[KNN], evaluation=evaluation)
    )


def coarse_tables(rng):
    score = rng.integers(20, 31, (400, 1))
    filled = rng.normal(size=(400, 6))
    filled[:60] = filled.mean(axis=0)
    items = np.clip((2 * rng.normal(size=(400, 1)) + rng.normal(size=(400, 20))).round(), -1, 2)
    derived = np.hstack([score, (score - 25) / 3.1415, np.exp(-score / 7), score**2])
    head = rng.normal(1500, 170, (400, 1))
    scaled = np.hstack([head.round(), (1755 / head).round(3), rng.normal(0.73, 0.04, (400, 1)).round(3)])
    scaled[1] = scaled[0]  # two such values agree by chance about once in a cohort
    return {
        "scaled": scaled,
        "derived": derived,
        "filled": filled,
        "items": items,
        "genes": rng.binomial(2, 0.3, (400, 6)).astype(float),
    }


def test_rows_that_agree_by_chance_or_by_being_filled_in_are_not_joined():
    assert len(set(identical_rows(coarse_tables(np.random.default_rng(0))))) == 400


def test_a_few_precise_values_or_many_coarse_ones_tell():
    rng = np.random.default_rng(0)
    for X in (rng.normal(size=(200, 3)).round(4), rng.integers(5, size=(200, 30)).astype(float)):
        who = identical_rows({"one": np.vstack([X, X[:1]])})
        assert len(set(who)) == 200 and who[0] == who[-1]


@pytest.mark.parametrize(("width", "noise", "rows"), [(4, 0.1, 3), (20, 0.5, 2), (200, 1.2, 2)])
def test_repeats_are_told_from_strangers(width, noise, rows):
    rng, person = np.random.default_rng(0), np.arange(240) // rows
    y, everyone = person % 2, np.arange(240)
    repeats = rng.normal(size=(240, width))[person] + noise * rng.normal(size=(240, width))
    assert look_like_repeats({"MRI": repeats}, everyone, y)
    assert not look_like_repeats({"MRI": repeats}, person, y)
    assert not look_like_repeats(
        {"MRI": rng.normal(size=(240, width)) + y[:, None]} | coarse_tables_of(240), everyone, y
    )


def coarse_tables_of(n):
    return {name: X[-n:] for name, X in coarse_tables(np.random.default_rng(1)).items()}
