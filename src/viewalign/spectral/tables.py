"""From the readout's records to the poster's tables and the headline figures."""

import numpy as np
import pandas as pd

from viewalign.evaluation.metrics import measure

METHOD_ORDER = ("Baseline", "PCA", "PCA-avg", "GEP", "R-GEP")
CLASS_METRICS = ["ACC", "BAC", "AUC"]


def with_metrics(records: pd.DataFrame) -> pd.DataFrame:
    """One row a record and metric. The records have `y_true` and `score` lists, and `classify`."""
    rows = []
    for record in records.itertuples():
        y, scores = np.array(record.y_true), np.array(record.score)
        if record.classify:
            values = {name: value for name, value in measure(y, scores > 0, scores).items() if name in CLASS_METRICS}
        else:
            defined = len(y) > 2 and np.ptp(y) > 0 and np.ptp(scores) > 0
            values = {"correlation": np.corrcoef(y, scores)[0, 1] if defined else np.nan}
        rows += [(record.target, record.method, record.headline, record.p, record.r, *item) for item in values.items()]
    table = pd.DataFrame(rows, columns=["target", "method", "headline", "p", "r", "metric", "value"])
    table["target"] = pd.Categorical(table.target, table.target.unique())
    return table.astype({"p": "Int64", "r": "Int64", "method": pd.CategoricalDtype(METHOD_ORDER)})


def headline_table(metrics: pd.DataFrame) -> pd.DataFrame:
    """Each method with every setting chosen inside the training folds: the figures to quote."""
    return _over_folds(metrics[metrics.headline], ["target", "method", "metric"])


def cell_table(metrics: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One of the poster's tables: p and r fixed, and the rest chosen inside the training folds."""
    return _over_folds(
        metrics[~metrics.headline & (metrics.metric == metric)], ["target", "method", "p", "r", "metric"]
    )


def _over_folds(metrics: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    table = metrics.groupby(keys, dropna=False, observed=True).value.agg(mean="mean", sd="std").reset_index()
    return table.astype({"target": str, "method": str})


def headline_predictions(records: pd.DataFrame) -> pd.DataFrame:
    lists = ["subject_id", "y_true", "score"]
    table = records.loc[records.headline, ["target", "method", "repeat", "fold", "embedding", *lists]].explode(lists)
    return table.astype({"y_true": float, "score": float})
