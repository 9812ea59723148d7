"""The compiled part of a round."""

from collections.abc import Callable
from pathlib import Path
from zlib import crc32

from numba import njit

from viewalign.models.vahl.vahc.edge_weights import update_edge_weights
from viewalign.models.vahl.vahc.scores import update_scores
from viewalign.models.vahl.vahc.stack import ViewStack
from viewalign.models.vahl.vahc.state import State


def _compile(sources: int) -> Callable[[ViewStack, State, int], int]:
    """Numba's disk cache does not watch the files of a function's callees, so their checksum is in its closure."""

    @njit(cache=True, nogil=True)
    def descend(stack: ViewStack, state: State, most_steps: int) -> int:
        """Update the scores, then each view's hyperedge weights. With no steps, only evaluate the present state."""
        if most_steps:
            update_scores(stack, state)
        for view in range(len(state.views.weights)):
            update_edge_weights(stack, state, view, most_steps)
        return sources

    return descend


descend = _compile(crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))))
