"""The config's sections that describe images."""

from typing import Literal, Self

from pydantic import Field, model_validator

from viewalign.config.fields import Location, Section, Several


class CustomAtlas(Section):
    """The user's own regions."""

    image: Location
    """An image of whole-number labels, in the template's space."""
    labels: Location
    """A table with the columns index and name."""


class Registration(Section):
    """How raw scans are brought to the atlas."""

    template: Location | None = None
    """A brain-only T1 in MNI space to register raw scans to. By default, ICBM152."""
    resolution: float = Field(default=1.0, ge=0.7, le=3)
    """The voxel size, in mm, at which raw scans are segmented and measured."""


class ImageModality(Section):
    """A modality whose features are measured in images."""

    kind: Literal["t1", "gm_map", "pet", "fa"]
    """A raw T1, a grey matter map, a PET scan or a fractional anisotropy map."""
    space: Literal["native", "template"] = "native"
    """Whether the images are raw, or already in the atlas's space."""
    images: Location | None = None
    """A path with {subject} where the ID goes, and * for any other text."""
    manifest: Location | None = None
    """A table of subject IDs and image paths, which start from its own folder."""
    path_column: str = "path"
    """The manifest's column of paths."""
    bids: Location | None = None
    """A BIDS folder."""
    session: str | None = None
    """The BIDS visit, such as M00."""
    tracer: str | None = None
    """The BIDS tracer, such as 18FFDG."""
    entities: dict[str, str] = Field(default={})
    """Any other BIDS entities that a file must have, such as {run: 1}."""
    masks: Location | None = None
    """Brain masks for a raw T1, as a path with {subject}. A subject with none is skull-stripped."""
    anatomy: str | None = None
    """The t1 modality that a raw PET is registered to, if there are several."""
    reference: Several[str] | None = None
    """For PET: atlas regions, the path of a mask in the atlas's space, or none. With AAL, the vermis."""
    modulated: bool | None = None
    """For gm_map: true sums each region to a volume, and false averages it."""
    icv: str | None = None
    """For a modulated gm_map: the subjects table's column of intracranial volumes."""
    voxel_size: float | None = Field(default=None, ge=2, le=50)
    """Measure cubes of this many mm within the atlas, instead of its regions."""
    min_coverage: float = Field(default=0.5, gt=0, le=1)
    """The least share of a region that must be measured for it to have a value."""
    exclude_subjects: list[str] = Field(default=[])
    """Subjects whose scan is left out, so that they lack this modality."""
    accept_subjects: list[str] = Field(default=[])
    """Subjects whose scan failed a quality check, but is sound by its picture."""

    @model_validator(mode="after")
    def _settings_fit_together(self) -> Self:
        if sum(source is not None for source in (self.images, self.manifest, self.bids)) != 1:
            raise ValueError("give exactly one of images, manifest and bids.")
        spaces = {"t1": "native", "gm_map": "template", "fa": "template"}
        if spaces.get(self.kind, self.space) != self.space:
            raise ValueError(f"kind {self.kind} needs `space: {spaces[self.kind]}`.")
        if self.kind == "gm_map" and self.modulated is None:
            raise ValueError(
                "a grey matter map does not say whether it is modulated. Add `modulated: true` (SPM's mwc1, "
                "CAT12's mwp1) or `modulated: false`."
            )
        if self.modulated and not self.icv:
            raise ValueError("modulated maps need `icv:`, the subjects table's column of intracranial volumes.")
        needs = {
            "bids": (self.bids, ("session", "tracer", "entities")),
            "a manifest": (self.manifest, ("path_column",)),
            "kind t1": (self.kind == "t1", ("masks",)),
            "kind pet": (self.kind == "pet", ("reference", "tracer")),
            "a native PET": (self.kind == "pet" and self.space == "native", ("anatomy",)),
            "kind gm_map": (self.kind == "gm_map", ("modulated",)),
            "modulated maps": (self.modulated, ("icv",)),
            "kinds t1 and pet": (self.kind in ("t1", "pet"), ("bids",)),
        }
        for owner, (applies, keys) in needs.items():
            given = [key for key in keys if key in self.model_fields_set]
            if given and not applies:
                raise ValueError(f"{given[0]} is only for {owner}.")
        for pattern in (self.images, self.masks):
            if pattern and "{subject}" not in str(pattern):
                raise ValueError(f"the path {pattern.name!r} needs {{subject}} where the ID goes.")
        return self
