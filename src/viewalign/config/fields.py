"""The building blocks of the config's schema."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)

from viewalign.core.errors import suggestion
from viewalign.core.frames import Given, GivenFrame, Parts

Item = TypeVar("Item")


class Unquoted(str):
    """Text that the YAML file had without quotes, and so may be meant as a number."""


def _from_config_folder(path: Path, info: ValidationInfo) -> Path:
    return (info.context or {}).get("folder", Path()) / path.expanduser()


def _file_or_frame(given: Any, info: ValidationInfo) -> Path | GivenFrame:
    if isinstance(given, GivenFrame):
        return given
    return _from_config_folder(TypeAdapter(Path).validate_python(given), info)


def _one_or_several(given: Any, info: ValidationInfo) -> Given:
    parts = _distinct([_file_or_frame(part, info) for part in as_list(given)])
    if not parts:
        raise ValueError("name at least one file.")
    return Parts(parts) if len(parts) > 1 else parts[0]


def as_list(value: Any) -> Any:
    """A single `value` may stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def _distinct(items: list[Any]) -> list[Any]:
    for position, item in enumerate(items):
        if item in items[:position]:
            raise ValueError(f"{item!r} is listed twice.")
    return items


def word_or_details(given: Any) -> str:
    """Which of its two forms the `given` value of a setting has."""
    return "[word]" if isinstance(given, str) else "[details]"


Location = Annotated[Path, AfterValidator(_from_config_folder)]
TableLocation = Annotated[
    Path | GivenFrame,
    PlainValidator(_file_or_frame),
    PlainSerializer(lambda given: given),
    WithJsonSchema({"type": "string", "format": "path"}),
]
TableParts = Annotated[
    Given,
    PlainValidator(_one_or_several),
    PlainSerializer(lambda given: given),
    WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
]
Name = Annotated[str, Field(min_length=1, max_length=60)]
Several = Annotated[list[Item], Field(min_length=1), BeforeValidator(as_list), AfterValidator(_distinct)]


class Section(BaseModel):
    """A mapping in the config. An unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(str(key), cls.model_fields)}")
        return given
