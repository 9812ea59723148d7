"""The config's section for R-GEP."""

from typing import Annotated

from pydantic import Discriminator, Field, PositiveFloat, PositiveInt, Tag

from viewalign.config.fields import Location, Section, Several, word_or_details


class Connectomes(Section):
    """Each subject's connectivity matrix."""

    matrices: Location
    """An npz file of `subject_id` and `matrices`, or a path with {subject} to one text, npy or MATLAB file each."""
    variable: str | None = None
    """The matrix to take, if a MATLAB file has several."""


class Spectral(Section):
    """The inputs and grids of R-GEP."""

    primary: str
    """The modality that gives M."""
    secondary: Annotated[
        Annotated[str, Tag("[word]")] | Annotated[Connectomes, Tag("[details]")], Discriminator(word_or_details)
    ]
    """The modality, or the connectomes, that give D."""
    supplementary: str | None = None
    """The modality that gives alpha. Without it there is GEP, but no R-GEP."""
    target: str | None = None
    """A numeric column of the subjects table, for the regression table."""
    p: Several[PositiveInt] = Field(default=[3, 5, 7, 10, 13])
    """The embeddings' dimensions."""
    r: Several[PositiveInt] = Field(default=[1, 5, 10])
    """The secondary input's ranks."""
    ridge: Several[Annotated[float, Field(ge=1e-6)]] = Field(default=[0.1, 1.0])
    """The ridges to try in D = C C' + ridge I."""
    lam: Several[PositiveFloat] = Field(default=[0.1, 1.0, 10.0])
    """The weights to try for the supplementary input."""
