"""Everything that the spectral stage leaves for the user and for the report."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from viewalign.core.features import Features
from viewalign.core.files import file_name, write_text, write_tsv
from viewalign.imaging.recipe import AtlasSource
from viewalign.spectral.embeddings import Embedding, load_embeddings
from viewalign.spectral.sensitivity import feature_weights
from viewalign.spectral.tables import METHOD_ORDER, cell_table, headline_predictions, headline_table, with_metrics


def write_summary(
    records: pd.DataFrame,
    embedding_files: Sequence[str],
    primary: Features,
    atlas: AtlasSource | None,
    folder: Path,
    digest: Path,
) -> None:
    """Tables and maps go to `folder`; `digest` gets the report's share, which has no subject IDs."""
    metrics = with_metrics(records)
    tables = {"headline": headline_table(metrics), "classification": cell_table(metrics, "ACC")}
    if not records.classify.all():
        tables["regression"] = cell_table(metrics, "correlation")
    for name, table in (tables | {"predictions": headline_predictions(records)}).items():
        write_tsv(table, folder / f"{name}.tsv")

    tasks = {}
    for task, rows in records[records.classify & records.headline].groupby("target", sort=False):
        y = headline_predictions(rows).groupby("subject_id").y_true.first().astype(int)
        subjects = y.index.to_numpy(str)
        embeddings = {embedding.name: embedding for embedding in load_embeddings(embedding_files, subjects)}
        richest = max(rows.method, key=METHOD_ORDER.index)
        weights = pd.DataFrame({"feature": primary.names})
        for method in ("Baseline", richest):
            name, penalty = rows[rows.method == method].value_counts(["embedding", "penalty"]).index[0]
            weights[method] = feature_weights(primary.rows(subjects), embeddings[name].V, y.to_numpy(), penalty)
            if atlas:
                atlas.features().paint(weights[method].to_numpy()).save(
                    folder / f"sensitivity.{file_name(task)}.{method}.nii.gz"
                )
        write_tsv(weights, folder / f"sensitivity.{file_name(task)}.tsv")
        tasks[task] = {"weights": weights.to_dict("list"), **_described(embeddings[name], y.to_numpy())}
    unfinished = sum(
        embedding.convergence.get("stopped", "converged") != "converged"
        for embedding in load_embeddings(embedding_files, primary.subjects[:0])
    )
    lists = {name: json.loads(table.to_json(orient="records", double_precision=15)) for name, table in tables.items()}
    write_text(json.dumps([{"tables": lists, "tasks": tasks, "unfinished": unfinished}]), digest)


def _described(embedding: Embedding, y: np.ndarray) -> dict:
    columns = embedding.V[:, [0, min(1, embedding.V.shape[1] - 1)]]
    points = pd.DataFrame({"first": columns[:, 0], "second": columns[:, 1], "positive": y}).sort_values("first")
    return {
        "embedding": embedding.name,
        "points": points.to_dict("list"),
        "history": embedding.convergence.get("history"),
    }
