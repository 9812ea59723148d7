"""What the report knows of a study besides its results."""

import json
from dataclasses import dataclass
from typing import Any

import pandas as pd

from viewalign.imaging.recipe import Recipe, RegionSource


@dataclass(frozen=True)
class MethodOutline:
    """A method's `description` as a phrase, and what sets it apart from the usual."""

    description: str
    transductive: bool
    complete_cases_only: bool
    is_control: bool
    is_own: bool


@dataclass(frozen=True)
class Outline:
    """The study, with no subject and no folder in it.

    Attributes
    ----------
    simulated : whether its subjects are made up.
    n_subjects : how many the subjects table has.
    modalities : each one's numbers of subjects and features.
    methods : those that ran, the primary one first.
    recipes : those of the image modalities.
    unselected : how many of its rows `where` left out before that.
    display_names : what to call features and variables, where that is not their own name.
    notes : the texts of the plan's notes.
    settings, versions : the resolved config, and the software.
    """

    simulated: bool
    n_subjects: int
    modalities: pd.DataFrame
    methods: dict[str, MethodOutline]
    recipes: dict[str, Recipe]
    unselected: int
    display_names: dict[str, str]
    notes: list[str]
    settings: dict[str, Any]
    versions: dict[str, str]

    @property
    def atlases(self) -> dict[str, RegionSource]:
        """For each modality whose features are places in the brain."""
        return {name: recipe.drawable for name, recipe in self.recipes.items() if recipe.drawable}

    @property
    def primary(self) -> str:
        """The method that the answer is about."""
        return next(iter(self.methods))

    def shown(self, name: str) -> str:
        """What to call a feature or a variable."""
        return self.display_names.get(name, name)

    def as_json(self) -> str:
        """The text of settings.json."""
        return json.dumps(self.settings | {"versions": self.versions}, indent=2, ensure_ascii=False)
