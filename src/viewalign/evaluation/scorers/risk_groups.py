"""Kaplan-Meier curves of those with low, middle and high scores."""

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.prediction import Z
from viewalign.core.survival import kaplan_meier
from viewalign.core.target import TimeToEvent

GROUPS = ("low", "middle", "high")
MOST_TICKS, STEPS_A_TICK = 7, 10


def survival_by_risk(target: TimeToEvent, scores: np.ndarray, people: np.ndarray) -> pd.DataFrame:
    """For each third of the `scores`: the share who are free of the event, with its interval and the number at risk.

    The times are a grid, so that none is one person's. `tick` marks round ones. A curve ends where few remain.
    """
    steps = np.arange(MOST_TICKS * STEPS_A_TICK + 1)
    times = steps * _round_step(target.values.max() / MOST_TICKS) / STEPS_A_TICK
    thirds, curves = np.searchsorted(np.quantile(scores, [1 / 3, 2 / 3]), scores), []
    for number in np.unique(thirds):
        own, who = target.rows(thirds == number), people[thirds == number]
        free, log_variance = kaplan_meier(own, times)
        # Greenwood's variance counts rows, so it is scaled to people. The bounds are on the log-log scale.
        spread = Z * np.sqrt(log_variance * len(who) / len(set(who))) / -np.log(np.clip(free, 1e-12, 1 - 1e-12))
        curve = {"risk": GROUPS[number], "time": times, "event_free": free}
        curve |= {"low": free ** np.exp(spread), "high": free ** np.exp(-spread)}
        curve |= {"at_risk": [len(set(who[own.values >= time])) for time in times], "tick": steps % STEPS_A_TICK == 0}
        curves.append(pd.DataFrame(curve))
    table = pd.concat(curves, ignore_index=True)
    return table[table.at_risk >= FEWEST_SHOWN].reset_index(drop=True)


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, in any decade, that is at least `least`."""
    decade = 10.0 ** np.floor(np.log10(least))
    return next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least)
