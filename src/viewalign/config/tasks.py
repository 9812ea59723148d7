"""The config's sections for tasks: one for each kind of outcome."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Field, PositiveFloat, Tag, field_validator

from viewalign.config.fields import Name, Section, Several

MOST_CLASSES, MOST_HORIZONS = 20, 10
HEADINGS = ("subjects", "group", "method", "view", "AUC", "BAC", "Brier")  # that stand beside the classes' in tables


class TwoClassTask(Section):
    """A diagnosis of two classes."""

    positive: Several[str]
    """The labels that count as cases."""
    negative: Several[str]
    """The labels that count as controls."""

    @property
    def labels(self) -> list[str]:
        """Every label that it names."""
        return self.positive + self.negative

    @property
    def columns(self) -> list[str]:
        """Those of the subjects table that hold the outcome, besides the label's."""
        return []


class ClassesTask(Section):
    """A diagnosis of several classes."""

    classes: dict[Name, Several[str]] = Field(min_length=2, max_length=MOST_CLASSES)
    """A list of labels, each a class of its own; or each class's name with its labels."""

    @field_validator("classes", mode="before", json_schema_input_type=list[str] | dict[str, Several[str]])
    @classmethod
    def _each_label_a_class(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return given
        labels = list(given) if isinstance(given, list | tuple) else [given]
        if any(isinstance(label, Mapping | list | tuple) for label in labels):
            raise ValueError("to join labels, name each class: {NC: [NC], MCI: [sMCI, pMCI], AD: [AD]}.")
        if len(set(labels)) < max(len(labels), 2):
            raise ValueError("list at least two labels, each of them once.")
        return {label: [label] for label in labels}

    @field_validator("classes")
    @classmethod
    def _names_are_free(cls, classes: dict[str, list[str]]) -> dict[str, list[str]]:
        taken = [name for name in classes if name in HEADINGS]
        if taken:
            raise ValueError(f"{taken[0]!r} is a heading in the report. Rename that class: {{other: [{taken[0]}]}}.")
        return classes

    @property
    def labels(self) -> list[str]:
        """Every label that it names."""
        return [label for labels in self.classes.values() for label in labels]

    @property
    def columns(self) -> list[str]:
        """Those of the subjects table that hold the outcome, besides the label's."""
        return []


class TargetTask(Section):
    """A measurement."""

    target: str
    """The column of the subjects table that is predicted, such as a memory score or age."""
    among: Several[str] = Field(default=[])
    """The labels of the subjects who take part. By default, everyone with a value does."""

    @property
    def labels(self) -> list[str]:
        """Every label that it names."""
        return self.among

    @property
    def columns(self) -> list[str]:
        """Those of the subjects table that hold the outcome."""
        return [self.target]


class TimeTask(Section):
    """A time to an event."""

    time: str
    """The column that says how long after the measurements the event came, or else the last follow-up."""
    event: str
    """The column that says whether the event came: yes or no, 1 or 0, or true or false."""
    horizons: Several[PositiveFloat] = Field(default=[], max_length=MOST_HORIZONS)
    """The times by which risks are given and judged, in the units of `time`. By default, the events' median time."""
    among: Several[str] = Field(default=[])
    """The labels of the subjects who take part. By default, everyone with a time does."""

    @property
    def labels(self) -> list[str]:
        """Every label that it names."""
        return self.among

    @property
    def columns(self) -> list[str]:
        """Those of the subjects table that hold the outcome."""
        return [self.time, self.event]


AnyTask = TwoClassTask | ClassesTask | TargetTask | TimeTask
DECIDING_KEYS = {
    "[two classes]": {"positive", "negative"},
    "[classes]": {"classes"},
    "[target]": {"target"},
    "[time]": {"time", "event"},
}


def _forms(given: Any) -> list[str]:
    keys = set(given) if isinstance(given, Mapping) else set(getattr(given, "model_fields_set", ()))
    return [form for form, deciding in DECIDING_KEYS.items() if keys & deciding]


def _of_one_kind(given: Any) -> Any:
    if isinstance(given, Mapping) and len(_forms(given)) != 1:
        raise ValueError(
            "a task has either `positive` and `negative`, or `classes`, or `target`, or `time` and `event`. "
            f"This one has {', '.join(f'`{key}`' for key in given) or 'no keys'}."
        )
    return given


Task = Annotated[
    Annotated[TwoClassTask, Tag("[two classes]")]
    | Annotated[ClassesTask, Tag("[classes]")]
    | Annotated[TargetTask, Tag("[target]")]
    | Annotated[TimeTask, Tag("[time]")],
    Discriminator(lambda given: next(iter(_forms(given)), "[two classes]")),
    BeforeValidator(_of_one_kind),
]
