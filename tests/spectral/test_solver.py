import numpy as np
import pytest
from scipy import linalg

from rgep_solver import smoothed_pymanopt
from viewalign import solve_rgep


def pencil(n, seed=0):
    rng = np.random.default_rng(seed)
    M, C = rng.normal(size=(n, n)), rng.normal(size=(n, 4))
    return M + M.T, C @ C.T / n + 0.3 * np.eye(n), rng.normal(size=n // 2) / n**0.5, rng.permutation(n)[: n // 2]


def solve_watching(M, D, p, *arguments, **options):
    errors = []
    result = solve_rgep(
        M, D, p, *arguments, callback=lambda V: errors.append(np.abs(V.T @ D @ V - np.eye(p)).max()), **options
    )
    assert len(errors) == len(result.history) and max(errors) < 1e-8
    assert np.all(np.diff(result.history) <= 0)
    assert result.history[-1] == pytest.approx(result.objective, rel=1e-9)
    return result


@pytest.mark.parametrize("finish", [False, True])
@pytest.mark.parametrize(("n", "p"), [(50, 3), (40, 25), (12, 1)])  # 25 columns make every block singular
def test_from_a_random_start_it_reaches_the_eigenvalue_sum_by_feasible_steps(n, p, finish):
    M, D, *_ = pencil(n)
    result = solve_watching(M, D, p, start="random", finish=finish)
    best = linalg.eigh(M, D, eigvals_only=True)[:p].sum()
    assert result.history[0] > best + 1
    assert result.objective == pytest.approx(best, abs=1e-6)
    assert result.stopped == "converged"


@pytest.mark.parametrize(("p", "lam"), [(1, 2), (3, 0.5), (3, 5), (6, 50)])
def test_with_the_l1_term_it_matches_or_beats_a_smoothed_pymanopt_solve(p, lam):
    M, D, alpha, subset = pencil(40)
    result = solve_watching(M, D, p, alpha, subset, lam)
    V = result.V
    assert result.objective == pytest.approx(np.trace(V.T @ M @ V) + lam * np.abs(V[subset, 0] - alpha).sum())
    theirs = smoothed_pymanopt(M, D, p, alpha, subset, lam)
    assert result.objective <= theirs + 1e-3 * abs(theirs)
    assert result.stopped == "converged"


def test_the_finish_gets_past_kinks_where_the_descent_stalls():
    M, D, alpha, subset = pencil(30)
    alone, finished = (solve_rgep(M, D, 2, alpha, subset, 100, finish=finish) for finish in (False, True))
    assert alone.stopped == "stalled" and finished.objective < alone.objective - 0.1
    np.testing.assert_allclose(finished.V[subset, 0], alpha, atol=1e-6)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"D": np.ones((4, 4))}, "add a ridge"),
        ({"M": np.triu(np.ones((4, 4)))}, "M is not symmetric"),
        ({"M": np.full((4, 4), np.nan)}, "NaN"),
        ({"D": np.eye(3)}, r"but D is \(3, 3\)"),
        ({"p": 5}, "from 1 to the number of rows"),
        ({"lam": 1}, "needs alpha"),
        ({"alpha": [1, 2], "subset": [0, 4]}, "distinct row indices"),
        ({"alpha": [1, 2], "subset": [0]}, "one finite number for each"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        solve_rgep(**{"M": np.eye(4), "D": np.eye(4), "p": 2} | change)
