"""A task's final model, with all that it needs to score a new subject."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from viewalign.imaging.volume import Volume
from viewalign.models.pipeline import Pipeline
from viewalign.models.plus.model import PlusModel
from viewalign.prediction.format1.model import FusedModel
from viewalign.prediction.inputs import ImageRecipe, TableRecipe
from viewalign.prediction.norms import Norms
from viewalign.prediction.profiles import Profiles
from viewalign.prediction.results import Provenance


@dataclass(frozen=True)
class Description:
    """What a model is for, and what it must be given.

    Attributes
    ----------
    task, kind : its name, and the kind of its target.
    classes : the names of any classes. Of two, the negative one is first.
    horizons : the times by which it gives the risk of an event.
    outcome : the columns that it predicts: none for classes, a measurement's, or a time's and its event's.
    id_column : that of the study's subjects table.
    inputs : for each modality, how its features are made.
    adjusters : the same for what preprocessing needs of the subjects table, under the names that `Cohort.of` takes.
    simulated : whether it was trained on made-up subjects.
    """

    task: str
    kind: str
    classes: Sequence[str]
    horizons: Sequence[float]
    outcome: Sequence[str]
    id_column: str
    inputs: Mapping[str, TableRecipe | ImageRecipe]
    adjusters: Mapping[str, TableRecipe]
    simulated: bool


@dataclass(frozen=True)
class FrozenModel:
    """All that a model file holds.

    Attributes
    ----------
    images : the user's own atlas, templates and reference masks, if any.
    norms, adjuster_norms : of each of the description's inputs, with the features sorted, and of its adjusters.
    profiles : of each input, once it is preprocessed.
    provenance : its study. A model of format 1 has none, and no profiles.
    """

    description: Description
    pipeline: Pipeline[PlusModel | FusedModel]
    images: Mapping[str, Volume]
    norms: Mapping[str, Norms]
    adjuster_norms: Mapping[str, Norms]
    profiles: Mapping[str, Profiles]
    provenance: Provenance | None

    @property
    def features(self) -> pd.DataFrame:
        """The modality and name of each of the model's columns."""
        inputs = self.description.inputs
        rows = [(name, feature) for name, recipe in inputs.items() for feature in sorted(recipe.features)]
        return pd.DataFrame(rows, columns=["modality", "feature"])

    @property
    def holds_subjects(self) -> bool:
        """Whether it has the rows of its training subjects, as format 1 does."""
        return isinstance(self.pipeline.estimator, FusedModel)
