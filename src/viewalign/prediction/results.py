"""What the report shows of a final model."""

from dataclasses import dataclass

from viewalign.core.records import Frame


@dataclass(frozen=True)
class FeatureWeights:
    """For one `task`, a `table` of each modality, feature and weight; several classes have a weight each."""

    task: str
    table: Frame
