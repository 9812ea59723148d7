"""One method against others, on the same subjects and folds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from viewalign.evaluation.scorers import Scorer
from viewalign.evaluation.statistics import corrected_test, folds_per_repeat, holm, mcnemar


def shared(predictions: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """These methods' predictions for the subjects whom all of them cover."""
    rows = predictions[predictions.method.isin(methods)]
    return rows[rows.groupby("subject_id").method.transform("nunique") == len(set(methods))]


def compare(predictions: pd.DataFrame, scorer: Scorer, first: str, others: Sequence[str]) -> pd.DataFrame:
    """For one task's predictions: the main metric of the method `first`, less that of each of the `others`."""
    rows = []
    for other in others:
        both = shared(predictions, [first, other]).sort_values(["repeat", "fold", "subject_id"])
        ours, theirs = both[both.method == first], both[both.method == other]
        differences = scorer.main_by_fold(ours) - scorer.main_by_fold(theirs)
        test = corrected_test(differences.to_numpy(), folds_per_repeat(both))
        calls_p = _calls_p(scorer, ours, theirs)
        rows.append((other, both.person.nunique(), test.mean, test.low, test.high, test.p, calls_p))
    difference = f"{scorer.main_metric} difference"
    table = pd.DataFrame(rows, columns=["method", "subjects", difference, "low", "high", "p", "McNemar p"])
    table.insert(table.columns.get_loc("McNemar p"), "p (Holm)", holm(table.p))
    table["McNemar p (Holm)"] = holm(table["McNemar p"])
    return table if "y_pred" in predictions else table.drop(columns=["McNemar p", "McNemar p (Holm)"])


def _calls_p(scorer: Scorer, ours: pd.DataFrame, theirs: pd.DataFrame) -> float:
    """The median over the repeats of McNemar's p. Pooled, a subject would count many times.

    A person with several rows counts once, for the method that gets more of them right.
    """
    first, second = scorer.right_calls(ours), scorer.right_calls(theirs)
    if first is None or second is None:
        return np.nan
    lead = (first.astype(int) - second.to_numpy(int)).groupby([ours.repeat, ours.person]).sum()
    by_repeat = [mcnemar(part.to_numpy() > 0, part.to_numpy() < 0) for _, part in lead.groupby(level="repeat")]
    return float(np.median(by_repeat))
