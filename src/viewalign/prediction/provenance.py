"""What a model file keeps of its study's results."""

from collections.abc import Sequence
from importlib.metadata import version

import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.evaluation.results import TaskSummary
from viewalign.evaluation.sample import BY_PATTERN
from viewalign.prediction.results import Provenance


def provenance_of(summary: TaskSummary, cautions: Sequence[str]) -> Provenance:
    """From its task's `summary`, and the `cautions` that the report gives of it. Both may be shared."""
    metrics, main = summary.metrics[summary.metrics.method == STORED_METHOD], summary.main_metric
    names = {"group": "modalities", "subjects": "subjects", main: "mean", f"{main} low": "low", f"{main} high": "high"}
    by_pattern = summary.subgroups.get(BY_PATTERN, pd.DataFrame(columns=["method", *names]))
    by_pattern = by_pattern.loc[by_pattern.method == STORED_METHOD, list(names)].rename(columns=names)
    return Provenance(
        version=version("viewalign"),
        people=summary.cohort.people,
        cohort=summary.cohort.brief,
        folds=summary.folds,
        metrics=metrics[["metric", "mean", "low", "high"]],
        main_metric=main,
        by_pattern=by_pattern,
        zones=summary.decisions.metrics if summary.decisions else None,
        cautions=cautions,
    )
