import numpy as np
import pytest

from support import MODALITIES, incomplete_cohort
from viewalign.core.folds import Split, draw_folds
from viewalign.evaluation.cross_validation import Experiment, cross_validate, permuted_auc
from viewalign.evaluation.metrics import auc
from viewalign.models.base import Method
from viewalign.models.registry import METHODS


@pytest.mark.parametrize("name", METHODS)
def test_flipping_a_held_out_folds_labels_leaves_its_scores_identical(name):
    X, y = incomplete_cohort(120)
    folds = draw_folds(y, 3, [0])
    method = METHODS[name].estimator.configured(modalities=MODALITIES)
    grid = {setting: values[len(values) // 2 :][:2] for setting, values in METHODS[name].default_grid(3).items()}
    experiment = Experiment(method, X, grid, nuisance=np.random.default_rng(0).normal(size=(120, 1)))
    plain, flipped = (
        cross_validate(experiment, labels, Split(folds, 2, [0])) for labels in (y, np.where(folds == 2, 1 - y, y))
    )
    np.testing.assert_array_equal(plain[1].outcome.scores, flipped[1].outcome.scores)
    assert plain[1].chosen == flipped[1].chosen
    assert not np.array_equal(plain[0].outcome.scores, flipped[0].outcome.scores)


class OneColumn(Method):
    def __init__(self, modalities=None, column=0):
        self.modalities = modalities
        self.column = column

    def _fit(self, X, y):
        pass

    def _score(self, X):
        return X[:, self.column]


def test_settings_are_chosen_on_the_training_subjects_alone():
    y = np.tile([0, 1], 30)
    folds = np.repeat([1, 2], 30)
    # Column 0 is right in fold 1 and wrong in fold 2; column 1 the other way round.
    X = np.column_stack([np.where(folds == 1, y, -y), np.where(folds == 2, y, -y)]).astype(float)
    results = cross_validate(Experiment(OneColumn(), X, {"column": [0, 1]}), y, Split(folds, 3, [0]))
    assert [result.chosen["column"] for result in results] == [1, 0]
    assert [point["AUC"] for point in results[0].inner_auc] == [0, 1]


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
    for folds in (split.folds, *(split.inner(y, fold) for fold in split.numbers)):
        assert len(set(folds)) >= 4
        assert all(len(set(folds[groups == group])) == 1 for group in set(groups))


def mean_auc(experiment, y):
    results = cross_validate(experiment, y, Split(draw_folds(y, 5, [0]), 2, [0]))
    return np.mean([auc(y[result.held_out], result.outcome.scores) for result in results])


@pytest.mark.parametrize("name", ["vahl", "logistic", "boosting", "msc"])
def test_an_effect_of_age_alone_vanishes_when_age_is_regressed_out_and_a_real_one_stays(name):
    noise, y = incomplete_cohort(400, shift=0)
    age = np.random.default_rng(1).normal(70 + 8 * y, 5)[:, None]
    method = METHODS[name].estimator.configured(modalities=MODALITIES)
    aged = noise + 0.2 * age
    assert mean_auc(Experiment(method, aged, {}), y) > 0.75
    assert abs(mean_auc(Experiment(method, aged, {}, nuisance=age), y) - 0.5) < 0.08
    assert mean_auc(Experiment(method, aged + 2 * y[:, None] * np.tile([1, -1], 6), {}, nuisance=age), y) > 0.8


def test_complete_case_methods_cover_only_complete_cases():
    X, y = incomplete_cohort(120)
    for name in ("svm", "mk_svm", "vahl_complete"):
        experiment = Experiment(METHODS[name].estimator.configured(modalities=MODALITIES), X, {})
        scored = [result.held_out for result in cross_validate(experiment, y, Split(draw_folds(y, 3, [0]), 2, [0]))]
        np.testing.assert_array_equal(np.sort(np.concatenate(scored)), np.flatnonzero(~np.isnan(X).any(axis=1)))


def test_shuffled_labels_give_chance():
    X, y = incomplete_cohort(120)
    experiment = Experiment(METHODS["zero"].estimator.configured(modalities=MODALITIES), X, {})
    aucs = [permuted_auc(experiment, y, Split(draw_folds(y, 3, [0]), 2, [0]), number) for number in range(20)]
    assert len(set(aucs)) > 15 and abs(np.mean(aucs) - 0.5) < 0.05 and max(aucs) < mean_auc(experiment, y)
