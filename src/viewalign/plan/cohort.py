"""One cohort's subjects and modalities, read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from viewalign.config.images import ImageModality
from viewalign.config.schema import Config
from viewalign.config.tables import SubjectsTable, TableModality
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.orchestration.fingerprint import digest
from viewalign.plan.images import ImagePlan, plan_images
from viewalign.readers.covariates import covariate_features
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import read_modality


@dataclass(frozen=True)
class TablePlan:
    source: TableModality
    features: Features
    columns: list[str]
    notes: list[Note]

    @property
    def subjects(self) -> np.ndarray:
        return self.features.subjects

    @property
    def feature_names(self) -> list[str]:
        return self.features.names.tolist()

    @property
    def fingerprint(self) -> str:
        """Of the values, whatever the file's name, date and layout."""
        return digest(self.features)


@dataclass(frozen=True)
class CohortPlan:
    subjects: Subjects
    modalities: dict[str, TablePlan | ImagePlan]  # in the config's order
    nuisance: Features | None  # covariates to regress out

    @property
    def tables(self) -> dict[str, TablePlan]:
        return {name: plan for name, plan in self.modalities.items() if isinstance(plan, TablePlan)}

    @property
    def images(self) -> dict[str, ImagePlan]:
        return {name: plan for name, plan in self.modalities.items() if isinstance(plan, ImagePlan)}

    @property
    def has(self) -> dict[str, np.ndarray]:
        return {name: np.isin(self.subjects.ids, plan.subjects) for name, plan in self.modalities.items()}

    @property
    def widths(self) -> dict[str, int]:
        return {name: len(plan.feature_names) for name, plan in self.modalities.items()}

    @property
    def size(self) -> tuple[int, int]:
        """Subjects, and features."""
        return len(self.subjects.ids), sum(self.widths.values())

    @property
    def notes(self) -> list[Note]:
        return [note for plan in self.modalities.values() for note in plan.notes]

    def nuisance_of(self, subjects: np.ndarray) -> np.ndarray | None:
        return self.nuisance.rows(subjects) if self.nuisance else None


def plan_cohort(
    table: SubjectsTable, sources: Mapping[str, TableModality | ImageModality], config: Config, path: Path
) -> CohortPlan:
    subjects = Subjects.read(table)
    images = plan_images(
        {name: source for name, source in sources.items() if isinstance(source, ImageModality)}, config, subjects, path
    )
    modalities: dict[str, TablePlan | ImagePlan] = {
        name: TablePlan(source, *read_modality(name, source, subjects))
        if isinstance(source, TableModality)
        else images[name]
        for name, source in sources.items()
    }
    return CohortPlan(
        subjects, modalities, covariate_features(subjects, config.regress_out) if config.regress_out else None
    )
