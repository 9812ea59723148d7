"""Cohorts in which something other than the disease goes along with the diagnosis. An honest AUC is 0.5."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from null_designs import DESIGNS
from support import as_cohort, main_auc, quick_study, study_frames
from viewalign import Availability, InputError, VAHLPlus, load_model
from viewalign.core.target import TwoClasses
from viewalign.models.pipeline import fit_pipeline
from viewalign.models.registry import METHODS
from viewalign.preprocessing.confounding import balanced_draws

ONE = {"all": slice(None)}
FOREST = {"name": "forest", "estimator": "sklearn.ensemble.RandomForestClassifier", "params": {"n_estimators": 30}}
GRIDS = {
    "boosting": {"max_depth": 3, "max_iter": 40},
    "vahl": {"mu": 1, "lam": 100},
    "logistic": {"C": 1, "l1_ratio": 0},
}


def study(design, seed=0, **settings):
    subjects, modalities, own = DESIGNS[design](np.random.default_rng(seed))
    return quick_study(subjects, modalities, grids=GRIDS, **own | settings)


@pytest.mark.parametrize("design", ["age_in_discrete_features", "site_in_capped_features", "site_harmonised"])
def test_no_method_reads_back_what_is_regressed_out_or_harmonised(design):
    methods = ["vahl_plus", "boosting", "vahl", FOREST]
    aucs = pd.DataFrame(main_auc(study(design, seed, methods=methods, controls=False)) for seed in range(3))
    assert aucs.mean().between(0.42, 0.58).all(), aucs


@pytest.mark.parametrize("design", ["blank_block", "blank_at_random", "one_blank_column", "missing_modality"])
def test_vahl_plus_learns_nothing_from_gaps_which_the_control_sees(design):
    results = [study(design, seed) for seed in range(3)]
    aucs = pd.DataFrame(map(main_auc, results)).mean()
    assert 0.42 < aucs["vahl_plus"] < 0.58 and aucs["availability"] > 0.68
    assert any("the pattern of missing values predicts the class" in text for text in results[0].warnings)


def test_the_report_names_the_rivals_that_may_gain_from_gaps():
    results = study("blank_block", methods=["boosting"])
    assert main_auc(results)["boosting"] > 0.7 and any("can flatter boosting" in text for text in results.warnings)


def test_the_control_finds_one_telling_cell_among_many():
    rng, y = np.random.default_rng(0), np.arange(1200) % 2
    X = np.where(rng.random((1200, 100)) < 0.1, np.nan, 1)
    X[:, 7] = np.where(rng.random(1200) < 0.1 + 0.7 * y, np.nan, 1)
    assert roc_auc_score(y[200:], Availability().fit(X[:200], y[:200]).decision_function(X[200:])) > 0.8


@pytest.mark.parametrize("columns", [slice(5, 6), slice(6, 8)])
def test_a_value_or_a_modality_that_only_cases_have_costs_the_others_nothing(columns):
    rng, y = np.random.default_rng(0), np.arange(1200) % 2
    X = rng.normal(size=(1200, 8)) + y[:, None] * (np.arange(8) < 2)
    X[y == 0, columns] = np.nan
    scores = VAHLPlus({"MRI": slice(6), "CSF": slice(6, 8)}).fit(X[:200], y[:200]).decision_function(X[200:])
    assert roc_auc_score(y[200:], scores) == pytest.approx(0.84, abs=0.04)


def test_balanced_draws_are_balanced_and_drop_few_when_there_is_nothing_to_balance():
    rng, y = np.random.default_rng(0), (np.arange(2000) % 3 == 0).astype(int)
    curved, unrelated = rng.normal(70, 4 + 6 * y)[:, None], rng.normal(size=(2000, 1))
    for kept in balanced_draws(curved, TwoClasses(y), 3):
        assert roc_auc_score(y[kept], np.abs(curved[kept, 0] - 70)) == pytest.approx(0.5, abs=0.03)
        assert y[kept].mean() == pytest.approx(1 / 3, abs=0.02)
    assert balanced_draws(unrelated, TwoClasses(y), 1)[0].mean() > 0.9


def test_a_confounders_gaps_and_the_middle_of_its_few_values_are_balanced_too():
    rng, y = np.random.default_rng(0), np.arange(2000) % 2
    age = np.where(rng.random(2000) < 0.1 + 0.5 * y, np.nan, rng.normal(size=2000))
    alleles = np.where(rng.random(2000) < 0.2 + 0.5 * y, 1, rng.choice([0, 2], 2000))
    (kept,) = balanced_draws(np.column_stack([age, alleles]), TwoClasses(y), 1)
    for sign in (np.isnan(age), alleles == 1):
        assert roc_auc_score(y[kept], sign[kept]) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("name", ["vahl_plus", "logistic"])
def test_slopes_from_the_controls_keep_the_disease_that_goes_along_with_age(name):
    rng, y = np.random.default_rng(0), np.arange(2300) % 2
    age = rng.normal(70 + 8 * y, 5)[:, None]
    cohort = as_cohort(rng.normal(size=(2300, 4)) + 0.2 * age + 0.7 * y[:, None], ONE, confounders=age)

    def auc(target):
        fitted = fit_pipeline(METHODS[name].estimator, cohort.rows(slice(300)), target.rows(slice(300)))
        return roc_auc_score(y[300:], fitted.predict(cohort.rows(slice(300, None))).scores)

    assert auc(TwoClasses(y, y == 0)) > max(0.8, auc(TwoClasses(y)) + 0.05)


def test_adjust_on_may_name_a_label_outside_the_task(tmp_path):
    subjects, modalities = study_frames(120)
    age = np.random.default_rng(0).normal(70, 5, 120)
    subjects = subjects.assign(age=age, label=np.where(np.arange(120) < 40, "healthy", subjects.label))
    model = quick_study(subjects, modalities, regress_out=["age"], adjust_on="healthy").models["AD_vs_NC"]
    (adjustment,) = model._frozen.pipeline.preprocessing.steps
    slope = np.polyfit(age[:40], modalities["MRI"].x0[:40], 1)[0]
    assert adjustment.slopes[0, 0] * adjustment.scaling.factor[0] == pytest.approx(slope)


def test_the_answer_says_when_the_auc_is_the_sites():
    results = study("scanner_offset")
    assert main_auc(results)["vahl_plus"] > 0.75 and main_auc(results)["site"] > 0.75
    answer = results.findings.answer.numbers.set_index("metric")
    assert answer.low["AUC within sites"] < 0.5 < answer.high["AUC within sites"]
    assert "the AUC is the site's" in results.warnings[0]


@pytest.mark.parametrize(("column", "settings"), [("Centre ID", {"covariates": ["centre_id"]}), ("where", {})])
def test_a_real_signal_is_not_blamed_on_numbered_sites(column, settings):
    subjects, modalities = study_frames(90)
    table = {"table": subjects.assign(**{column: np.arange(90) % 3})} | ({} if settings else {"site": column})
    results = quick_study(table, modalities, methods=["zero"], **settings)
    assert "site" in main_auc(results) and not any("site's" in text for text in results.warnings)
    rows = results.predictions.query("method == 'zero'")
    blocks = [block for _, block in rows.groupby(["fold", rows.subject_id.str[1:].astype(int) % 3])]
    pairs = [block.y_true.sum() * (1 - block.y_true).sum() for block in blocks]
    expected = np.average([roc_auc_score(block.y_true, block.score) for block in blocks], weights=pairs)
    assert results.findings.tasks[0].within_sites["mean"][0] == pytest.approx(expected)


def test_vahl_plus_works_with_three_sites_of_which_one_has_only_controls():
    subjects, modalities = study_frames(120, shift=1.5)
    site = np.where(
        (subjects.label == "NC") & (np.arange(120) % 3 == 0), "controls", np.where(np.arange(120) % 2, "a", "b")
    )
    evaluation = {"group": "site", "leave_one_group_out": True, "inner_folds": 2}
    results = quick_study(subjects.assign(site=site), modalities, evaluation=evaluation)
    assert main_auc(results)["vahl_plus"] > 0.9


def test_a_harmonised_model_keeps_its_sites_in_its_file_and_names_a_new_one(tmp_path, caplog):
    subjects, modalities = study_frames(120, shift=1.5)
    subjects["site"] = np.arange(120) % 2
    shifted = {"MRI": modalities["MRI"].add(10 * subjects.site, axis=0)}
    quick_study(subjects, shifted, harmonize={"site": "site"}).models["AD_vs_NC"].save(tmp_path / "model.npz")
    model = load_model(tmp_path / "model.npz")
    scores = model.predict(shifted, subjects).score
    assert roc_auc_score(subjects.label == "AD", scores) > 0.93 and "not harmonised" not in caplog.text
    assert model.predict(shifted, subjects.assign(site=7)).score.notna().all() and "not harmonised" in caplog.text


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"harmonize": {"site": "site", "keep": "label"}}, "the diagnosis cannot also be"),
        ({"harmonize": {"site": "site", "keep": "CDR"}}, "'CDR' nearly gives the diagnosis"),
        ({"harmonize": {"site": "site", "keep": "MMSE"}}, "'MMSE' nearly gives the diagnosis"),
        ({"harmonize": {"site": "ward"}}, "the disease cannot be told apart"),
        ({"regress_out": ["ward"]}, "the disease cannot be told apart"),
        ({"adjust_on": ["NC"]}, "adjust_on needs"),
        ({"regress_out": ["site"], "adjust_on": ["CN"]}, "adjust_on names the label 'CN'"),
    ],
)
def test_adjustments_that_cannot_be_sound_are_refused(settings, message):
    subjects, modalities = study_frames(90)
    case, noise = subjects.label == "AD", np.random.default_rng(0).normal(size=90)
    columns = {"site": np.arange(90) % 2, "CDR": case * (0.5 + (noise > 0)), "MMSE": 29 - 4 * case + noise}
    with pytest.raises(InputError, match=message):
        quick_study(subjects.assign(**columns, ward=np.where(case, "memory", "eye")), modalities, **settings)


def test_the_spectral_read_out_gains_nothing_from_a_site_that_is_regressed_out():
    spectral = {"primary": "assays", "secondary": "MRI", "p": [5], "r": [1], "ridge": [1]}
    found = []
    for seed in range(3):
        subjects, modalities, settings = DESIGNS["site_in_capped_features"](np.random.default_rng(seed))
        modalities["MRI"] = modalities["assays"].sample(frac=1, random_state=0).set_axis(subjects.index)
        results = quick_study(subjects, modalities, methods=["zero"], spectral=spectral, **settings)
        found.append(results.spectral["headline"].query("metric == 'AUC'")["mean"].mean())
    assert np.mean(found) == pytest.approx(0.5, abs=0.05)
