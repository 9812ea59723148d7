from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from rgep_gain import headline_auc
from viewalign.config.spectral import Spectral
from viewalign.core.features import Features
from viewalign.core.folds import Split, draw_folds
from viewalign.spectral.inputs import connectome_factor
from viewalign.spectral.readout import PENALTIES, cross_validate_readout, fit_ridge
from viewalign.spectral.sensitivity import feature_weights
from viewalign.spectral.views import SpectralViews


@pytest.fixture
def views():
    rng, ids = np.random.default_rng(0), np.array([f"s{n:02d}" for n in range(40)])
    return SpectralViews(
        *(
            Features(ids[rows], np.array(list("abcdef")), rng.normal(size=(40, 6))[rows])
            for rows in (slice(40), slice(30), slice(15, 40))
        )
    )


def test_the_cp_factor_spans_the_planted_subject_weights():
    rng = np.random.default_rng(0)
    weights, networks = rng.normal(size=(25, 2)), rng.normal(size=(2, 10))
    matrices = 50 + np.einsum("sk,ki,kj->sij", weights, networks, networks)
    factor = connectome_factor(matrices, 2, seed=0)
    flat = (matrices - matrices.mean(axis=0)).reshape(25, -1)
    np.testing.assert_allclose(factor @ factor.T, flat @ flat.T / np.linalg.norm(flat, 2) ** 2, atol=1e-3)


def test_everyone_is_embedded_and_the_supplementary_features_signs_do_not_matter(views):
    flipped = replace(views, supplementary=replace(views.supplementary, values=-views.supplementary.values))
    (gep, rgep), (_, other) = (list(each.fused(2, [3], [0.1], [1], 0)) for each in (views, flipped))
    assert rgep.V.shape == (40, 3) and np.abs(rgep.V - gep.V).max() > 0.01
    np.testing.assert_allclose(rgep.V, other.V, atol=1e-6)


@pytest.mark.parametrize("classify", [True, False])
def test_the_readout_is_scikit_learns_ridge(classify):
    rng = np.random.default_rng(0)
    V, y = rng.normal(size=(30, 4)) + 3, (rng.random(30) < 0.3).astype(int)
    weights = 0.5 / np.bincount(y)[y] if classify else np.full(30, 1 / 30)
    variance = np.trace(np.cov(V.T, aweights=weights, ddof=0))
    expected = Ridge(PENALTIES[3] * variance).fit(V, 2 * y - 1 if classify else y, sample_weight=weights)
    slopes, intercepts = fit_ridge(V[None], y, classify)
    np.testing.assert_allclose([*slopes[0, :, 3], intercepts[0, 0, 3]], [*expected.coef_, expected.intercept_])


@pytest.mark.parametrize("classify", [True, False])
def test_held_out_targets_reach_neither_choices_nor_scores(views, classify):
    embeddings = [*views.unfused([2, 3]), *views.fused(2, [2, 3], [0.1, 1], [1], 0)]
    y = (views.primary.values[:, 0] > 0).astype(int)
    folds = draw_folds(y, 4, [0])
    plain, flipped = (
        pd.DataFrame(cross_validate_readout(embeddings, target, classify, Split(folds, 3, [0])))
        for target in (y, np.where(folds == 1, 1 - y, y))
    )
    pd.testing.assert_frame_equal(plain[plain.fold == 1], flipped[flipped.fold == 1], check_exact=True)
    assert not plain.score.equals(flipped.score)


def test_sensitivity_points_at_the_planted_feature(views):
    X = views.primary.values
    weights = feature_weights(
        X * [1, 1, 1e3, 1, 1, 1], next(views.unfused([2])).V, (X[:, 2] < 0).astype(int), penalty=2
    )
    assert weights[2] < -3 * np.abs(np.delete(weights, 2)).max()


def test_extra_signal_in_the_other_views_is_picked_up():
    small = Spectral(primary="FA", secondary="connectomes", p=[3, 7], r=[5], ridge=[0.1])
    secondary, supplementary = (
        pd.DataFrame(headline_auc(seed, *signals, small) for seed in range(4)).mean()
        for signals in ((True, False), (False, True))
    )
    assert secondary["GEP"] > secondary["PCA"] + 0.02
    assert supplementary["R-GEP"] > supplementary["PCA"] + 0.02
