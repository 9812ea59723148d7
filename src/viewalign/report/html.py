"""Rendering a template, with all text escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("viewalign.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["cell"] = _cell
    return environment.get_template(template).render(**values)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "n/a" if value != value else f"{value:.3f}"
    return value
