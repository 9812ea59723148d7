"""The sentences that judge a result say what its intervals show."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support import quick_study, study_frames
from viewalign.evaluation.scorers.calibration import calibration_line
from viewalign.report.answer import added_value_sentences
from viewalign.report.calibration import calibration

UP, DOWN, OPEN, NONE = (0.2, 0.1, 0.3), (-0.2, -0.3, -0.1), (0.1, -0.1, 0.3), (0.0, np.nan, np.nan)


@pytest.fixture(scope="module")
def task():
    return quick_study(*study_frames(), controls=False).findings.tasks[0]


@pytest.mark.parametrize(
    ("auc", "brier", "verdict"),
    [
        (UP, DOWN, "improved the AUC and Brier score,"),
        (OPEN, DOWN, "improved the Brier score, but was not shown to improve the AUC,"),
        (OPEN, UP, "worsened the Brier score,"),
        (UP, UP, "improved the AUC, but worsened the Brier score,"),
        (DOWN, OPEN, "worsened the AUC,"),
        (NONE, OPEN, "was not shown to help,"),
    ],
)
def test_a_higher_auc_and_a_lower_brier_score_are_better(task, auc, brier, verdict):
    table = pd.DataFrame([auc, brier], columns=["mean", "low", "high"]).assign(metric=["AUC", "Brier"], without=0.5)
    table = table.assign(added="CSF", over="age, MRI", subjects=30, complete=True, **{"with": 0.5 + table["mean"]})
    (sentence,) = added_value_sentences(replace(task, added_value=table))
    assert sentence.startswith(f"Adding CSF to age and MRI {verdict}") and "nan" not in sentence


@pytest.mark.parametrize(
    ("slope", "intercept", "verdict"),
    [
        ((0.5, 0.3, 0.7), OPEN, "are therefore too extreme."),
        ((1.5, 1.2, 1.8), DOWN, "are therefore too cautious and too high on average."),
        ((1.1, 0.8, 1.4), UP, "are therefore too low on average."),
        ((1.1, 0.8, 1.4), OPEN, "include the ideal values, 1 and 0."),
    ],
)
def test_calibration_is_faulted_in_the_right_direction(task, slope, intercept, verdict):
    fit = replace(task.calibration.fits["positive"], line=calibration_line(slope, intercept))
    (sentence,) = calibration(replace(task, calibration=replace(task.calibration, fits={"positive": fit}))).paragraphs
    assert sentence.endswith(verdict)
