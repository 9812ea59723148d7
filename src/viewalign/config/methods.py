"""The config's entries for a user's own estimators."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, Discriminator, Field, Tag, WithJsonSchema

from viewalign.config.fields import Name, Section, Several, Unquoted, word_or_details

WORDS = {"true": True, "True": True, "false": False, "False": False, "None": None}


def _typed(given: Any) -> Any:
    """Other settings are converted by their declared types. Those of an estimator have only their spelling."""
    if isinstance(given, dict):
        return {_typed(key): _typed(value) for key, value in given.items()}
    if isinstance(given, list):
        return [_typed(item) for item in given]
    if not isinstance(given, Unquoted):
        return given
    if re.fullmatch(r"[+-]?\d+", given):
        return int(given)
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", given):
        return float(given)
    return WORDS.get(given, str(given))


Value = Annotated[Any, AfterValidator(_typed)]


class OwnMethod(Section):
    """A scikit-learn classifier or regressor that is evaluated beside the built-in methods."""

    name: Name
    """What the results call it."""
    estimator: Annotated[Any, WithJsonSchema({"type": "string"})]
    """Its class, as module.Class. The module is installed, or lies beside the config."""
    params: dict[str, Value] = Field(default={})
    """The arguments that the class is given."""
    grid: dict[str, Several[Value]] = Field(default={})
    """For any of its parameters, the values to try in the inner folds."""
    scale: bool = True
    """Turn the features into z-scores first, by the training subjects."""


MethodChoice = Annotated[
    Annotated[str, Tag("[word]")] | Annotated[OwnMethod, Tag("[details]")], Discriminator(word_or_details)
]
