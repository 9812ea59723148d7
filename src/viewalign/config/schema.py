"""Every config key, and the one source of their defaults."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, PositiveFloat, PositiveInt, Tag, field_validator, model_validator

from viewalign.config.external import with_inherited_settings
from viewalign.config.fields import Location, Name, Section, Several, TableLocation, word_or_details
from viewalign.config.harmonize import Harmonize
from viewalign.config.images import CustomAtlas, ImageModality, Registration
from viewalign.config.methods import MethodChoice
from viewalign.config.report import Report
from viewalign.config.spectral import Spectral
from viewalign.config.tables import SubjectsTable, TableModality
from viewalign.config.tasks import Task
from viewalign.core.defaults import BETAS, MEMBER_THRESHOLD, MIN_VIEW_SIZE, NEIGHBOURS, SENSITIVITY, SPECIFICITY


def _modality_form(given: Any) -> str:
    is_images = isinstance(given, dict) and "table" not in given and {"images", "manifest", "bids", "kind"} & set(given)
    return "[images]" if is_images or isinstance(given, ImageModality) else "[table]"


# Choosing the form first gives the one relevant error, not one for each form.
Modality = Annotated[
    Annotated[TableModality, Tag("[table]")] | Annotated[ImageModality, Tag("[images]")], Discriminator(_modality_form)
]
AtlasChoice = Annotated[
    Annotated[Literal["aal"], Tag("[word]")] | Annotated[CustomAtlas, Tag("[details]")], Discriminator(word_or_details)
]
ViewChoice = Annotated[
    Annotated[Literal["auto"], Tag("[word]")] | Annotated[Several[Several[str]], Tag("[details]")],
    Discriminator(word_or_details),
]


class Evaluation(Section):
    """How performance is measured."""

    folds: int = Field(default=10, ge=2)
    """Outer folds, which measure performance."""
    repeats: int | None = Field(default=None, ge=1, le=1000)
    """How many times the outer folds are drawn. By default 5, or once for a task of over 5,000 people."""
    inner_folds: int = Field(default=5, ge=2)
    """Folds of each training set, which choose a method's settings."""
    splits: TableLocation | None = None
    """A table of subject_id, repeat and fold that replaces `folds` and `repeats`."""
    group: str | None = None
    """A column, such as a site or family, whose subjects stay together in outer and inner folds."""
    leave_one_group_out: bool = False
    """Make each group an outer fold, in one repeat."""
    permutations: int = Field(default=0, ge=0, le=100_000)
    """How many label shuffles test the primary method against chance."""

    @model_validator(mode="after")
    def _settings_fit_together(self) -> Self:
        if self.leave_one_group_out and (self.splits or not self.group):
            raise ValueError("leave_one_group_out needs `group`, and no `splits`.")
        return self


class HypergraphSettings(Section):
    """How the VAHL variants draw their hyperedges."""

    betas: Several[PositiveFloat] = Field(default=list(BETAS))
    """The sparse codes' penalties; each gives every subject one hyperedge."""
    threshold: float = Field(default=MEMBER_THRESHOLD, gt=0, lt=1)
    """The smallest coefficient that makes a subject a member of a hyperedge."""
    neighbours: Several[PositiveInt] = Field(default=list(NEIGHBOURS))
    """The hyperedges' sizes in vahl_euclidean."""


class Thresholds(Section):
    """What the two thresholds of vahl_plus aim at, in a task of two classes."""

    sensitivity: float = Field(default=SENSITIVITY, ge=0.5, lt=1)
    """The share of cases, such as 0.95, who should not be called negative."""
    specificity: float = Field(default=SPECIFICITY, ge=0.5, lt=1)
    """The share of controls who should not be called positive."""


class External(Section):
    """A second cohort, on which the final models are validated."""

    subjects: SubjectsTable
    modalities: dict[Name, Modality] = Field(min_length=1)
    """Any of the main cohort's modalities. Each inherits the settings that define its features."""


class Config(Section):
    """A whole study."""

    results: Location = Field(default=Path("results"), validate_default=True)
    """The folder for everything that a run writes."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """Seeds the folds and every method."""
    subjects: SubjectsTable
    modalities: dict[Name, Modality] = Field(min_length=1)
    atlas: AtlasChoice | None = None
    """`aal`, or your own. By default a raw T1 is measured in its own regions, and an image in MNI space in AAL's."""
    registration: Registration = Registration()
    tasks: dict[Name, Task]
    """With `{}`, a run stops after the features and image checks."""
    views: ViewChoice = "auto"
    """Lists of modalities. `auto` is each modality and each availability pattern."""
    min_view_size: int = Field(default=MIN_VIEW_SIZE, ge=2)
    """The fewest subjects that a view may have."""
    methods: Several[MethodChoice] = Field(default=["vahl_plus", "vahl", "logistic", "ridge", "cox"])
    """Names, `all`, or your own estimators, the primary one first. Each runs on the tasks that it can serve."""
    controls: bool = True
    """Add the method `availability`, and `covariates` and `site` if there are such columns."""
    covariates: list[str] = Field(default=[])
    """Columns of the subjects table, such as age, sex and MMSE, for the `covariates` control and for added values."""
    baseline: list[str] = Field(default=[])
    """What the clinic has already: columns of the subjects table, and modalities. Added values are over this."""
    added_value: bool = True
    """Refit vahl_plus with and without each modality, if it is among the methods or there is a `baseline`."""
    regress_out: list[str] = Field(default=[])
    """Columns of the subjects table whose effects are removed from every feature and from the result."""
    harmonize: Harmonize | None = None
    adjust_on: Several[str] = Field(default=[])
    """Labels, such as the controls', of the only subjects that `regress_out` and `harmonize` are fitted on."""
    subgroups: list[str] = Field(default=[])
    """Columns of the subjects table, such as sex and site, by which the report breaks results down."""
    thresholds: Thresholds = Thresholds()
    grids: dict[str, dict[str, Several[float]]] = Field(default={})
    """For a method, the values to try for a setting, in place of the default ones."""
    hypergraph: HypergraphSettings = HypergraphSettings()
    evaluation: Evaluation = Evaluation()
    report: Report = Report()
    spectral: Spectral | None = None
    external: External | None = None

    @property
    def baseline_columns(self) -> list[str]:
        """The part of `baseline` that is not modalities."""
        return [name for name in self.baseline if name not in self.modalities]

    @property
    def input_paths(self) -> list[Path]:
        """Every file, folder or pattern that it names, but for the results folder."""
        return list(_paths(self.model_dump(exclude={"results"})))

    _inherit = model_validator(mode="before")(with_inherited_settings)

    @field_validator("modalities", "tasks")
    @classmethod
    def _distinct_on_any_disk(cls, named: dict[str, Section]) -> dict[str, Section]:
        if len({name.casefold() for name in named}) < len(named):
            raise ValueError("two names differ only in case, so their result files could overwrite each other.")
        return named

    @model_validator(mode="after")
    def _adjustments_fit_together(self) -> Self:
        if self.adjust_on and not (self.regress_out or self.harmonize):
            raise ValueError("adjust_on needs `regress_out` or `harmonize`.")
        if self.adjust_on and self.spectral:
            raise ValueError("R-GEP embeds everyone at once and without labels, so it cannot follow `adjust_on`.")
        return self

    @model_validator(mode="after")
    def _baseline_leaves_something_to_add(self) -> Self:
        if self.baseline and not self.added_value:
            raise ValueError("baseline has no use with `added_value: false`.")
        if set(self.modalities) <= set(self.baseline):
            raise ValueError("baseline has every modality, which leaves nothing to add to it.")
        return self

    @model_validator(mode="after")
    def _modality_names_can_be_joined(self) -> Self:
        for name in self.modalities:
            if "+" in name:
                raise ValueError(f"the modality name {name!r} has a '+', which joins names in a view. Rename it.")
        return self


def _paths(settings: Any) -> Iterator[Path]:
    if isinstance(settings, Path):
        yield settings
    elif isinstance(settings, dict):
        for value in settings.values():
            yield from _paths(value)
    elif isinstance(settings, tuple):
        yield from (part for part in settings if isinstance(part, Path))
