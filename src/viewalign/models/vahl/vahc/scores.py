"""A step in the scores, at fixed weights."""

from viewalign.models.vahl.vahc.lanes import compiled, filled, load, store
from viewalign.models.vahl.vahc.stack import ViewStack
from viewalign.models.vahl.vahc.state import State


@compiled
def update_scores(stack: ViewStack, state: State) -> None:
    """Solve (I + a^2 + 2 mu A) f = y + a^2 Theta f_old, A being the alignment term's Laplacian. Record the misfit.

    Theta is positive semidefinite, so this minimises a bound on the objective that touches it at f_old. The error
    shrinks by a factor of a^2 / (1 + a^2), at least 2 and about 30 with six views. For each subject the matrix is a
    diagonal less a constant, so f follows from the mean of the subject's scores.
    """
    subjects, vertices, mu = state.subjects, state.vertices, load(state.problems.mu, 0)
    for subject in range(len(stack.views_of_subject)):
        store(subjects.consensus, subject, 0.0)
        store(subjects.hold, subject, 0.0)
    for view in range(len(state.views.weights)):
        smoothing = load(state.views.weights, view) * load(state.views.weights, view)
        for vertex in range(stack.vertex_starts[view], stack.vertex_starts[view + 1]):
            subject = stack.vertex_subject[vertex]
            inverse = 1.0 / (1.0 + smoothing + 2.0 * stack.views_of_subject[subject] * mu)
            own = inverse * (load(subjects.labels, subject) + smoothing * load(vertices.smoothed, vertex))
            store(vertices.scores, vertex, own)
            store(vertices.give, vertex, inverse)
            store(subjects.consensus, subject, load(subjects.consensus, subject) + own)
            # This sum equals k (1 - 2 mu sum(inverse)) for k views, without that form's cancellation at large mu.
            store(subjects.hold, subject, load(subjects.hold, subject) + (1.0 + smoothing) * inverse)
    misfit = filled(0.0)
    for vertex in range(len(stack.vertex_subject)):
        subject = stack.vertex_subject[vertex]
        mean = load(subjects.consensus, subject) / load(subjects.hold, subject)
        tie = 2.0 * stack.views_of_subject[subject] * mu
        score = load(vertices.scores, vertex) + tie * load(vertices.give, vertex) * mean
        store(vertices.scores, vertex, score)
        # Over a subject's k views, the sum of (f_m - f_p)^2 is 2 k times that of (f_m - their mean)^2.
        error, disagreement = score - load(subjects.labels, subject), score - mean
        misfit += error * error + tie * disagreement * disagreement
    store(state.problems.misfit, 0, misfit)
