"""Intervals and tests for repeated cross-validation, whose folds share training subjects and are not independent."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from viewalign.evaluation.metrics import METRICS, fold_metrics

LEVEL = 0.95


def corrected_error(values: np.ndarray, n_folds: float) -> float:
    """The standard error of the mean over folds, by Nadeau and Bengio's (2003) correction."""
    return float(np.sqrt((1 / len(values) + 1 / (n_folds - 1)) * np.var(values, ddof=1)))


def corrected_test(differences: np.ndarray, n_folds: float) -> dict[str, float]:
    """The mean of per-fold values, its interval, and the two-sided p of its being 0. NaN values are left out."""
    values = differences[~np.isnan(differences)]
    if len(values) < 2 or n_folds < 2:
        return {"mean": values.mean() if len(values) else np.nan, "low": np.nan, "high": np.nan, "p": np.nan}
    mean, error, t = values.mean(), corrected_error(values, n_folds), stats.t(len(values) - 1)
    margin = t.ppf((1 + LEVEL) / 2) * error
    p = 2 * t.sf(abs(mean) / error) if error > 0 else float(mean == 0)
    return {"mean": mean, "low": mean - margin, "high": mean + margin, "p": p}


def exact_interval(share: float, n: int) -> tuple[float, float]:
    """For a metric of exactly 0 or 1, whose lack of spread is no proof of certainty."""
    return tuple(stats.binomtest(int(share * n), n).proportion_ci(LEVEL))


def folds_per_repeat(rows: pd.DataFrame) -> float:
    return rows.groupby("repeat").fold.nunique().mean()


def intervals(predictions: pd.DataFrame) -> pd.DataFrame:
    """For one task: each method's metrics, with intervals."""
    rows = []
    for method, scored in predictions.groupby("method", sort=False):
        by_fold = fold_metrics(scored)
        smaller_class = np.bincount(scored.drop_duplicates("subject_id").y_true, minlength=2).min()
        for metric in METRICS:
            test = corrected_test(by_fold[metric].to_numpy(), folds_per_repeat(scored))
            mean, low, high = test["mean"], max(test["low"], 0.0), min(test["high"], 1.0)
            if mean in (0, 1) and smaller_class:
                low, high = exact_interval(mean, smaller_class)
            rows.append((method, metric, mean, low, high))
    return pd.DataFrame(rows, columns=["method", "metric", "mean", "low", "high"])


def mcnemar(first_right: np.ndarray, second_right: np.ndarray) -> float:
    """The exact two-sided p, from the subjects whom just one of two methods gets right."""
    wins, losses = int(np.sum(first_right & ~second_right)), int(np.sum(~first_right & second_right))
    return stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0


def holm(p: Sequence[float] | np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment. A NaN is no test, and stays NaN."""
    raw = np.asarray(p, dtype=float)
    order = np.argsort(raw)[: np.sum(~np.isnan(raw))]
    adjusted = raw.copy()
    adjusted[order] = np.minimum(np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def shared(predictions: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """These methods' predictions for the subjects whom all of them cover."""
    rows = predictions[predictions.method.isin(methods)]
    return rows[rows.groupby("subject_id").method.transform("nunique") == len(set(methods))]


def compare(predictions: pd.DataFrame, first: str, others: Sequence[str]) -> pd.DataFrame:
    """For one task: `first` less each other method, on the subjects that the two share.

    McNemar's test is done within each repeat, and the median p is given: pooled, a subject would count many times.
    """
    rows = []
    for other in others:
        both = shared(predictions, [first, other])
        aucs = fold_metrics(both).pivot(index=["repeat", "fold"], columns="method", values="AUC")
        test = corrected_test((aucs[first] - aucs[other]).to_numpy(), folds_per_repeat(both))
        right = both.assign(right=both.y_true == both.y_pred).pivot(
            index=["repeat", "subject_id"], columns="method", values="right"
        )
        by_repeat = [
            mcnemar(part[first].to_numpy(bool), part[other].to_numpy(bool)) for _, part in right.groupby("repeat")
        ]
        rows.append((other, both.subject_id.nunique(), *test.values(), np.median(by_repeat)))
    table = pd.DataFrame(rows, columns=["method", "subjects", "AUC difference", "low", "high", "p", "McNemar p"])
    table.insert(6, "p (Holm)", holm(table.p))
    return table.assign(**{"McNemar p (Holm)": holm(table["McNemar p"])})


def permutation_p(observed: float, permuted: Sequence[float]) -> float:
    if np.isnan(observed):  # no shuffle reaches NaN, which would read as the least possible p
        return np.nan
    return (1 + int(np.sum(np.asarray(permuted) >= observed - 1e-12))) / (1 + len(permuted))


def within_subgroup(predictions: pd.DataFrame) -> dict[str, float]:
    """Metrics for a part of the cohort that may have few subjects in any one fold.

    The AUC counts only pairs from the same fold, since different folds' scores are on different scales.
    """
    by_fold, y = predictions.groupby(["repeat", "fold"]), predictions.y_true
    cases = by_fold.y_true.sum()
    pairs = (cases * (by_fold.size() - cases)).sum()
    wins = by_fold.score.rank()[y == 1].sum() - (cases * (cases + 1) / 2).sum()
    right = y == predictions.y_pred
    return {"AUC": wins / pairs if pairs else np.nan, "SEN": right[y == 1].mean(), "SPE": right[y == 0].mean()}
