"""From a YAML file to a validated config."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import ValidationError
from snakemake.utils import update_config

from viewalign.config.schema import Config
from viewalign.core.errors import InputError
from viewalign.core.files import read_text


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the schema to convert: to YAML, the label NO is False and 010 is 8."""

    yaml_implicit_resolvers: ClassVar[dict] = {  # type: ignore[misc]
        first: [resolver for resolver in resolvers if resolver[0].endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} appears twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def load_config(path: str | Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """Relative paths in the file start from its own folder."""
    path = Path(path).absolute()
    try:
        given = yaml.load(read_text(path), _TextLoader)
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
    update_config(given, overrides or {})
    try:
        return Config.model_validate(given, context={"folder": path.parent})
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from None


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
