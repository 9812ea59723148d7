import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from viewalign.evaluation.metrics import fold_metrics, measure, summarise


def test_metrics_agree_with_scikit_learn_even_with_tied_scores():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=80)
    scores = (rng.normal(size=80) + y).round()
    called = (scores > 0).astype(int)
    assert measure(y, called, scores) == pytest.approx(
        {
            "ACC": metrics.accuracy_score(y, called),
            "SEN": metrics.recall_score(y, called),
            "SPE": metrics.recall_score(y, called, pos_label=0),
            "BAC": metrics.balanced_accuracy_score(y, called),
            "PPV": metrics.precision_score(y, called),
            "NPV": metrics.precision_score(y, called, pos_label=0),
            "AUC": metrics.roc_auc_score(y, scores),
        }
    )


def test_an_undefined_metric_is_left_out_of_the_mean_not_counted_as_zero():
    rows = {"fold": [1, 1, 2, 2], "y_true": [1, 0, 1, 0], "y_pred": [1, 0, 0, 0], "score": [1, -1, -2, -1]}
    summary = summarise(fold_metrics(pd.DataFrame(rows).assign(task="t", method="m", repeat=1))).set_index("metric")
    assert summary["mean"][["PPV", "ACC", "AUC"]].tolist() == [1, 0.75, 0.5]
    assert summary.sd["AUC"] == pytest.approx(0.5**0.5)
    assert np.isnan(summary.sd["PPV"])
