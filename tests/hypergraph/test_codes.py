import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import linprog

from viewalign import sparse_codes

BETAS = [0.1, 1e-3, 1.0, 1e-2, 10.0]


def normal(rng, n, d):
    return rng.normal(size=(n, d))


def mostly_categories(rng, n=400):
    """As in a clinical table, where hundreds of subjects tie on the categories."""
    onehots = [
        np.eye(len(shares))[rng.choice(len(shares), n, p=shares)]
        for shares in ([0.5, 0.25, 0.2, 0.05], [0.6, 0.2, 0.2])
    ]
    X = np.hstack([*onehots, rng.random((n, 2)) < 0.3, (normal(rng, n, 4) * 8).round()])
    return ((X - X.mean(axis=0)) / X.std(axis=0)).round(9) / X.shape[1] ** 0.5


CASES = {
    "plain": lambda rng: normal(rng, 60, 15) / 4,
    "inside the hull": lambda rng: normal(rng, 80, 3),
    "duplicate subjects": lambda rng: normal(rng, 30, 8)[rng.integers(30, size=50)],
    "nearly duplicate subjects": lambda rng: normal(rng, 20, 8)[rng.integers(20, size=40)] + 1e-9 * normal(rng, 40, 8),
    "collinear": lambda rng: normal(rng, 50, 4) @ normal(rng, 4, 12) + 100,
    "nearly collinear": lambda rng: (normal(rng, 50, 3) @ normal(rng, 3, 12)).round(rng.integers(3, 13)),
    "binary": lambda rng: 1.0 * (rng.random((120, 9)) > 0.7),
    "one-hot and constant": lambda rng: np.hstack([*np.eye(4)[rng.integers(4, size=(3, 50))], np.full((50, 1), 7)]),
    "scales 1e4 apart": lambda rng: normal(rng, 50, 12) * np.repeat([1, 1e4], 6),
    "mostly categories": mostly_categories,
    "binary, 1e4 apart": lambda rng: (rng.random((75, 8)) > 0.5) * np.repeat([1, 1e4], 4),
    "scales 1e8 apart": lambda rng: normal(rng, 50, 12) * np.logspace(-4, 4, 12),
    "one feature": lambda rng: normal(rng, 25, 1),
    "one discrete feature": lambda rng: np.append(rng.integers(3, size=20), 5.0)[:, None],
    "more features than subjects": lambda rng: normal(rng, 20, 100),
    "equidistant": lambda rng: np.eye(12),
    "all the same": lambda rng: np.ones((5, 3)),
    "two subjects": lambda rng: normal(rng, 2, 3),
}


def objective(X, n, s, beta):
    return np.linalg.norm(s @ (X - X[n])) + beta * np.abs(s).sum()


def clarabel_objective(X, n, beta):
    s = cp.Variable(len(X))
    cost = cp.norm((X - X[n]).T @ s) + beta * cp.norm1(s)
    cp.Problem(cp.Minimize(cost), [cp.sum(s) == 1, s[n] == 0]).solve(solver=cp.CLARABEL)
    feasible = np.where(np.arange(len(X)) == n, 0, s.value)
    return objective(X, n, feasible / feasible.sum(), beta)


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("case", CASES)
def test_reaches_clarabels_objective(case):
    X = CASES[case](np.random.default_rng(0))
    for beta, code in zip(BETAS, sparse_codes(X, BETAS), strict=True):
        S = code.toarray()
        np.testing.assert_allclose(S.sum(axis=1), 1, atol=1e-9)
        assert not S.diagonal().any()
        for n in np.unique(np.linspace(0, len(X) - 1, 6).astype(int)):
            assert objective(X, n, S[n], beta) <= clarabel_objective(X, n, beta) * (1 + 1e-6)


@pytest.mark.parametrize(
    "case", ["nearly collinear", "binary, 1e4 apart", "scales 1e8 apart", "binary", "mostly categories"]
)
def test_on_many_awkward_tables_no_code_beats_another_at_its_own_beta(case):
    for seed in range(6 if case == "mostly categories" else 40):
        X = CASES[case](np.random.default_rng(seed))
        X = X - X.mean(axis=0)
        codes = np.array([code.toarray() for code in sparse_codes(X, BETAS)])
        residuals, sizes = np.linalg.norm(X - codes @ X, axis=2), np.abs(codes).sum(axis=2)
        for own, beta in enumerate(BETAS):
            objectives = residuals + beta * sizes
            assert np.all(objectives[own] <= objectives.min(axis=0) * (1 + 1e-6))


def test_inside_the_hull_the_nearest_members_are_taken():
    X = normal(np.random.default_rng(1), 100, 3)
    (code,) = sparse_codes(X, [0.01])
    for n in np.argsort(np.linalg.norm(X, axis=1))[:10]:
        others = np.delete(X, n, axis=0) - X[n]
        best = linprog((others**2).sum(axis=1), A_eq=np.vstack([others.T, np.ones(99)]), b_eq=[0, 0, 0, 1])
        assert code[n].nnz == 4
        np.testing.assert_allclose(np.delete(code[n].toarray(), n), best.x, atol=1e-7)


@pytest.mark.parametrize("case", ["plain", "duplicate subjects", "binary", "one discrete feature"])
def test_row_order_and_threads_do_not_matter(case):
    rng = np.random.default_rng(2)
    X = CASES[case](rng)
    order = rng.permutation(len(X))
    for plain, shuffled in zip(sparse_codes(X, BETAS, n_jobs=1), sparse_codes(X[order], BETAS, n_jobs=2), strict=True):
        np.testing.assert_array_equal(plain.toarray()[np.ix_(order, order)], shuffled.toarray())


@pytest.mark.parametrize(
    ("X", "betas", "message"),
    [
        ([[1.0], [np.nan]], [1], "NaN"),
        ([[1.0]], [1], "minimum of 2"),
        (np.eye(3), [0], "positive"),
        (np.eye(3), [], "betas"),
    ],
)
def test_bad_input_is_refused(X, betas, message):
    with pytest.raises(ValueError, match=message):
        sparse_codes(X, betas)
