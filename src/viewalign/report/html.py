"""Rendering a template, with all text escaped."""

import math
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from viewalign.core.figures import figure


def render(template: str, **values: Any) -> str:
    """The text of a `template` from the package, filled with `values`."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("viewalign.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"cell": _cell, "figure": figure, "signed": _signed}
    return environment


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "n/a" if math.isnan(value) else f"{value:.3f}"
    return value


def _signed(value: float, scale: float) -> str:
    """With as many decimals as give a number the size of `scale` about three digits."""
    return f"{value:+z.{min(max(2 - math.floor(math.log10(scale)), 0), 9)}f}"
