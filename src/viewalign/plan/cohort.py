"""One cohort's subjects and modalities, read and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from viewalign.config.images import ImageModality
from viewalign.config.schema import Config
from viewalign.config.tables import SubjectsTable, TableModality
from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.notes import Note
from viewalign.core.progress import progress
from viewalign.plan.origin import Origin
from viewalign.plan.people import People, find_people
from viewalign.plan.sites import site_columns
from viewalign.readers.columns import code_notes, column_features
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import ModalityTable, read_modality

if TYPE_CHECKING:
    from viewalign.imaging.recipe import Recipe
    from viewalign.plan.images import ImagePlan


@dataclass(frozen=True)
class CohortPlan:
    """A table's features are known already. Those of images are still to be measured.

    Attributes
    ----------
    subjects, people : the rows of the subjects table, and who they are.
    modalities : in the config's order.
    adjusters : what preprocessing needs of the subjects table, under the names that `Cohort.of` takes.
    column_notes : on how that table's columns were read.
    """

    subjects: Subjects
    people: People
    modalities: dict[str, ModalityTable | ImagePlan]
    adjusters: dict[str, Features]
    column_notes: list[Note]

    @property
    def tables(self) -> dict[str, ModalityTable]:
        """The modalities that come from tables."""
        return {name: each for name, each in self.modalities.items() if isinstance(each, ModalityTable)}

    @property
    def images(self) -> dict[str, ImagePlan]:
        """The modalities that come from images."""
        return {name: each for name, each in self.modalities.items() if not isinstance(each, ModalityTable)}

    @property
    def recipes(self) -> dict[str, Recipe]:
        """Those of the image modalities."""
        return {name: images.recipe for name, images in self.images.items()}

    @property
    def features(self) -> dict[str, Features]:
        """Those of the tables."""
        return {name: table.features for name, table in self.tables.items()}

    @property
    def has(self) -> dict[str, np.ndarray]:
        """For each modality, a mask of the subjects who have it."""
        return {name: np.isin(self.subjects.ids, each.subjects) for name, each in self.modalities.items()}

    @property
    def measured(self) -> np.ndarray:
        """A mask of the subjects who have any modality."""
        return np.any(list(self.has.values()), axis=0)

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
        """Those on the subjects table, on who is who, and of every modality. Two may share a file, and so a note."""
        of_modalities = [note for each in self.modalities.values() for note in each.notes]
        found = [*self.subjects.notes, *self.column_notes, *self.people.notes, *of_modalities]
        return list({(note.text, *note.subjects): note for note in found}.values())

    def among(self, subjects: np.ndarray) -> Cohort:
        """These subjects as a cohort, which a job completes with their features."""
        return Cohort.of(subjects, self.adjusters)


def adjusting_columns(config: Config) -> dict[str, list[str]]:
    """The subjects table's columns behind each of `CohortPlan.adjusters`."""
    columns = {"confounders": config.regress_out}
    if config.harmonize:
        columns |= {"sites": [config.harmonize.site], "kept": config.harmonize.keep}
    return {role: names for role, names in columns.items() if names}


def plan_cohort(
    table: SubjectsTable,
    sources: Mapping[str, TableModality | ImageModality],
    config: Config,
    origin: Origin,
    main: CohortPlan | None = None,
) -> CohortPlan:
    """Read the subjects `table` and each modality's source. For an external cohort, `main` is the main one."""
    subjects, sites = Subjects.read(table), site_columns(config)
    # Sites are often numbered, and a number would be taken for a measurement.
    coded = [subjects.table.column(name) for name in sites if subjects.table.has(name)]
    subjects = replace(subjects, categorical=[*subjects.categorical, *coded])
    design = [table.person, config.subjects.person, config.evaluation.group]
    reserved = [*config.covariates, *config.baseline_columns, *config.regress_out, *sites, *filter(None, design)]

    image_sources = {name: source for name, source in sources.items() if isinstance(source, ImageModality)}
    images = {}
    if image_sources:
        from viewalign.plan.images import plan_images  # slow to import

        images = plan_images(image_sources, config, subjects, origin, main.recipes if main else {})
    tables = {
        name: read_modality(name, source, subjects, reserved)
        for name, source in progress(sources.items(), "modalities")
        if isinstance(source, TableModality)
    }
    modalities: dict[str, ModalityTable | ImagePlan] = {name: tables.get(name) or images[name] for name in sources}
    adjusters = {role: column_features(subjects, names) for role, names in adjusting_columns(config).items()}
    used = [
        *config.covariates,
        *config.baseline_columns,
        *config.subgroups,
        *config.report.describe,
        *chain(*adjusting_columns(config).values()),
    ]
    notes = code_notes(subjects, used if main is None else list(chain(*adjusting_columns(config).values())))
    return CohortPlan(subjects, find_people(subjects, tables), modalities, adjusters, notes)
