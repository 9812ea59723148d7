"""Numbers as people read them."""

import numpy as np


def figure(value: float, digits: int = 3) -> str:
    """To this many significant `digits`, with no exponent unless it is very large or small; "n/a" for NaN."""
    if np.isnan(value):
        return "n/a"
    if value and not 1e-5 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    return np.format_float_positional(value + 0.0, digits, unique=False, fractional=False, trim="-")
