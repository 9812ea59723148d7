"""The three alternating steps. None of them can raise the objective.

Every array has one column a problem. Scores and targets have a row for each vertex, and view weights and
energies one for each view. `mu` and `lam` have one value a problem.
"""

import numpy as np

from viewalign.models.vahl.vahc.laplacian import Laplacian

RESIDUAL_TOLERANCE = 1e-9
MOST_ITERATIONS = 200
MOST_HALVINGS = 8
NEGLIGIBLE = 1e-12


def update_scores(
    laplacian: Laplacian, view_weights: np.ndarray, targets: np.ndarray, mu: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Solve (I + a^2 L + 2 mu A) f = y by conjugate gradients, A being the alignment term's Laplacian.

    y is `targets`, a is `view_weights`, and the search for f begins at `start`.

    All of the matrix but -a^2 Theta is, for each subject, a diagonal block less a constant. Its
    Sherman-Morrison inverse is the preconditioner, and leaves a condition number of at most 2.
    """
    stack = laplacian.stack
    smoothing = (view_weights**2)[stack.vertex_view]
    diagonal = 1 + smoothing + 2 * mu * stack.views_of_subject
    inverse = 1 / diagonal
    # The sum equals 1 - 2 mu sum(1 / diagonal), without that form's cancellation at large mu.
    coupling = 2 * mu * inverse / stack.subject_total((1 + smoothing) * inverse / stack.views_of_subject)

    def multiply(f: np.ndarray) -> np.ndarray:
        return diagonal * f - 2 * mu * stack.subject_total(f) - smoothing * laplacian.theta(f)

    def precondition(residual: np.ndarray) -> np.ndarray:
        scaled = residual * inverse
        return scaled + coupling * stack.subject_total(scaled)

    scores = start.copy()
    residual = targets - multiply(scores)
    direction = precondition(residual)
    size = column_dot(residual, direction)
    enough = RESIDUAL_TOLERANCE**2 * column_dot(targets, targets)
    for _ in range(MOST_ITERATIONS):
        unfinished = size > enough
        if not unfinished.any():
            return scores
        image = multiply(direction)
        step = _ratio(size, column_dot(direction, image), unfinished)
        scores += step * direction
        residual -= step * image
        preconditioned = precondition(residual)
        previous = size
        size = column_dot(residual, preconditioned)
        direction = preconditioned + _ratio(size, previous, unfinished) * direction
    raise ArithmeticError("Conjugate gradients did not converge.")


def update_edge_weights(
    laplacian: Laplacian, scores: np.ndarray, view_weights: np.ndarray, lam: np.ndarray
) -> tuple[Laplacian, np.ndarray]:
    """One exponentiated-gradient step a view, halved until it descends. Also returns the new energies.

    A multiplicative step keeps every weight, and so every vertex degree, positive.
    """
    stack = laplacian.stack
    weights = laplacian.weights
    smoothing = view_weights**2
    energy, energy_gradient = laplacian.energy_and_gradient(scores)
    before = smoothing * energy + edge_penalty(laplacian, lam)
    penalty_gradient = 2 * lam * weights / stack.copies
    gradient = smoothing[stack.edge_view] * energy_gradient + penalty_gradient
    gradient -= stack.sum_edges_by_view(weights * gradient)[stack.edge_view]
    # A full step moves no weight by much more than a factor of e, nor past the penalty's own optimum.
    bound = stack.max_edges_by_view(np.abs(gradient) + penalty_gradient)
    step = _ratio(1.0, bound, bound > 0)
    pending = step * stack.sum_edges_by_view(weights * gradient**2) > NEGLIGIBLE * before
    for _ in range(MOST_HALVINGS):
        if not pending.any():
            break
        moved = weights * np.exp(-step[stack.edge_view] * gradient)
        trial = Laplacian(stack, moved / stack.sum_edges_by_view(moved)[stack.edge_view])
        trial_energy = trial.energy(scores)
        accepted = pending & (smoothing * trial_energy + edge_penalty(trial, lam) <= before)
        laplacian = trial.where(accepted, laplacian)
        energy = np.where(accepted, trial_energy, energy)
        pending &= ~accepted
        step /= 2
    return laplacian, energy


def update_view_weights(view_weights: np.ndarray, energy: np.ndarray) -> np.ndarray:
    """Weights in inverse proportion to the energies.

    A view without energy (it has no labelled subject, say) would take everything and silence the
    rest, so it keeps the weight it has.
    """
    free = energy > NEGLIGIBLE * energy.max(axis=0)
    inverse = _ratio(1.0, energy, free)
    share = 1 - np.sum(view_weights, axis=0, where=~free)
    return np.where(free, share * _ratio(inverse, inverse.sum(axis=0), free), view_weights)


def edge_penalty(laplacian: Laplacian, lam: np.ndarray) -> np.ndarray:
    """lam ||w_m||^2, views x problems: k copies with total weight u cost lam u^2 / k."""
    return lam * laplacian.stack.sum_edges_by_view(laplacian.weights**2 / laplacian.stack.copies)


def column_dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The inner product of each column of `a` with the same column of `b`."""
    return np.einsum("ij,ij->j", a, b)


def _ratio(top: np.ndarray | float, bottom: np.ndarray, where: np.ndarray) -> np.ndarray:
    """top / bottom where `where` holds, and 0 elsewhere."""
    return np.divide(top, bottom, out=np.zeros(where.shape), where=where)
