"""What `run_study` returns."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from viewalign.model import Model
from viewalign.report.conclusion import SIMULATED
from viewalign.report.findings import Findings
from viewalign.report.html import render
from viewalign.report.page import write_report


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A finished study. Printed, or shown in a notebook, it gives its answer and its warnings.

    Attributes
    ----------
    metrics, fold_metrics, predictions, chosen_settings : DataFrame
        Each is laid out like the TSV file of its name.
    splits : dict of DataFrame
        Each task's outer folds, in the form that `evaluation={"splits": ...}` takes.
    models : dict of Model
        Each task's final model. It is empty unless `vahl_plus` is among the methods.
    external : dict of DataFrame
        Each task's scores in the external cohort, if there is one.
    spectral : dict of DataFrame
        R-GEP's `headline`, `classification`, `regression` and `predictions` tables, if it ran.
    findings : Findings
        Every statistic that the report shows.
    """

    metrics: pd.DataFrame
    fold_metrics: pd.DataFrame
    predictions: pd.DataFrame
    chosen_settings: pd.DataFrame
    splits: dict[str, pd.DataFrame]
    findings: Findings
    models: dict[str, Model] = field(default_factory=dict)
    external: dict[str, pd.DataFrame] = field(default_factory=dict)
    spectral: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def added_value(self) -> dict[str, pd.DataFrame]:
        """For each task that has refits, what each modality adds, with the interval from `low` to `high`."""
        return {task.name: task.added_value for task in self.findings.tasks if task.added_value is not None}

    @property
    def warnings(self) -> list[str]:
        """The sentences that the report puts beside its answer."""
        return self.findings.warnings

    def write_report(self, path: str | Path, figures: str | Path | None = None) -> None:
        """Write the report that the workflow would.

        Parameters
        ----------
        path : str or Path
            The HTML file to write.
        figures : str, Path or None, default=None
            A folder for every table and figure as TSV, SVG and PDF files, and for the report in Word.
            None writes the page alone.
        """
        write_report(self.findings, Path(path).expanduser(), None if figures is None else Path(figures).expanduser())

    def __repr__(self) -> str:
        return "\n".join([*self._answers(), *(f"- {text}" for text in self.warnings)])

    def _repr_html_(self) -> str:
        return render("answer.html", answers=self._answers(), answer=self.findings.answer, warnings=self.warnings)

    def _answers(self) -> list[str]:
        conclusion = self.findings.conclusion
        said = conclusion.answers + conclusion.added_values
        return [SIMULATED, *said] if conclusion.simulated else said
