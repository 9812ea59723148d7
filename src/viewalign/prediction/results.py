"""What the report, the model card and a subject's page show of a final model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from viewalign.core.records import Frame
from viewalign.imaging.recipe import RegionSource


@dataclass(frozen=True)
class FeatureWeights:
    """For one `task`, a `table` of each `modality`, `feature` and `weight`; and its `column`, which numbers a class."""

    task: str
    table: Frame


@dataclass(frozen=True)
class Provenance:
    """The study that a model comes from, as its report has it.

    Attributes
    ----------
    version : of viewalign.
    people, cohort : how many it was trained on, and the table that describes them.
    folds : how many each repeat of the cross-validation had.
    metrics, main_metric, by_pattern : the held-out figures; and the main one for those with each set of modalities.
    zones : for two classes, the held-out figures of the two thresholds.
    cautions : the sentences that stand beside the report's answer.
    """

    version: str
    people: int
    cohort: pd.DataFrame
    folds: Sequence[int]
    metrics: pd.DataFrame
    main_metric: str
    by_pattern: pd.DataFrame
    zones: pd.DataFrame | None
    cautions: Sequence[str]


@dataclass(frozen=True)
class Card:
    """All that is told of a model. The first fields are those of its `Description`.

    Attributes
    ----------
    provenance : None for a model of format 1.
    controls : who each value is compared with.
    inputs : each modality's features, with their `usual` range and that of the `controls`, as text.
    covariates : the same for the columns of the subjects table.
    remarks : for each modality, what else someone who gives it must know.
    thresholds : for two classes, the probabilities at which the call and the zone change, at the training prevalence.
    """

    task: str
    kind: str
    classes: Sequence[str]
    horizons: Sequence[float]
    outcome: Sequence[str]
    simulated: bool
    provenance: Provenance | None
    controls: str
    inputs: Mapping[str, pd.DataFrame]
    covariates: pd.DataFrame
    remarks: Mapping[str, Sequence[str]]
    thresholds: Mapping[str, float]


@dataclass(frozen=True)
class SubjectSheet:
    """All that one subject's page shows.

    Attributes
    ----------
    row, problems : their row of `predict`'s table, and the sentences of its `problem`.
    values : for each feature that they were given: its `modality`, `feature`, `value` and `contribution`, whether it
        was `kept`, and the `low`, `middle` and `high` of the controls.
    atlases : for each modality whose features are places in the brain.
    """

    row: Mapping[str, Any]
    problems: Sequence[str]
    values: pd.DataFrame
    atlases: Mapping[str, RegionSource]
