"""Rendering a template, with all text escaped."""

import math
import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from viewalign.core.figures import figure
from viewalign.report.wording import as_cell


def render(template: str, **values: Any) -> str:
    """The text of a `template` from the package, filled with `values`."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("viewalign.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"cell": as_cell, "unbroken": _unbroken, "figure": figure, "signed": _signed}
    return environment


def _unbroken(cell: str) -> list[str]:
    """The pieces of a cell of numbers. A line may break before an interval, but not within it."""
    return re.split(r" (?=[(\[])", cell)


def _signed(value: float, scale: float) -> str:
    """With as many decimals as give a number the size of `scale` about three digits."""
    return f"{value:+z.{min(max(2 - math.floor(math.log10(scale)), 0), 9)}f}"
