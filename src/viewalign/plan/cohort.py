"""One cohort's subjects and modalities, read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from viewalign.config.images import ImageModality
from viewalign.config.schema import Config
from viewalign.config.tables import SubjectsTable, TableModality
from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.plan.images import ImagePlan, plan_images
from viewalign.plan.origin import Origin
from viewalign.readers.columns import column_features
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import ModalityTable, read_modality


@dataclass(frozen=True)
class CohortPlan:
    """The `subjects`, the `modalities` in the config's order, and the `confounders` that `regress_out` names.

    A table's features are known already. Those of images are still to be measured.
    """

    subjects: Subjects
    modalities: dict[str, ModalityTable | ImagePlan]
    confounders: Features | None

    @property
    def tables(self) -> dict[str, ModalityTable]:
        """The modalities that come from tables."""
        return {name: each for name, each in self.modalities.items() if isinstance(each, ModalityTable)}

    @property
    def images(self) -> dict[str, ImagePlan]:
        """The modalities that come from images."""
        return {name: each for name, each in self.modalities.items() if isinstance(each, ImagePlan)}

    @property
    def features(self) -> dict[str, Features]:
        """Those of the tables."""
        return {name: table.features for name, table in self.tables.items()}

    @property
    def has(self) -> dict[str, np.ndarray]:
        """For each modality, a mask of the subjects who have it."""
        return {name: np.isin(self.subjects.ids, each.subjects) for name, each in self.modalities.items()}

    @property
    def widths(self) -> dict[str, int]:
        """Each modality's number of features."""
        return {name: len(each.feature_names) for name, each in self.modalities.items()}

    @property
    def size(self) -> tuple[int, int]:
        """The numbers of subjects and of features."""
        return len(self.subjects.ids), sum(self.widths.values())

    @property
    def notes(self) -> list[Note]:
        """Those of every modality."""
        return [note for each in self.modalities.values() for note in each.notes]

    def among(self, subjects: np.ndarray) -> Cohort:
        """These subjects as a cohort, which a job completes with their features."""
        return Cohort(subjects, confounders=self.confounders.rows(subjects) if self.confounders else None)


def plan_cohort(
    table: SubjectsTable, sources: Mapping[str, TableModality | ImageModality], config: Config, origin: Origin
) -> CohortPlan:
    """Read the subjects `table` and each modality's source. They are the main cohort's or the external one's."""
    subjects = Subjects.read(table)
    image_sources = {name: source for name, source in sources.items() if isinstance(source, ImageModality)}
    images = plan_images(image_sources, config, subjects, origin)
    modalities: dict[str, ModalityTable | ImagePlan] = {
        name: read_modality(name, source, subjects) if isinstance(source, TableModality) else images[name]
        for name, source in sources.items()
    }
    confounders = column_features(subjects, config.regress_out) if config.regress_out else None
    return CohortPlan(subjects, modalities, confounders)
