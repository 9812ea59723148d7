"""From runs to the tables that users get."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from viewalign.core.target import Target
from viewalign.evaluation.results import FoldResult, Run
from viewalign.evaluation.scorers import scorer_for


@dataclass(frozen=True)
class Tables:
    """Each is laid out like the file of its name."""

    predictions: pd.DataFrame
    metrics: pd.DataFrame
    fold_metrics: pd.DataFrame
    chosen_settings: pd.DataFrame


def fold_rows(result: FoldResult, subjects: np.ndarray, target: Target) -> pd.DataFrame:
    """One fold's rows of a predictions table. `subjects` and `target` are the whole task's."""
    columns = scorer_for(target).columns(target.rows(result.held_out), result.prediction)
    return pd.DataFrame({"fold": result.fold, "subject_id": subjects[result.held_out]} | columns)


def prediction_table(runs: Sequence[Run], subjects: np.ndarray, target: Target) -> pd.DataFrame:
    """Every held-out score in one task's `runs`."""
    parts = [
        keyed(fold_rows(result, subjects, target), task=run.task, method=run.method, repeat=run.repeat)
        for run in runs
        for result in run.folds
    ]
    return pd.concat(parts, ignore_index=True)


def keyed(table: pd.DataFrame, **keys: Any) -> pd.DataFrame:
    """The `table`, after one constant column for each of the `keys`."""
    return table.assign(**keys)[[*keys, *table.columns]]


def chosen_settings(runs: Sequence[Run]) -> pd.DataFrame:
    """One row for each setting that a fold's inner folds chose."""
    rows = [
        (run.task, run.method, run.repeat, result.fold, setting, _as_written(value))
        for run in runs
        for result in run.folds
        for setting, value in result.chosen.items()
    ]
    return pd.DataFrame(rows, columns=["task", "method", "repeat", "fold", "setting", "value"])


def _as_written(value: Any) -> Any:
    """As a config spells it. None would read as a missing cell."""
    if value is None:
        return "null"
    return list(value) if isinstance(value, tuple) else value
