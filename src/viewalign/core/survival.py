"""Estimators for censored times. At a tie, events come before censorings."""

import numpy as np

from viewalign.core.target import TimeToEvent


def _counts(target: TimeToEvent, weights: np.ndarray | None = None) -> tuple[np.ndarray, ...]:
    """The distinct times; and at each, the events, the censorings, and the sum of the `weights` of those at risk."""
    times, position = np.unique(target.values, return_inverse=True)
    events, censored = (np.bincount(position, ending, len(times)) for ending in (target.event, ~target.event))
    return times, events, censored, np.cumsum(np.bincount(position, weights, len(times))[::-1])[::-1]


def cumulative_hazard(target: TimeToEvent, at: np.ndarray, log_hazards: np.ndarray | None = None) -> np.ndarray:
    """Breslow's estimate `at` some times, for a log hazard ratio of 0. With no `log_hazards`, it is Nelson-Aalen's."""
    times, events, _, at_risk = _counts(target, None if log_hazards is None else np.exp(log_hazards))
    return np.append(0, np.cumsum(events / at_risk))[np.searchsorted(times, at, "right")]


def expected_events(target: TimeToEvent, log_hazards: np.ndarray | None = None) -> np.ndarray:
    """How many events each subject's follow-up should have brought. What they had, less this, is their residual."""
    ratios = 1 if log_hazards is None else np.exp(log_hazards)
    return ratios * cumulative_hazard(target, target.values, log_hazards)


def cox_loss(target: TimeToEvent, log_hazards: np.ndarray) -> tuple[float, np.ndarray]:
    """The negative log partial likelihood, with Breslow's rule for ties; and its gradient by the `log_hazards`."""
    shifted = np.maximum(log_hazards - log_hazards.max(), -500)
    _, events, _, at_risk = _counts(target, np.exp(shifted))
    return float(events @ np.log(at_risk) - shifted[target.event].sum()), expected_events(
        target, shifted
    ) - target.event


def kaplan_meier(target: TimeToEvent, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share who are free of the event `at` some times, and Greenwood's variance of its logarithm."""
    times, events, _, at_risk = _counts(target)
    steps = np.searchsorted(times, at, "right")
    variance = np.cumsum(events / (at_risk * np.maximum(at_risk - events, 1)))
    return np.append(1, np.cumprod(1 - events / at_risk))[steps], np.append(0, variance)[steps]


def still_followed(target: TimeToEvent, at: np.ndarray) -> np.ndarray:
    """The chance of not being censored before each time of `at`, by Kaplan and Meier's method in reverse."""
    times, events, censored, at_risk = _counts(target)
    return np.append(1, np.cumprod(1 - censored / np.maximum(at_risk - events, 1)))[np.searchsorted(times, at, "left")]


def status_at(target: TimeToEvent, horizon: float) -> tuple[np.ndarray, np.ndarray]:
    """Masks of those who had the event by the `horizon`, and of those who are known not to have had it by then."""
    had = target.event & (target.values <= horizon)
    return had, ~had & (target.values >= horizon)


def censoring_weights(target: TimeToEvent, horizon: float) -> np.ndarray:
    """How many subjects each one stands for at the `horizon`; 0 for those who were censored before it."""
    known = np.logical_or(*status_at(target, horizon))
    weights = np.zeros(len(target))
    weights[known] = 1 / still_followed(target, np.minimum(target.values[known], horizon))
    return weights
