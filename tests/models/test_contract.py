"""What every estimator promises."""

import inspect
import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

import viewalign
from support import MODALITIES, as_cohort, incomplete_cohort
from viewalign.core.target import TwoClasses
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.models.base import Classifier, Trial
from viewalign.models.registry import METHODS

X, y = incomplete_cohort(150)
TRAIN, TEST = slice(110), slice(110, None)
ORDERED = {"isfs": 0.97, "msc": 0.99}  # a bootstrap, and a selection that is solved only roughly


@pytest.fixture(params=[name for name, entry in METHODS.items() if isinstance(entry.estimator, Classifier)])
def name(request):
    return request.param


@pytest.fixture
def method(name):
    return METHODS[name].estimator.configured(modalities=MODALITIES)


def scores(method, X=X):
    return clone(method).fit(X[TRAIN], y[TRAIN]).decision_function(X[TEST])


def test_it_learns_and_is_repeatable_and_leaves_its_input_alone(name, method):
    given = X.copy()
    first = scores(method, given)
    np.testing.assert_array_equal(given, X)
    np.testing.assert_array_equal(first, scores(pickle.loads(pickle.dumps(method))))
    assert getattr(viewalign, type(method).__name__) is type(method)
    covered = ~np.isnan(X[TEST]).any(axis=1) | (not method.complete_cases_only)
    assert name == "availability" or roc_auc_score(y[TEST][covered], first[covered]) > 0.75


def test_only_a_transductive_method_depends_on_who_else_is_scored(method):
    fitted = method.fit(X[TRAIN], y[TRAIN])
    together, alone = fitted.decision_function(X[TEST])[:9], fitted.decision_function(X[TEST][:9])
    assert np.allclose(together, alone, atol=1e-9) != method.transductive
    np.testing.assert_allclose(fitted.decision_function(X[TEST][::-1])[::-1][:9], together, atol=1e-6)


def test_the_order_of_training_rows_does_not_matter(name, method):
    order = np.random.default_rng(0).permutation(110)
    shuffled = clone(method).fit(X[order], y[order]).decision_function(X[TEST])
    assert np.corrcoef(shuffled, scores(method))[0, 1] > ORDERED.get(name, 0.999)


def test_units_and_modality_names_do_not_matter(method):
    renamed = method.configured(modalities=dict(zip("zyx", MODALITIES.values(), strict=True)))
    np.testing.assert_allclose(scores(renamed, X * np.logspace(-3, 3, 12) + 5), scores(method), atol=1e-6)


def test_awkward_columns_and_unseen_patterns_give_finite_scores(method):
    awkward = X.copy()
    awkward[:, 0], awkward[TRAIN, 1], awkward[::7, 2], awkward[5] = 3, np.nan, np.nan, awkward[4]
    awkward[-3:, :10], awkward[-3:, 10:] = np.nan, 1
    assert np.isfinite(scores(method, awkward)).all()


def test_labels_of_any_type_and_misuse(method):
    with pytest.raises(NotFittedError):
        method.predict(X)
    method.fit(X[TRAIN], np.array(["control", "patient"])[y[TRAIN]])
    np.testing.assert_array_equal(method.predict(X[TEST]) == "patient", method.decision_function(X[TEST]) > 0)
    with pytest.raises(ValueError, match="features"):
        method.predict(X[:, 1:])
    with pytest.raises(ValueError, match="binary"):
        method.fit(X, np.arange(150) % 3)


def test_it_works_in_a_pipeline_and_a_grid_search(name, method):
    grid = {f"model__{key}": values[-2:] for key, values in list(METHODS[name].default_grid(3).items())[:1]}
    search = GridSearchCV(
        Pipeline([("scale", StandardScaler()), ("model", method)]), grid, cv=2, scoring="roc_auc", error_score="raise"
    )
    assert search.fit(X, y).predict(X[:5]).shape == (5,)


def test_batched_trials_equal_plain_fits(name, method):
    grid = [{key: values[pick] for key, values in METHODS[name].default_grid(3).items()} for pick in (-1, 1)]
    trial = Trial(np.arange(110), TwoClasses(y[TRAIN]), np.arange(110, 150), grid)
    for point, prediction in zip(grid, MethodExperiment(method, as_cohort(X)).run([trial])[0], strict=True):
        np.testing.assert_allclose(prediction.scores, scores(method.at(point)), atol=1e-7)


def test_only_a_transductive_method_takes_minus_one_as_unlabelled(method):
    partly = np.where(np.arange(150) < 110, y, -1)
    if method.transductive:
        assert method.fit(X, partly).classes_.tolist() == [0, 1]
    else:
        with pytest.raises(ValueError, match="binary"):
            method.fit(X, partly)


def test_its_docstring_explains_every_parameter(method):
    assert [name for name in method.get_params() if f"\n{name} : " not in inspect.getdoc(method)] == []


@pytest.mark.parametrize(
    "method",
    [viewalign.IMSF(loss="logit"), viewalign.SubsetEnsemble(fusion="eror"), viewalign.MultiKernelSVM(weights=[1, 1])],
)
def test_a_misspelt_setting_is_refused(method):
    with pytest.raises(ValueError, match=r"must be|needs a number"):
        method.fit(X, y)
