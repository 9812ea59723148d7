"""The share of pairs that risk scores put in the right order: Harrell's and Uno's C, and the AUC at a horizon."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.survival import censoring_weights, status_at, still_followed
from viewalign.core.target import TimeToEvent
from viewalign.evaluation.intervals import UNDEFINED, Bounded, design_effect
from viewalign.evaluation.scorers.auc import with_auc_interval


@dataclass(frozen=True)
class Pairs:
    """Which pairs count: each subject with everyone of a later `position`, at the first one's `weight`."""

    position: np.ndarray
    weight: np.ndarray

    @classmethod
    def harrell(cls, target: TimeToEvent) -> "Pairs":
        """An event, and anyone who was followed for longer or was censored at that very time."""
        return cls(2 * np.unique(target.values, return_inverse=True)[1] + ~target.event, target.event.astype(float))

    @classmethod
    def uno(cls, target: TimeToEvent, until: float) -> "Pairs":
        """Harrell's, for events before `until`, weighted for the pairs that censoring hides."""
        counted, weight = target.event & (target.values < until), np.zeros(len(target))
        weight[counted] = still_followed(target, target.values[counted]) ** -2.0
        return cls(cls.harrell(target).position, weight)

    @classmethod
    def at(cls, target: TimeToEvent, horizon: float) -> "Pairs":
        """One who had the event by the `horizon`, and one who is known not to have had it."""
        had, free = status_at(target, horizon)
        return cls(free.astype(int), had * censoring_weights(target, horizon))

    def rows(self, kept: np.ndarray) -> "Pairs":
        """Among the subjects that `kept` picks."""
        return Pairs(self.position[kept], self.weight[kept])

    def sums(self, scores: np.ndarray) -> np.ndarray:
        """3 x subjects: the weight of their pairs as the earlier one, as the later one, and of those rightly ranked."""
        place, rank = (np.unique(each, return_inverse=True)[1] for each in (self.position, scores))
        everyone = np.ones(len(scores))
        before, above_before = _earlier_weights(place, rank, self.weight)
        after, below_after = _earlier_weights(place.max(initial=0) - place, rank.max(initial=0) - rank, everyone)
        return np.array([self.weight * after, before, self.weight * below_after + above_before])

    def concordance(self, scores: np.ndarray) -> float:
        """A tie counts a half. It is NaN if no pair counts."""
        earlier, _, right = self.sums(scores).sum(axis=1)
        return float(right / (2 * earlier or np.nan))


def _earlier_weights(place: np.ndarray, rank: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each subject, the `weight` of all at an earlier `place`, and of those among them of a higher `rank`.

    A tie in rank counts a half. Any two places first differ in one bit, so each bit in turn brings its own pairs.
    """
    earlier, higher = np.zeros((2, len(place)))
    for bit in range(int(place.max(initial=0)).bit_length()):
        is_later, start = (place >> bit) % 2 == 1, (place >> (bit + 1)) * len(place)
        keys = start + rank
        order = np.flatnonzero(~is_later)[np.argsort(keys[~is_later])]
        wanted = [start[is_later], keys[is_later], keys[is_later] + 1, start[is_later] + len(place)]
        first, below, through, last = np.append(0, np.cumsum(weight[order]))[np.searchsorted(keys[order], wanted)]
        earlier[is_later] += last - first
        higher[is_later] += last - (below + through) / 2
    return earlier, higher


def blockwise_concordance(
    rows: pd.DataFrame, pairs: Pairs, blocks: pd.Series, by_pairs: bool, trained: float
) -> Bounded:
    """The mean concordance of the rows' `pairs` over the blocks that have any. The rest is as in `blockwise_auc`."""
    sums, weights, scores = np.zeros((3, len(rows))), pairs.weight.copy(), rows.score.to_numpy()
    for members in blocks.groupby(blocks).indices.values():
        found = pairs.rows(members).sums(scores[members])
        total = 1 if by_pairs else found[0].sum() or 1
        sums[:, members], weights[members] = found / total, weights[members] / total
    total = sums[0].sum()
    if not total:
        return UNDEFINED
    earlier, later, right = (pd.Series(part / total, rows.index) for part in sums)
    estimate = float(right.sum() / 2)
    # A high score wins a subject's pairs as the earlier one and loses the others, so only the difference counts.
    leverage = np.sum((earlier - later).groupby(rows.person).sum() ** 2)
    size = 2 / max(leverage, 1e-12) / design_effect(rows, right - estimate * (earlier + later))
    compared = min(total / (earlier @ weights), size**2)
    return with_auc_interval(estimate, size, size, compared, rows.repeat.nunique(), trained)
