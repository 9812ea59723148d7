import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from support import MODALITIES, incomplete_cohort
from viewalign import VAHL
from viewalign.core.target import TwoClasses
from viewalign.models.base import Trial


def test_scoring_new_subjects_is_transduction_over_old_and_new():
    X, y = incomplete_cohort()
    together = VAHL(MODALITIES).fit(X, np.where(np.arange(120) < 90, y, -1))
    apart = VAHL(MODALITIES).fit(X[:90], y[:90])
    np.testing.assert_allclose(apart.decision_function(X[90:]), together.scores_[90:])
    np.testing.assert_array_equal(apart.predict(X[90:]), together.transduction_[90:])


def test_each_trial_and_grid_point_gets_the_scores_of_its_own_fit():
    X, y = incomplete_cohort(40)
    grid = [{"mu": mu, "lam": lam} for mu, lam in [(1, 100), (1, 1), (0.01, 10), (0.01, 100), (1, 10)]]
    hidden = [np.arange(40) % 3 == fold for fold in range(2)]
    trials = [Trial(np.flatnonzero(~rows), TwoClasses(y[~rows]), np.flatnonzero(rows), grid) for rows in hidden]
    for rows, found in zip(hidden, VAHL(MODALITIES, n_jobs=2).run_trials(X, trials, {}), strict=True):
        for point, prediction in zip(grid, found, strict=True):
            alone = VAHL(MODALITIES, **point).fit(X, np.where(rows, -1, y))
            np.testing.assert_array_equal(prediction.scores, alone.scores_[rows])


def test_unequal_classes_are_not_all_called_the_majority():
    X, y = incomplete_cohort(250, shift=2, share=0.2)
    predicted = VAHL(MODALITIES, lam=100).fit(X[:170], y[:170]).predict(X[170:])
    assert balanced_accuracy_score(y[170:], predicted) > 0.85


def test_minus_one_is_a_class_when_there_is_only_one_other():
    X, y = incomplete_cohort(60)
    signed = VAHL(MODALITIES).fit(X, 2 * y - 1)
    assert signed.classes_.tolist() == [-1, 1]
    np.testing.assert_array_equal(signed.scores_, VAHL(MODALITIES).fit(X, y).scores_)


def test_columns_can_be_named():
    X, y = incomplete_cohort(60)
    frame = pd.DataFrame(X).add_prefix("x").iloc[:, ::-1]
    named = {name: [f"x{column}" for column in columns] for name, columns in MODALITIES.items()}
    np.testing.assert_array_equal(VAHL(named).fit(frame, y).scores_, VAHL(MODALITIES).fit(X, y).scores_)


def test_subjects_outside_every_view_are_announced():
    X, y = incomplete_cohort(60)
    with pytest.warns(UserWarning, match="in no view"):
        fitted = VAHL(MODALITIES, views=[["PET"]]).fit(X, y)
    np.testing.assert_array_equal(fitted.scores_ == 0, np.isnan(X[:, 6]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"modalities": {"A": [0, 1], "B": [1]}}, "more than once"),
        ({"modalities": {"A": [99]}}, "12 columns"),
        ({"modalities": {"A": ["x"]}}, "no column names"),
        ({"modalities": MODALITIES, "views": [["PTE"]]}, "Did you mean 'PET'"),
        ({"mu": -1}, "mu >= 0"),
        ({"min_view_size": 100}, "No view"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        VAHL(**settings).fit(*incomplete_cohort(30))
