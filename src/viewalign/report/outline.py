"""What the report knows of a study besides its results. Tables are {heading: column}."""

from dataclasses import dataclass
from typing import Any

from viewalign.imaging.recipe import AtlasSource


@dataclass(frozen=True)
class TaskOutline:
    left_out: dict[str, int]
    patterns: dict[str, list]
    views: dict[str, list]


@dataclass(frozen=True)
class MethodOutline:
    description: str
    transductive: bool


@dataclass(frozen=True)
class Outline:
    simulated: bool
    n_subjects: int
    modalities: dict[str, list]
    tasks: dict[str, TaskOutline]
    methods: dict[str, MethodOutline]
    atlases: dict[str, AtlasSource]
    notes: list[str]
    settings: dict[str, Any]
    versions: dict[str, str]

    @property
    def primary(self) -> str:
        return next(iter(self.methods))
