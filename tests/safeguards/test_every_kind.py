"""Several classes, a measurement and a time are guarded as two classes are."""

import numpy as np
import pandas as pd
import pytest

from support import (
    NEW_KINDS,
    as_cohort,
    as_frames,
    graded_cohort,
    incomplete_cohort,
    kind_study,
    main_metric,
    outcomes,
    target_of,
)
from viewalign.core.folds import Split, draw_folds
from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.evaluation.permutation import shuffled
from viewalign.models.registry import METHODS

SERVED = [(name, kind) for kind in NEW_KINDS for name, entry in METHODS.items() if kind in entry.serves]
LINEAR = {"classes": "logistic", "numeric": "ridge", "time_to_event": "cox"}
GRIDS = {"logistic": {"C": [0.1], "l1_ratio": [0]}, "boosting": {"max_depth": [2], "max_iter": [20]}}


def rivals(kind):
    return {"methods": ["vahl_plus", LINEAR[kind], "boosting"], "grids": GRIDS}


@pytest.mark.parametrize(("name", "kind"), SERVED)
def test_changing_a_held_out_folds_outcomes_leaves_all_of_its_predictions_identical(name, kind):
    (X, columns), (_, others), folds = graded_cohort(120), graded_cohort(120, 1), np.arange(120) % 3
    changed = {column: np.where(folds == 1, others[column], values) for column, values in columns.items()}
    grid = {setting: values[:2] for setting, values in list(METHODS[name].default_grid(3).items())[:1]}
    cohort = as_cohort(X, confounders=np.random.default_rng(0).normal(size=(120, 1)))
    experiment = MethodExperiment(METHODS[name].estimator.configured(max_iter=10), cohort, grid)
    plain, other = (
        cross_validate(experiment, target_of(kind, each), Split(folds, 2, [0])) for each in (columns, changed)
    )
    for part in ("scores", "interval" if kind == "numeric" else "probability"):
        np.testing.assert_array_equal(getattr(plain[1].prediction, part), getattr(other[1].prediction, part))
        assert not np.array_equal(getattr(plain[0].prediction, part), getattr(other[0].prediction, part))
    np.testing.assert_array_equal(plain[1].tuning, other[1].tuning)


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_every_method_finds_a_signal_and_none_finds_one_in_noise(kind):
    real, null = (kind_study(kind, *as_frames(*graded_cohort(300, signal=each)), **rivals(kind)) for each in (0.6, 0))
    for method in rivals(kind)["methods"]:
        assert main_metric(real, method).low > 0.1
        assert main_metric(null, method).low < 0 and abs(main_metric(null, method)["mean"]) < 0.12
    assert any("not shown to do better than chance" in text for text in null.warnings)


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_an_effect_of_age_alone_vanishes_when_age_is_regressed_out(kind):
    noise, _ = incomplete_cohort(450, shift=0)
    rng = np.random.default_rng(1)
    age = rng.normal(size=450)
    # Subtracting a slope from a yes or a no writes the age into it, where trees can read it.
    signs = np.heaviside(noise + 0.5 * age[:, None], 0)
    tables = as_frames(signs, outcomes(0.8 * age + rng.normal(0, 0.6, 450)) | {"age": age})
    plain, adjusted = kind_study(kind, *tables), kind_study(kind, *tables, regress_out=["age"], **rivals(kind))
    assert main_metric(plain)["mean"] > 0.1
    assert max(main_metric(adjusted, method)["mean"] for method in rivals(kind)["methods"]) < 0.06


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_repeated_scans_of_noise_stay_at_chance(kind):
    (X, columns), person = graded_cohort(100, signal=0), np.repeat(np.arange(100), 3)
    repeated = X[person] + np.random.default_rng(0).normal(0, 0.05, (300, 12))
    subjects, modalities = as_frames(repeated, pd.DataFrame(columns).iloc[person].to_dict("list"))
    unnamed = kind_study(kind, subjects, modalities)
    assert main_metric(unnamed)["mean"] > 0.2 and any("look like repeats" in text for text in unnamed.warnings)
    named = kind_study(kind, {"table": subjects.assign(who=person), "person": "who"}, modalities)
    assert main_metric(named)["mean"] < 0.12 and named.findings.tasks[0].cohort.people == 100


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_who_has_which_modality_is_not_learnt_and_the_control_shows_it(kind):
    X, _ = incomplete_cohort(400, shift=0)
    lacking = np.isnan(X[:, [6, 10]]).sum(axis=1)
    results = kind_study(kind, *as_frames(X, outcomes((lacking - lacking.mean()) / lacking.std())))
    assert main_metric(results, "availability").low > 0.1 > main_metric(results)["mean"]


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_shuffles_find_a_signal(kind):
    evaluation = {"folds": 2, "repeats": 1, "inner_folds": 2, "permutations": 9}
    results = kind_study(
        kind, *as_frames(*graded_cohort(90)), evaluation=evaluation, methods=[LINEAR[kind]], grids=GRIDS
    )
    assert results.findings.tasks[0].permutation.p == pytest.approx(0.1)


def test_a_shuffle_keeps_each_time_with_its_event_and_each_persons_course_together():
    X, columns = graded_cohort(120)
    target, people = target_of("time_to_event", columns), np.arange(120) // 2
    split = Split(draw_folds(target.strata, 3, [0], people), 2, [0], people)
    found = shuffled(target, as_cohort(X, people=people), split, 0)

    def courses(outcome):
        return np.column_stack([outcome.values, outcome.event]).reshape(60, 4).tolist()

    assert courses(found) != courses(target) and sorted(courses(found)) == sorted(courses(target))


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_a_shuffle_keeps_what_a_confounder_explains(kind):
    age = np.random.default_rng(0).normal(size=600)
    target, cohort = target_of(kind, outcomes(age)), as_cohort(np.zeros((600, 12)), confounders=age[:, None])
    found = shuffled(target, cohort, Split(np.arange(600) % 3, 2, [0]), 0)
    before, after = (np.corrcoef(each.values, age)[0, 1] for each in (target, found))
    assert after / before > 0.75 and np.mean(found.values != target.values) > 0.2
