"""A user's own classifier among the methods."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from support import edit_config, quick_study, study_frames
from viewalign import InputError
from viewalign.orchestration.config_file import make_plan

SUBJECTS, MODALITIES = study_frames(90)
X, y = pd.concat(MODALITIES.values(), axis=1), (SUBJECTS.label == "AD").astype(int)


def first_fold(results, method):
    rows = results.predictions[(results.predictions.method == method) & (results.predictions.fold == 1)]
    return rows, X.drop(rows.subject_id), y.drop(rows.subject_id), X.loc[rows.subject_id]


def test_it_is_scikit_learns_pipeline_on_our_folds_and_in_our_tests():
    own = {"name": "mine", "estimator": "sklearn.linear_model.LogisticRegression", "grid": {"C": [1e-3, 1]}}
    results = quick_study(SUBJECTS, MODALITIES, methods=["zero", own])
    rows, known, labels, new = first_fold(results, "mine")
    C = results.chosen_settings.query("method == 'mine' and fold == 1 and setting == 'C'").value.item()
    expected = make_pipeline(StandardScaler(), SimpleImputer(), LogisticRegression(C=C)).fit(known, labels)
    np.testing.assert_allclose(rows.score, expected.decision_function(new), atol=1e-6)
    assert rows.subject_id.tolist() == first_fold(results, "zero")[0].subject_id.tolist()
    assert "mine" in results.findings.tasks[0].comparisons.method.tolist()


def test_one_that_takes_nan_keeps_its_gaps_and_its_own_calls_and_is_seeded():
    own = {"name": "forest", "estimator": RandomForestClassifier(10), "scale": False}
    rows, known, labels, new = first_fold(quick_study(SUBJECTS, MODALITIES, methods=[own], seed=7), "forest")
    expected = RandomForestClassifier(10, random_state=7).fit(known, labels)
    np.testing.assert_allclose(rows.score, expected.predict_proba(new)[:, 1] - 0.5)
    np.testing.assert_array_equal(rows.y_pred, expected.predict(new))


def test_one_of_ours_can_be_given_other_settings():
    own = {"name": "plus", "estimator": "viewalign.VAHLPlus", "scale": False}
    results = quick_study(SUBJECTS, MODALITIES, methods=["vahl_plus", own])
    np.testing.assert_allclose(*(first_fold(results, name)[0].score for name in ("plus", "vahl_plus")), atol=1e-9)


class CallsOnly(ClassifierMixin, BaseEstimator):
    pass


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"estimator": "os.system", "params": {"command": "touch called"}}, "not a scikit-learn estimator class"),
        ({"estimator": "numpy.save", "params": {"file": "called", "arr": 1}}, "not a scikit-learn estimator class"),
        ({"estimator": "pandas.ExcelWriter", "params": {"path": "called.xlsx"}}, "not a scikit-learn estimator class"),
        ({"estimator": "pytest.__main__.Model"}, "not a scikit-learn estimator class"),
        ({"estimator": "SVC"}, "with its module"),
        ({"estimator": "sklearn.svn.SVC"}, "cannot import 'sklearn.svn'"),
        ({"estimator": "sklearn.svm.LinearSCV"}, "Did you mean 'LinearSV"),
        ({"estimator": "sklearn.svm.SVR"}, "mine, cannot predict two classes"),
        ({"estimator": "sklearn.decomposition.PCA"}, "PCA is not a classifier or a regressor"),
        ({"estimator": CallsOnly}, "needs decision_function or predict_proba"),
        ({"estimator": "sklearn.svm.SVC", "params": {"c": 1}}, "params: .*unexpected keyword argument 'c'"),
        ({"estimator": "sklearn.svm.SVC", "grid": {"gama": [1]}}, "Did you mean 'gamma'"),
        ({"estimator": "sklearn.svm.SVC", "grid": {"C": [1, -1]}}, "'C' parameter of SVC must be"),
        ({"estimator": "sklearn.svm.SVC", "name": "SVM"}, "another method has this name"),
    ],
)
def test_what_is_no_classifier_is_refused_before_anything_is_called(entry, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=f"methods: .*{message}"):
        quick_study(SUBJECTS, MODALITIES, methods=[{"name": "mine"} | entry])
    assert list(tmp_path.iterdir()) == []


def test_a_configs_values_reach_the_estimator_with_their_types(study):
    edit_config(study, methods="METHODS")
    entry = """[{name: net, estimator: sklearn.linear_model.SGDClassifier, grid: {penalty: [l2, null], tol: 1e-3},
        params: {max_iter: 50, shuffle: false, loss: 'hinge', class_weight: {0: 1, 1: 2.5}}}]"""
    study.write_text(study.read_text().replace("METHODS", entry))
    method = make_plan(study).methods["net"]
    assert method.grid == {"penalty": ["l2", None], "tol": [0.001]}
    found = method.estimator.estimator.get_params()
    assert [found[name] for name in ("max_iter", "shuffle", "class_weight")] == [50, False, {0: 1, 1: 2.5}]
