"""How much of the gain from testing everyone is kept when only those who are ranked first are tested."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.prediction import Prediction, Z
from viewalign.core.target import CATEGORICAL, Target, TimeToEvent, at_horizon
from viewalign.evaluation.results import Run, Testing
from viewalign.evaluation.scorers import scorer_for

SHARES = np.linspace(0, 1, 31)


def testing_summary(runs: Sequence[Run], target: Target, people: np.ndarray, at_hand: Sequence[str]) -> Testing | None:
    """From the rehearsals in one task's `runs`, whose rows are these `people`. None if there are none, or too few."""
    repeats = [rows for run in runs if (rows := _rehearsed(run, target)) is not None]
    if not repeats or any(target.rows(rows.index).scarcest(people[rows.index])[0] < FEWEST_SHOWN for rows in repeats):
        return None
    ranked = np.mean([_by_share_tested(rows) for rows in repeats], axis=0)
    everyone = pd.concat(repeats)
    changes = (everyone.after - everyone.before).groupby(people[everyone.index]).sum() / len(repeats)
    if changes.isna().any() or np.isnan(ranked).any():
        return None
    total, margin = changes.sum(), Z * changes.std() * np.sqrt(len(changes))
    helps = total > margin if target.kind in CATEGORICAL else total < -margin
    curve = pd.DataFrame({"tested": SHARES, "by next_test": ranked, "at random": ranked[0] + SHARES * total})
    curve["kept"] = (ranked - ranked[0]) / total if helps else np.nan
    return Testing(list(at_hand), len(changes), _metric(target), curve, bool(helps))


def _metric(target: Target) -> str:
    return at_horizon("Brier", max(target.horizons)) if isinstance(target, TimeToEvent) else "BAC"


def _rehearsed(run: Run, target: Target) -> pd.DataFrame | None:
    """By row number: its `place` in its own model's ranking, and its part in the metric `before` and `after`."""
    found = [(fold.held_out, rehearsal) for fold in run.folds if (rehearsal := fold.prediction.rehearsal)]
    if not found:
        return None
    rows = [held_out[rehearsal.rows] for held_out, rehearsal in found]
    parts = {
        "place": np.concatenate([rankdata(-each.gain) / (len(each.gain) + 1) for _, each in found]),
        "before": _parts_of_metric(target, rows, [rehearsal.before for _, rehearsal in found]),
        "after": _parts_of_metric(target, rows, [rehearsal.after for _, rehearsal in found]),
    }
    return pd.DataFrame(parts, np.concatenate(rows))


def _parts_of_metric(target: Target, rows: Sequence[np.ndarray], predictions: Sequence[Prediction]) -> np.ndarray:
    scorer = scorer_for(target)
    by_fold = (scorer.columns(target.rows(own), each) for own, each in zip(rows, predictions, strict=True))
    table = pd.concat(map(pd.DataFrame, by_fold), ignore_index=True)
    if target.kind not in CATEGORICAL:
        return scorer.losses(table)[_metric(target)].to_numpy() / len(table)
    sizes = table.groupby("y_true").y_true.transform("size")
    return ((table.y_true == table.y_pred) / sizes / table.y_true.nunique()).to_numpy()


def _by_share_tested(rows: pd.DataFrame) -> np.ndarray:
    """The metric at each of SHARES. Those who tie are tested in equal part."""
    changes = (rows.after - rows.before).groupby(rows.place).agg(["sum", "size"]).cumsum()
    reached = np.interp(SHARES * len(rows), [0, *changes["size"]], [0, *changes["sum"]])
    return rows.before.sum(skipna=False) + reached
