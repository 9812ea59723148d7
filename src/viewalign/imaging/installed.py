"""Whether this Python has the tools that raw scans need."""

import re
from collections.abc import Mapping
from importlib.metadata import requires, version
from importlib.util import find_spec

from viewalign.core.errors import InputError, listing
from viewalign.imaging.recipe import OwnRegions, Recipe


def image_tool_versions(recipes: Mapping[str, Recipe]) -> dict[str, str]:
    """Of those that the `recipes` use. One that this Python lacks runs under conda, at its pinned version."""
    raw = [recipe for recipe in recipes.values() if recipe.kind == "t1"]
    modules = {"antspyx": "ants", "deepbet": "deepbet"} if raw else {}
    if any(isinstance(recipe.regions, OwnRegions) for recipe in raw):
        modules["samseg"] = "samseg"
    pinned = dict(re.findall(r"^(\w+)==([\w.]+)", "\n".join(requires("viewalign") or []), re.MULTILINE))
    return {name: version(name) if find_spec(module) else pinned[name] for name, module in modules.items()}


def require_image_tools(recipes: Mapping[str, Recipe], alternative: str) -> None:
    """Refuse the modalities of these `recipes` if a tool is missing. `alternative` ends the advice."""
    raw = {name: recipe for name, recipe in recipes.items() if recipe.kind == "t1"}
    segmented = any(isinstance(recipe.regions, OwnRegions) for recipe in raw.values())
    if raw and not (find_spec("ants") and (find_spec("samseg") or not segmented)):
        raise InputError(
            f"The raw scans of {listing(raw)} need viewalign's `imaging` extra, on Python 3.11. `make imaging` "
            f"installs it as .venv-imaging/bin/viewalign{alternative}."
        )
