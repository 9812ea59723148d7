"""What vahl_plus does only with thousands of subjects: fitting in batches, and interactions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from support import quick_study
from viewalign import load_model
from viewalign.models.plus import ridge as ridge_module
from viewalign.models.plus.interactions import find_interactions
from viewalign.models.plus.observations import Observations
from viewalign.models.plus.ridge import ridge


def refitted(X, y, effects, people, kept, penalty):
    """The slopes from the people of the `kept` rows, by plain least squares with the penalty as further rows."""
    means = pd.DataFrame(np.hstack([X, effects, np.ones((len(X), 1)), y])[kept]).groupby(people[kept]).mean().to_numpy()
    design, outcomes = means[:, : -y.shape[1]], means[:, -y.shape[1] :]
    prior = np.sqrt(penalty) * np.eye(X.shape[1], design.shape[1])
    found = np.linalg.lstsq(np.vstack([design, prior]), np.vstack([outcomes, np.zeros((len(prior), y.shape[1]))]))
    return found[0][: X.shape[1]]


@pytest.mark.parametrize(("width", "batch"), [(6, 1000), (6, 16), (6, 2), (150, 1000)])
def test_batches_visits_and_groups_of_any_size_give_what_refitting_does(width, batch, monkeypatch):
    monkeypatch.setattr(ridge_module, "MOST_ROWS_A_BATCH", batch)
    rng = np.random.default_rng(0)
    people = rng.integers(70, size=120)
    parts = np.select([people < 25, people < 50], [-1, people // 3], people)  # a site, some families, and loners
    X, y, effects = 3 + rng.normal(size=(120, width)), rng.normal(size=(120, 2)), rng.normal(size=(120, 2))
    fit = ridge(X.__getitem__, width, Observations.of(y, effects, people, parts), 7.0)
    np.testing.assert_allclose(fit.slopes, refitted(X, y, effects, people, people >= 0, 7.0), atol=1e-9)
    np.testing.assert_allclose((X @ fit.slopes + fit.intercept).mean(axis=0), 0, atol=1e-9)
    for part in np.unique(parts):
        expected = (X - X.mean(axis=0))[parts == part] @ refitted(X, y, effects, people, parts != part, 7.0)
        np.testing.assert_allclose(fit.left_out[parts == part], expected, atol=1e-6)


@pytest.mark.parametrize("width", [6, 80])
def test_the_variance_is_the_posteriors_without_that_subject(width):
    rng, rows = np.random.default_rng(0), np.arange(60)
    X, y = rng.normal(size=(60, width)), rng.normal(size=(60, 1))
    fit = ridge(X.__getitem__, width, Observations.of(y, np.empty((60, 0)), rows, rows), 70.0)
    others, own = X[1:] - X[1:].mean(axis=0), X[0] - X.mean(axis=0)
    expected = own @ np.linalg.solve(others.T @ others / 70 + np.eye(width), own)
    assert fit.variance[0] == pytest.approx(expected * 60 / 59, rel=0.02)


def interactions(X, y):
    rows = np.arange(len(y))
    observed = Observations.of(y[:, None] / y.std(), np.empty((len(y), 0)), rows, rows)
    return {tuple(term.columns) for term, _ in find_interactions(X, observed)}


def test_a_product_and_a_rule_are_found_and_single_effects_are_not_taken_for_them():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(4000, 30)), rng.normal(size=4000)
    single = 0.5 * X[:, 0] + np.abs(X[:, 1]) + (X[:, 2] > 0)
    assert interactions(X, noise) == interactions(X, single + noise) == set()
    assert interactions(X, single + 0.3 * X[:, 3] * X[:, 9] + noise) == {(3, 9)}
    assert (4, 5, 6) in interactions(X, single + 2.5 * np.all(X[:, 4:7] > 0, axis=1) + noise)


def test_a_few_people_who_share_two_rare_signs_make_no_interaction():
    rng = np.random.default_rng(0)
    X, y = np.zeros((3000, 2)), rng.normal(size=3000)
    X[:40, 0], X[36:80, 1], y[36:40] = 2, 2, 30
    assert not interactions(X, y)


def test_a_model_with_an_interaction_is_stored_and_explained(tmp_path):
    rng, ids = np.random.default_rng(0), pd.Index([f"P{number}" for number in range(2400)], name="subject_id")
    mri = pd.DataFrame(rng.normal(size=(2400, 45)), ids).add_prefix("x")
    is_case = mri.x3 * mri.x9 + rng.normal(0, 0.3, 2400) > 0
    subjects = pd.DataFrame({"label": np.where(is_case, "AD", "NC")}, ids)
    results = quick_study(subjects[:2100], {"MRI": mri}, controls=False, evaluation={"folds": 2, "repeats": 1})
    results.models["AD_vs_NC"].save(tmp_path / "model.npz")
    model, new = load_model(tmp_path / "model.npz"), {"MRI": mri[2100:]}
    scores, parts = model.predict(new).set_index("subject_id").score, model.contributions(new)
    assert roc_auc_score(is_case[scores.index], scores) > 0.85
    np.testing.assert_allclose(parts.groupby("subject_id").contribution.sum()[scores.index], scores, atol=1e-8)
    sizes = parts[parts.feature.str.startswith("x")].set_index("feature").contribution.abs().groupby("feature").mean()
    assert set(sizes.nlargest(2).index) == {"x3", "x9"}
