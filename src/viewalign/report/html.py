"""Rendering a template, with all text escaped."""

import math
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **values: Any) -> str:
    """The text of a `template` from the package, filled with `values`."""
    environment = Environment(
        loader=PackageLoader("viewalign.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["cell"] = _cell
    return environment.get_template(template).render(**values)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "n/a" if math.isnan(value) else f"{value:.3f}"
    return value
