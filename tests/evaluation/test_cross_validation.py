import numpy as np
import pytest

from support import MODALITIES, incomplete_cohort
from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.folds import draw_folds
from viewalign.models.base import Method
from viewalign.models.registry import METHODS


@pytest.mark.parametrize("name", METHODS)
def test_flipping_a_held_out_folds_labels_leaves_its_scores_identical(name):
    X, y = incomplete_cohort(120)
    folds = draw_folds(y, 3, [0])
    method = METHODS[name].estimator.configured(modalities=MODALITIES)
    grid = {setting: values[:: max(len(values) - 1, 1)] for setting, values in METHODS[name].grid.items()}
    plain, flipped = (
        cross_validate(method, X, labels, folds, grid, 2, [0], {}) for labels in (y, np.where(folds == 2, 1 - y, y))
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
    results = cross_validate(OneColumn(), X, y, folds, {"column": [0, 1]}, 3, [0], {})
    assert [result.chosen["column"] for result in results] == [1, 0]
    assert [point["AUC"] for point in results[0].inner_auc] == [0, 1]


def test_folds_are_stratified_and_seeded():
    y = (np.arange(103) < 31).astype(int)
    folds = draw_folds(y, 5, [7, 1])
    assert all(np.ptp(np.bincount(folds[y == label])[1:]) <= 1 for label in (0, 1))
    np.testing.assert_array_equal(folds, draw_folds(y, 5, [7, 1]))
    assert not np.array_equal(folds, draw_folds(y, 5, [7, 2]))
