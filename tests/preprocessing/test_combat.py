import numpy as np
import pandas as pd
import pytest
from neuroCombat import neuroCombat

from support import as_cohort
from viewalign.preprocessing.combat import ComBat
from viewalign.preprocessing.steps import Preprocessing

ONE = {"MRI": slice(None)}


def sited(n=150, width=12, seed=0):
    rng = np.random.default_rng(seed)
    site = rng.choice(3, n, p=[0.6, 0.3, 0.1])
    age = rng.normal(60 + 8 * site, 6)[:, None]
    noise = rng.normal(size=(n, width)) * rng.uniform(0.5, 2, (3, width))[site]
    return noise + rng.normal(size=(3, width))[site] + age * rng.normal(0, 0.1, width), site, age


def harmonised(X, site, modalities=ONE, **more):
    cohort = as_cohort(X, modalities, sites=np.eye(site.max() + 1)[site], **more)
    return ComBat.fit(cohort).apply(cohort.X, cohort)


@pytest.mark.parametrize("keep", [[], ["age"]])
def test_it_agrees_with_neurocombat(keep):
    X, site, age = sited()
    covariates = pd.DataFrame({"site": site, "age": age[:, 0]})
    expected = neuroCombat(X.T, covariates[["site", *keep]], "site", continuous_cols=keep)["data"].T
    assert np.abs(expected - X).max() > 1
    np.testing.assert_allclose(harmonised(X, site, kept=age if keep else None), expected, atol=1e-3)


def test_each_modality_is_harmonised_among_those_who_have_it():
    X, site, age = sited()
    X[::3, 6:] = np.nan
    found, has = harmonised(X, site, {"MRI": slice(6), "PET": slice(6, 12)}, kept=age), ~np.isnan(X[:, 6])
    np.testing.assert_allclose(found[has, 6:], harmonised(X[has, 6:], site[has], kept=age[has]), atol=1e-6)
    np.testing.assert_array_equal(np.isnan(found), np.isnan(X))


def test_constant_features_lone_subjects_and_new_or_unknown_sites_are_left_as_they_are():
    X, site, _ = sited()
    X[:, 0], site[0] = 7, 3
    cohort = as_cohort(X, ONE, sites=np.eye(5)[site])
    fitted = ComBat.fit(cohort)
    found = fitted.apply(X, cohort)
    assert np.all(found[:, 0] == 7) and np.array_equal(found[0], X[0]) and not np.allclose(found[1], X[1])
    strangers = as_cohort(X[:2], ONE, sites=np.array([np.eye(5)[4], np.full(5, np.nan)]))
    np.testing.assert_array_equal(fitted.apply(X[:2], strangers), X[:2])


def test_a_modality_too_narrow_for_priors_loses_the_sites_means_alone():
    X, site, _ = sited(width=2)
    found = pd.DataFrame(harmonised(X, site)).groupby(site)
    np.testing.assert_allclose(found.mean(), np.tile(X.mean(axis=0), (3, 1)))
    np.testing.assert_allclose(found.std(), pd.DataFrame(X).groupby(site).std())


def test_a_kept_column_that_the_site_determines_changes_nothing():
    X, site, _ = sited()
    tesla = np.array([1.5, 3, 3])[site, None]
    np.testing.assert_allclose(harmonised(X, site, kept=tesla), harmonised(X, site), atol=1e-8)


def test_fitted_on_controls_it_leaves_the_disease_of_a_site_of_mostly_cases():
    rng = np.random.default_rng(0)
    site = np.arange(600) % 2
    y = rng.random(600) < 0.1 + 0.8 * site
    X = rng.normal(size=(600, 8)) + 3 * site[:, None] + y[:, None]
    cohort = as_cohort(X, ONE, sites=np.eye(2)[site])
    on_everyone, on_controls = (Preprocessing.fit(cohort, mask).apply(cohort) for mask in (None, ~y))
    assert on_controls[y].mean() - on_controls[~y].mean() == pytest.approx(1, abs=0.1)
    assert on_everyone[y].mean() - on_everyone[~y].mean() < 0.5


def test_outsiders_of_a_held_out_site_are_not_fitted_on():
    X, site, _ = sited()
    design = {"sites": np.eye(3)[site], "groups": site.astype(str)}
    training = as_cohort(X, ONE, outsiders=as_cohort(X + 1, ONE, **design), **design).rows(site < 2)
    (fitted,) = Preprocessing.fit(training, np.zeros(np.sum(site < 2), dtype=bool)).steps
    assert fitted.shifts[:2].all() and not fitted.shifts[2].any()
    np.testing.assert_allclose(fitted.centre, X[site < 2].mean(axis=0) + 1)
