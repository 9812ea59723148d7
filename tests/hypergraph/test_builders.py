import numpy as np

from viewalign import sparse_codes
from viewalign.models.vahl.hypergraph.builders import SparseHyperedges, standardise
from viewalign.models.vahl.hypergraph.incidence import Hypergraph

BETAS = (1e-3, 1e-2, 1.0)


def test_merged_hyperedges_expand_to_the_thresholded_codes_with_their_centroids():
    X = np.random.default_rng(0).normal(size=(40, 8))
    graph = SparseHyperedges(BETAS, 0.05).build(X)
    sizes = [np.abs(code.toarray()) for code in sparse_codes(standardise(X), BETAS)]
    expected = np.vstack([size * (size >= 0.05) + np.eye(40) for size in sizes])
    expanded = np.repeat(graph.incidence.toarray().T, graph.copies, axis=0)
    assert graph.copies.max() > 1
    assert sorted(map(tuple, expanded)) == sorted(map(tuple, expected))


def test_standardising_fills_gaps_and_ignores_units_and_useless_columns():
    X = np.random.default_rng(0).normal(size=(30, 4))
    X[3, 1] = np.nan
    scaled = standardise(X)
    padded = np.column_stack([X * [1, 1e3, 1e-3, 7] + 5, np.full(30, 0.1), np.full(30, np.nan)])
    np.testing.assert_allclose(standardise(padded), scaled, atol=1e-8)
    np.testing.assert_allclose(np.mean(np.sum(scaled**2, axis=1)), 1)


def test_the_cache_round_trips(tmp_path):
    graph = SparseHyperedges(BETAS, 1e-3).build(np.random.default_rng(0).normal(size=(10, 3)))
    graph.save(tmp_path / "view.npz", list("abcdefghij"))
    loaded = Hypergraph.load(tmp_path / "view.npz")
    np.testing.assert_array_equal(loaded.incidence.toarray(), graph.incidence.toarray())
    np.testing.assert_array_equal(loaded.copies, graph.copies)
