"""What the report knows of a study besides its results. Tables are {heading: column}."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from viewalign.imaging.recipe import AtlasSource

FEWEST_SHOWN = 5  # a smaller group's figures would be nearly those of single subjects


@dataclass(frozen=True)
class TaskOutline:
    left_out: dict[str, int]
    description: dict[str, list]  # the cohort table
    patterns: dict[str, list]
    views: dict[str, list]
    subjects: np.ndarray
    breakdowns: dict[str, np.ndarray]  # a way to divide the subjects: each one's level


@dataclass(frozen=True)
class MethodOutline:
    description: str
    transductive: bool
    complete_cases_only: bool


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
