"""Products with one column of the incidence matrix H, in which VAHC spends most of its time."""

import numpy as np

from viewalign.models.vahl.vahc.lanes import Lanes, compiled, filled, load, store
from viewalign.models.vahl.vahc.stack import ViewStack

ONE, TWO = np.uint64(1), np.uint64(2)


@compiled
def gather(stack: ViewStack, edge: int, values: np.ndarray) -> Lanes:
    """The sum of the members' `values`, each times its incidence."""
    at, stop = stack.member_starts[edge], stack.member_starts[edge + 1]
    even, odd = filled(0.0), filled(0.0)  # two sums, so that one addition need not wait for the last
    while at + ONE < stop:
        even += stack.incidence[at] * load(values, stack.members[at])
        odd += stack.incidence[at + ONE] * load(values, stack.members[at + ONE])
        at += TWO
    if at < stop:
        even += stack.incidence[at] * load(values, stack.members[at])
    return even + odd


@compiled
def scatter(stack: ViewStack, edge: int, value: Lanes, totals: np.ndarray) -> None:
    """Add `value`, times its incidence, to each member's row of `totals`."""
    for at in range(stack.member_starts[edge], stack.member_starts[edge + 1]):
        member = stack.members[at]
        store(totals, member, load(totals, member) + stack.incidence[at] * value)
