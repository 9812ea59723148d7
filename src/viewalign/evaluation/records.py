"""What one method's run on one repeat leaves on disk, and the tables gathered from such runs."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from viewalign.core.files import write_text
from viewalign.evaluation.cross_validation import FoldResult

KEYS = ["task", "method", "repeat", "fold"]


def save_run(
    path: str | Path, run: dict[str, Any], results: Sequence[FoldResult], subjects: np.ndarray, y: np.ndarray
) -> None:
    """`run` names the task, method and repeat."""
    folds = [
        run
        | {
            "fold": result.fold,
            "subject_id": subjects[result.held_out].tolist(),
            "y_true": y[result.held_out].tolist(),
            "score": result.outcome.scores.tolist(),
            "chosen": result.chosen,
            "inner_auc": result.inner_auc,
            "details": result.outcome.details,
        }
        for result in results
    ]
    write_text(json.dumps(folds), path)


def load_runs(paths: Iterable[str | Path]) -> pd.DataFrame:
    """The rows of JSON files that each hold a list of records."""
    return pd.DataFrame(fold for path in paths for fold in json.loads(Path(path).read_bytes()))


def predictions(runs: pd.DataFrame) -> pd.DataFrame:
    columns = ["subject_id", "y_true", "score"]
    table = runs[KEYS + columns].explode(columns, ignore_index=True).astype({"y_true": int, "score": float})
    table.insert(len(KEYS) + 2, "y_pred", (table.score > 0).astype(int))
    return table


def chosen_settings(runs: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (*key, setting, value)
        for *key, chosen in runs[[*KEYS, "chosen"]].itertuples(index=False)
        for setting, value in chosen.items()
    ]
    return pd.DataFrame(rows, columns=[*KEYS, "setting", "value"])
