import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from support import as_cohort, incomplete_cohort
from viewalign.core.folds import Split, draw_folds
from viewalign.core.target import TwoClasses
from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.evaluation.scorers.auc import auc
from viewalign.models.base import Classifier
from viewalign.models.registry import METHODS

ONE = {"all": slice(None)}


@pytest.mark.parametrize("name", [name for name in METHODS if "two_classes" in METHODS[name].serves])
def test_flipping_a_held_out_folds_labels_leaves_its_scores_identical(name):
    X, y = incomplete_cohort(120)
    folds = draw_folds(y, 3, [0])
    grid = {setting: values[len(values) // 2 :][:2] for setting, values in METHODS[name].default_grid(3).items()}
    cohort = as_cohort(X, confounders=np.random.default_rng(0).normal(size=(120, 1)))
    experiment = MethodExperiment(METHODS[name].estimator, cohort, grid)
    plain, flipped = (
        cross_validate(experiment, TwoClasses(labels), Split(folds, 2, [0]))
        for labels in (y, np.where(folds == 2, 1 - y, y))
    )
    np.testing.assert_array_equal(plain[1].prediction.scores, flipped[1].prediction.scores)
    np.testing.assert_array_equal(plain[1].tuning, flipped[1].tuning)
    assert plain[1].chosen == flipped[1].chosen
    assert not np.array_equal(plain[0].prediction.scores, flipped[0].prediction.scores)


class OneColumn(Classifier):
    def __init__(self, modalities=None, column=0):
        self.modalities = modalities
        self.column = column

    def _fit(self, X, y):
        pass

    def _score(self, X):
        return X[:, self.column]


def spy_on_training():
    """A method whose one feature is the row number, and the rows, features and groups of each of its fits."""
    fits = []

    class Spy(OneColumn):
        adjusts_its_target = True

        def train(self, X, target, cohort):
            fits.append((X, target.values, cohort.groups))
            return super().train(X, target, cohort)

    return Spy(), fits


def test_settings_are_chosen_on_the_training_subjects_alone():
    y = np.tile([0, 1], 30)
    folds = np.repeat([1, 2], 30)
    # Column 0 is right in fold 1 and wrong in fold 2; column 1 the other way round.
    X = np.column_stack([np.where(folds == 1, y, -y), np.where(folds == 2, y, -y)]).astype(float)
    experiment = MethodExperiment(OneColumn(), as_cohort(X, ONE), {"column": [0, 1]})
    results = cross_validate(experiment, TwoClasses(y), Split(folds, 3, [0]))
    assert [result.chosen["column"] for result in results] == [1, 0]
    assert results[0].tuning == [0, 1]
    np.testing.assert_array_equal(results[0].prediction.scores, X[folds == 1, 1])


def test_every_fit_gets_its_own_rows_labels_and_groups_and_no_row_that_it_scores():
    rng = np.random.default_rng(0)
    y, groups = rng.integers(2, size=60), np.arange(60) // 3
    method, fits = spy_on_training()
    split = Split(draw_folds(y, 2, [0], groups), 2, [0], groups)
    cohort = as_cohort(np.tile(np.arange(60.0), (2, 1)).T, ONE, groups=groups)
    cross_validate(MethodExperiment(method, cohort, {"column": [0, 1]}), TwoClasses(y), split)
    rows = [X[:, 0].astype(int) for X, _, _ in fits]
    for own, (_, labels, given) in zip(rows, fits, strict=True):
        np.testing.assert_array_equal(labels, y[own])
        np.testing.assert_array_equal(given, groups[own])
        assert set(np.bincount(groups[own])) <= {0, 3}
    first_inner, second_inner, outer = rows[0], rows[2], rows[-2]
    assert sorted([*first_inner, *second_inner]) == outer.tolist() == np.flatnonzero(split.folds != 1).tolist()


def test_confounders_are_regressed_out_by_the_training_rows_alone():
    rng = np.random.default_rng(0)
    y, folds, age = np.tile([0, 1], 20), np.repeat([1, 2], 20), rng.normal(70, 5, (40, 1))
    X = rng.normal(size=(40, 2)) + np.where(folds == 1, 3, -1)[:, None] * (age - 70)
    method, fits = spy_on_training()
    experiment = MethodExperiment(method, as_cohort(X, ONE, confounders=age), {"column": [0, 1]})
    first = cross_validate(experiment, TwoClasses(y), Split(folds, 2, [0]))[0]
    line = LinearRegression().fit(age[folds == 2], X[folds == 2])
    expected = (X - line.predict(age) + X[folds == 2].mean(axis=0))[folds == 1]
    np.testing.assert_allclose(first.prediction.scores, expected[:, first.chosen["column"]], atol=1e-6)
    inner = Split(folds, 2, [0]).inner(1, TwoClasses(y[folds == 2]))
    np.testing.assert_allclose(LinearRegression().fit(age[folds == 2][inner != 1], fits[0][0]).coef_, 0, atol=1e-6)


def test_a_setting_that_gives_everyone_one_score_is_never_chosen_over_one_that_ranks():
    y = np.tile([0, 1], 20)
    experiment = MethodExperiment(OneColumn(), as_cohort(np.column_stack([0.0 * y, -y]), ONE), {"column": [0, 1]})
    results = cross_validate(experiment, TwoClasses(y), Split(np.repeat([1, 2], 20), 2, [0]))
    assert [result.chosen["column"] for result in results] == [1, 1]


@pytest.mark.parametrize("name", ["vahl_plus", "vahl", "logistic", "msc"])
def test_adjusting_on_controls_and_harmonising_read_no_held_out_label(name):
    X, y = incomplete_cohort(120)
    rng, folds = np.random.default_rng(0), draw_folds(y, 3, [0])
    cohort = as_cohort(X, confounders=rng.normal(size=(120, 1)), sites=np.eye(3)[rng.integers(3, size=120)])
    grid = {setting: values[-2:] for setting, values in list(METHODS[name].default_grid(3).items())[:1]}
    plain, flipped = (
        cross_validate(MethodExperiment(METHODS[name].estimator, cohort, grid), target, Split(folds, 2, [0]))
        for target in (TwoClasses(labels, labels == 0) for labels in (y, np.where(folds == 2, 1 - y, y)))
    )
    np.testing.assert_array_equal(plain[1].prediction.scores, flipped[1].prediction.scores)
    assert not np.array_equal(plain[0].prediction.scores, flipped[0].prediction.scores)


def test_a_score_that_is_no_number_is_a_failure():
    X, y = incomplete_cohort(30)
    with pytest.raises(ArithmeticError, match="not a finite number"):
        mean_auc(MethodExperiment(OneColumn(column=11), as_cohort(X)), y)


def test_folds_are_stratified_and_seeded():
    y = (np.arange(103) < 31).astype(int)
    folds = draw_folds(y, 5, [7, 1])
    assert all(np.ptp(np.bincount(folds[y == label])[1:]) <= 1 for label in (0, 1))
    np.testing.assert_array_equal(folds, draw_folds(y, 5, [7, 1]))
    assert not np.array_equal(folds, draw_folds(y, 5, [7, 2]))


@pytest.mark.parametrize("n_groups", [4, 30])
def test_groups_stay_together_in_outer_and_inner_folds(n_groups):
    rng = np.random.default_rng(0)
    y, groups = rng.integers(2, size=120), rng.integers(n_groups, size=120)
    split = Split(draw_folds(y, 4, [0], groups), 5, [0], groups)
    training = split.folds != 1
    for folds, own in ((split.folds, groups), (split.inner(1, TwoClasses(y[training])), groups[training])):
        assert len(set(folds)) >= 3
        assert all(len(set(folds[own == group])) == 1 for group in set(own))


def mean_auc(experiment, y):
    results = cross_validate(experiment, TwoClasses(y), Split(draw_folds(y, 5, [0]), 2, [0]))
    return np.mean([auc(y[result.held_out], result.prediction.scores) for result in results])


@pytest.mark.parametrize("name", ["vahl_plus", "vahl", "logistic", "boosting", "msc"])
def test_an_effect_of_age_alone_vanishes_when_age_is_regressed_out_and_a_real_one_stays(name):
    noise, y = incomplete_cohort(400, shift=0)
    age = np.random.default_rng(1).normal(70 + 8 * y, 5)[:, None]
    aged = noise + 0.2 * age

    def found(X, **more):
        return mean_auc(MethodExperiment(METHODS[name].estimator, as_cohort(X, **more)), y)

    assert found(aged) > 0.75
    assert abs(found(aged, confounders=age) - 0.5) < 0.08
    assert found(aged + 2 * y[:, None] * np.tile([1, -1], 6), confounders=age) > 0.8


def test_complete_case_methods_cover_only_complete_cases():
    X, y = incomplete_cohort(120)
    for name in ("svm", "mk_svm", "vahl_complete"):
        experiment = MethodExperiment(METHODS[name].estimator, as_cohort(X))
        results = cross_validate(experiment, TwoClasses(y), Split(draw_folds(y, 3, [0]), 2, [0]))
        scored = np.concatenate([result.held_out for result in results])
        np.testing.assert_array_equal(np.sort(scored), np.flatnonzero(~np.isnan(X).any(axis=1)))
