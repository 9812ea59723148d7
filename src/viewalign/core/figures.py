"""Numbers as people read them."""

import numpy as np


def decimals_for(spread: float) -> int:
    """As many as show a standard deviation of this size to two digits, and one at least for any under 100."""
    if not spread > 0:
        return 1
    return int(np.clip(1 - np.floor(np.log10(spread)), spread < 100, 12))


def with_decimals(value: float, decimals: int) -> str:
    """With commas between the thousands, and no exponent."""
    return f"{value:z,.{decimals}f}"


def figure(value: float, digits: int = 3) -> str:
    """To this many significant `digits`, with no exponent unless it is very large or small; "n/a" for NaN."""
    if np.isnan(value):
        return "n/a"
    if value and not 1e-5 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    return np.format_float_positional(value + 0.0, digits, unique=False, fractional=False, trim="-")
