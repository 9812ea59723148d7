from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from rgep_gain import headline_auc
from viewalign.config.spectral import Spectral
from viewalign.core.features import Features
from viewalign.core.folds import Split, draw_folds
from viewalign.core.target import Numeric, TwoClasses
from viewalign.spectral.embeddings import Embeddings
from viewalign.spectral.inputs import SpectralInputs
from viewalign.spectral.matrices import connectome_factor
from viewalign.spectral.readout import PENALTIES, ReadoutJob, SpectralTarget, fit_ridge
from viewalign.spectral.sensitivity import feature_weights


@pytest.fixture
def inputs():
    rng, ids = np.random.default_rng(0), np.array([f"s{n:02d}" for n in range(40)])
    return SpectralInputs(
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


def test_everyone_is_embedded_and_the_supplementary_features_signs_do_not_matter(inputs):
    flipped = replace(inputs, supplementary=replace(inputs.supplementary, values=-inputs.supplementary.values))
    (gep, rgep), (_, other) = (list(each.fused(2, [3], [0.1], [1], 0)) for each in (inputs, flipped))
    assert rgep.V.shape == (40, 3) and np.abs(rgep.V - gep.V).max() > 0.01
    np.testing.assert_allclose(rgep.V, other.V, atol=1e-6)


@pytest.mark.parametrize("classify", [True, False])
def test_the_readout_is_scikit_learns_ridge(classify):
    rng = np.random.default_rng(0)
    V, y = rng.normal(size=(30, 4)) + 3, (rng.random(30) < 0.3).astype(int)
    weights = 0.5 / np.bincount(y)[y] if classify else np.full(30, 1 / 30)
    variance = np.trace(np.cov(V.T, aweights=weights, ddof=0))
    expected = Ridge(PENALTIES[3] * variance).fit(V, 2 * y - 1 if classify else y, sample_weight=weights)
    slopes, intercepts = fit_ridge(V[None], TwoClasses(y) if classify else Numeric(y))
    np.testing.assert_allclose([*slopes[0, :, 3], intercepts[0, 0, 3]], [*expected.coef_, expected.intercept_])


@pytest.mark.parametrize("kind", [TwoClasses, Numeric])
def test_held_out_targets_reach_neither_choices_nor_scores(inputs, kind):
    subjects, y = inputs.primary.subjects, (inputs.primary.values[:, 0] > 0).astype(int)
    batch = Embeddings(subjects, [*inputs.unfused([2, 3]), *inputs.fused(2, [2, 3], [0.1, 1], [1], 0)])
    folds = draw_folds(y, 4, [0])
    plain, flipped = (
        ReadoutJob(SpectralTarget("t", subjects, subjects, kind(values)), 1, Split(folds, 3, [0])).run([batch])
        for values in (y, np.where(folds == 1, 1 - y, y))
    )
    for (cell, before), (_, after) in zip(plain.cells, flipped.cells, strict=True):
        assert before[0].chosen == after[0].chosen and before[0].chosen["embedding"].startswith(cell.method)
        np.testing.assert_array_equal(before[0].prediction.scores, after[0].prediction.scores)
        assert not np.array_equal(before[1].prediction.scores, after[1].prediction.scores)


def test_sensitivity_points_at_the_planted_feature(inputs):
    X = inputs.primary.values
    weights = feature_weights(
        X * [1, 1, 1e3, 1, 1, 1], next(inputs.unfused([2])).V, TwoClasses((X[:, 2] < 0).astype(int)), penalty=2
    )
    assert weights[2] < -3 * np.abs(np.delete(weights, 2)).max()


def test_extra_signal_in_the_other_inputs_is_picked_up():
    small = Spectral(primary="FA", secondary="connectomes", p=[3, 7], r=[5], ridge=[0.1])
    secondary, supplementary = (
        pd.DataFrame(headline_auc(seed, *signals, small) for seed in range(4)).mean()
        for signals in ((True, False), (False, True))
    )
    assert secondary["GEP"] > secondary["PCA"] + 0.02
    assert supplementary["R-GEP"] > supplementary["PCA"] + 0.02
