"""Metrics and calibration for subjects who were scored by one fixed model."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.prediction import Prediction
from viewalign.core.target import Target
from viewalign.evaluation.decisions import decision_summary
from viewalign.evaluation.intervals import mean_loss
from viewalign.evaluation.results import ExternalSummary
from viewalign.evaluation.scorers import scorer_for
from viewalign.evaluation.scorers.base import Scored


def external_summary(
    task: str,
    everyone: Target,
    people: np.ndarray,
    prediction: Prediction,
    table: pd.DataFrame,
    problems: Mapping[str, np.ndarray],
    look_alike: bool,
) -> ExternalSummary:
    """For a second cohort, whose rows are these `people` with the outcome `everyone`.

    `table` is the model's `prediction` as users get it, `problems` has a mask for each kind that was found, and
    `look_alike` is whether they look like the training subjects.
    """
    has_score = (table.modalities != "").to_numpy()
    target, scored, who = everyone.rows(has_score), table[has_score], people[has_score]
    unscored = len(set(people) - set(who))
    doubted = {kind: len(set(people[mask])) for kind, mask in problems.items()}
    if target.scarcest(who)[0] < FEWEST_SHOWN:
        return ExternalSummary(task, {}, unscored, doubted, look_alike, None, {}, {}, None)
    scorer = scorer_for(target)
    rows = pd.DataFrame(scorer.columns(target, prediction.rows(has_score))).assign(
        repeat=1, fold=1, subject_id=scored.subject_id.to_numpy(), person=who
    )
    metrics = scorer.estimates(rows, Scored(trained=0))
    for name, losses in scorer.losses(rows).items():
        metrics.loc[name] = mean_loss(rows, losses, trained=0)
    return ExternalSummary(
        task=task,
        counts=target.counts(who),
        unscored=unscored,
        doubted=doubted,
        look_alike=look_alike,
        metrics=metrics.reset_index(),
        calibration=scorer.calibration(rows, Scored(trained=0)),
        details=scorer.details(rows, Scored(trained=0)),
        decisions=decision_summary(rows, trained=0),
    )
