"""A final model, as Python users hold it."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from viewalign.core.frames import UsersTable, as_table
from viewalign.core.notes import announce
from viewalign.prediction.answers import Prevalence
from viewalign.prediction.assessment import Assessment
from viewalign.prediction.card import model_card, write_templates
from viewalign.prediction.frozen import FrozenModel
from viewalign.prediction.model_file import read_model, write_model
from viewalign.prediction.predict import predict
from viewalign.prediction.sheets import contribution_table, subject_sheets
from viewalign.report.card import card_text
from viewalign.report.subject_page import write_pages


class Model:
    """One task's `vahl_plus`, fitted on all of its subjects. It comes from `load_model` or from `Results.models`.

    Parameters
    ----------
    frozen : FrozenModel
        What its file holds.
    """

    def __init__(self, frozen: FrozenModel) -> None:
        self._frozen = frozen

    @property
    def task(self) -> str:
        """The name of the task that it was trained on."""
        return self._frozen.description.task

    @property
    def features(self) -> dict[str, list[str]]:
        """The names of each modality's features."""
        return {name: list(recipe.features) for name, recipe in self._frozen.description.inputs.items()}

    def predict(
        self,
        tables: Mapping[str, UsersTable] | None = None,
        subjects: UsersTable | None = None,
        *,
        images: Mapping[str, str | Path] | None = None,
        prevalence: Prevalence | None = None,
        pages: str | Path | None = None,
    ) -> pd.DataFrame:
        """Score new subjects, with whichever modalities each one has. Notes go to the `viewalign` logger.

        Parameters
        ----------
        tables : dict or None, default=None
            For any of the model's modalities, a data frame indexed by subject ID, a file, or a list of those.
        subjects : data frame, path or None, default=None
            The columns of `regress_out` and `harmonize`, and the intracranial volumes, if the model needs them.
        images : dict or None, default=None
            For any modality that was trained on images, a path with {subject} where the ID goes.
        prevalence : float, dict or None, default=None
            The share of cases, or each class's share, that the probabilities are for. None is the training cohort's.
        pages : str, Path or None, default=None
            A folder in which to write one printable page a subject.

        Returns
        -------
        DataFrame
            One row a subject, in the order of their IDs, with the columns that `viewalign predict` writes.
        """
        found = self._assess(tables, subjects, images, prevalence)
        if pages is not None:
            sheets = subject_sheets(self._frozen, found)
            write_pages(model_card(self._frozen), found.table.subject_id.tolist(), sheets, Path(pages).expanduser())
        return found.table

    def contributions(
        self,
        tables: Mapping[str, UsersTable] | None = None,
        subjects: UsersTable | None = None,
        *,
        images: Mapping[str, str | Path] | None = None,
    ) -> pd.DataFrame:
        """Each value's part in each subject's score.

        Parameters
        ----------
        tables, subjects, images
            As in `predict`.

        Returns
        -------
        DataFrame
            The columns subject_id, modality, feature, value and contribution. A subject's rows add up to their `score`,
            or with several classes to their `lead`.
        """
        return contribution_table(self._frozen, self._assess(tables, subjects, images, None))

    def describe(self) -> str:
        """The model card, as `viewalign describe` prints it."""
        return card_text(model_card(self._frozen))

    def write_templates(self, folder: str | Path) -> list[Path]:
        """Write a blank table for each modality, and for any covariates, in `folder`; and return their paths."""
        return write_templates(self._frozen.description, Path(folder).expanduser())

    def save(self, path: str | Path) -> None:
        """Write it to `path`, as the file that `load_model` and `viewalign predict` read."""
        write_model(self._frozen, path)

    def _assess(
        self,
        tables: Mapping[str, UsersTable] | None,
        subjects: UsersTable | None,
        images: Mapping[str, str | Path] | None,
        prevalence: Prevalence | None,
    ) -> Assessment:
        if isinstance(tables, pd.DataFrame):
            raise TypeError("Name the modality that the table holds: predict({'MRI': table}).")
        found, notes = predict(
            self._frozen,
            {name: as_table(name, given) for name, given in (tables or {}).items()},
            {name: Path(pattern).expanduser() for name, pattern in (images or {}).items()},
            None if subjects is None else as_table("subjects", subjects),
            prevalence,
        )
        announce(notes)
        return found

    def __repr__(self) -> str:
        widths = ", ".join(f"{name} ({len(names)} features)" for name, names in self.features.items())
        return f"<viewalign model of {self.task}, from {widths}>"


def load_model(path: str | Path) -> Model:
    """Open a model file.

    Parameters
    ----------
    path : str or Path
        A file from `results/models/` or from `Model.save`, of this or any earlier release.
    """
    return Model(read_model(Path(path).expanduser()))
