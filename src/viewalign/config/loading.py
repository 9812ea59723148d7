"""From a YAML file to a validated config."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import ValidationError

from viewalign.config.fields import Unquoted
from viewalign.config.schema import Config
from viewalign.core.errors import InputError, within
from viewalign.core.files import read_text

MOST_ENTRIES, LARGEST_FILE = 200_000, 5_000_000  # with every alias written out; and in bytes


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the schema to convert: to YAML, the label NO is False and 010 is 8."""

    yaml_implicit_resolvers: ClassVar[dict] = {  # type: ignore[misc]
        first: [resolver for resolver in resolvers if resolver[0].endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_document(self, node: yaml.Node) -> Any:
        if _entries(node, {}) > MOST_ENTRIES:
            raise InputError(f"with its aliases written out it has over {MOST_ENTRIES:,} entries, which is the limit.")
        return super().construct_document(node)

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> Any:
        text = super().construct_scalar(node)
        return text if getattr(node, "style", None) else Unquoted(text)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} appears twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _entries(node: yaml.Node, counted: dict[yaml.Node, int]) -> int:
    if isinstance(node, yaml.ScalarNode):
        return 1 + len(node.value) // 100
    if node not in counted:
        children = chain.from_iterable(node.value) if isinstance(node, yaml.MappingNode) else node.value
        counted[node] = 1 + sum(_entries(child, counted) for child in children)
    return counted[node]


def load_config(path: str | Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """The file at `path`, with any of its keys replaced by `overrides`. Relative paths start from its folder."""
    path = Path(path).absolute()
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path}: over {LARGEST_FILE // 10**6} MB, so it is no config.")
    text = read_text(path)
    try:
        with within(path):
            given = yaml.load(text, _TextLoader)
    except RecursionError:
        raise InputError(f"{path}: it is nested too deeply, or an alias holds itself.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{path}{line}: not valid YAML: {error.problem}. Indent with spaces, and put text that has "
            "{, *, : or \\ in single quotes."
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {error}") from None
    if not isinstance(given, dict):
        raise InputError(f"{path}: a config needs the keys subjects, modalities and tasks.")
    with within(path):
        return validate_config(_overridden(given, overrides or {}), path.parent)


def validate_config(given: Mapping[str, Any], folder: Path) -> Config:
    """The `given` keys as a config, with relative paths starting from `folder`."""
    try:
        return Config.model_validate(given, context={"folder": folder})
    except ValidationError as error:
        raise InputError(explain(error)) from None


def _overridden(given: Any, overrides: Any) -> Any:
    if not (isinstance(given, Mapping) and isinstance(overrides, Mapping)):
        return overrides
    return {**given, **{key: _overridden(given.get(key), value) for key, value in overrides.items()}}


def explain(error: ValidationError) -> str:
    """The first fault, as `where: what`."""
    fault = error.errors()[0]
    where = ".".join(str(part) for part in fault["loc"] if not str(part).endswith("]"))
    if fault["type"] == "value_error":
        what = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        what = "this is required."
    elif fault["type"] in ("model_type", "dict_type"):
        what = f"expected keys with values, such as {{key: value}}, not {fault['input']!r}."
    else:
        what = f"{fault['msg']} (found {fault['input']!r})."
    return f"{where}: {what}" if where else what
