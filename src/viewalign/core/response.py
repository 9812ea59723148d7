"""Any outcome as numbers that least squares can be fitted to."""

import numpy as np
import scipy  # loads a subpackage on its first use, and a plan needs none

from viewalign.core.survival import expected_events
from viewalign.core.target import Classes, Target, TimeToEvent


def response(target: Target) -> np.ndarray:
    """Subjects x columns, each with a mean of 0.

    Several classes take one column fewer than they are: their indicators times `class_contrasts`. A time to an event
    becomes its martingale residual under no model: the event, less the hazard that built up during the follow-up.
    """
    if isinstance(target, Classes):
        values = target.indicators @ class_contrasts(len(target.names))
    elif isinstance(target, TimeToEvent):
        values = (target.event - expected_events(target))[:, None]
    else:
        values = target.values[:, None]
    return values - values.mean(axis=0)


def class_contrasts(count: int) -> np.ndarray:
    """Classes x (classes - 1): orthonormal columns that each sum to 0."""
    return scipy.linalg.helmert(count).T
