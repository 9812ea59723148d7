"""A final model, as Python users hold it."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from viewalign.core.frames import as_table
from viewalign.core.notes import announce
from viewalign.prediction.frozen import FrozenModel
from viewalign.prediction.model_file import read_model, write_model
from viewalign.prediction.predict import predict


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
        tables: Mapping[str, pd.DataFrame | str | Path] | None = None,
        subjects: pd.DataFrame | str | Path | None = None,
        *,
        images: Mapping[str, str | Path] | None = None,
    ) -> pd.DataFrame:
        """Score new subjects, with whichever modalities each one has. Notes go to the `viewalign` logger.

        Parameters
        ----------
        tables : dict or None, default=None
            For any of the model's modalities, a data frame indexed by subject ID or a file, laid out as in the study.
        subjects : data frame, path or None, default=None
            The columns of `regress_out` and `harmonize`, and the intracranial volumes, if the model needs them.
        images : dict or None, default=None
            For any modality that was trained on images, a path with {subject} where the ID goes.

        Returns
        -------
        DataFrame
            One row a subject, in the order of their IDs, with the columns that `viewalign predict` writes.
        """
        if isinstance(tables, pd.DataFrame):
            raise TypeError("Name the modality that the table holds: predict({'MRI': table}).")
        table, notes = predict(
            self._frozen,
            {name: as_table(name, given) for name, given in (tables or {}).items()},
            {name: Path(pattern).expanduser() for name, pattern in (images or {}).items()},
            None if subjects is None else as_table("subjects", subjects),
        )
        announce(notes)
        return table

    def save(self, path: str | Path) -> None:
        """Write it to `path`, as the file that `load_model` and `viewalign predict` read."""
        write_model(self._frozen, path)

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
