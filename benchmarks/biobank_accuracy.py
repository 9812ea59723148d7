"""Held-out AUC of vahl_plus beside scikit-learn's boosting, on simulated biobanks with each shape of signal.

python benchmarks/biobank_accuracy.py [TRAINING_SUBJECTS [SEED [SIGNAL ...]]]
"""

import sys
import time

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from biobank_cohort import SIGNALS, simulate_biobank
from viewalign import VAHLPlus

HELD_OUT = 30_000
PATIENT = {"max_iter": 3000, "learning_rate": 0.05, "early_stopping": True, "n_iter_no_change": 30, "max_features": 0.3}


def compare(subjects, seed, signal):
    y, tables = simulate_biobank(subjects + HELD_OUT, signal, seed)
    X = pd.concat(tables.values(), axis=1).reindex(y.index)
    models = {
        "vahl_plus": VAHLPlus({name: list(table) for name, table in tables.items()}),
        "default boosting": HistGradientBoostingClassifier(random_state=0),
        "long boosting": HistGradientBoostingClassifier(**PATIENT, random_state=0),
        "long boosting of depth 3": HistGradientBoostingClassifier(**PATIENT, max_depth=3, random_state=0),
    }
    for name, model in models.items():
        start = time.process_time()
        model.fit(X[:subjects], y[:subjects])
        seconds = time.process_time() - start
        risks = model.predict_proba(X[subjects:])[:, 1]
        area, brier = roc_auc_score(y[subjects:], risks), ((risks - y[subjects:]) ** 2).mean()
        print(f"{subjects} {signal:7} {name:25} AUC {area:.4f}  Brier {brier:.4f}  fit {seconds:5.1f} s", flush=True)


if __name__ == "__main__":
    subjects, seed = (int(text) for text in [*sys.argv[1:3], *["90000", "0"][len(sys.argv) - 1 :]])
    with threadpool_limits(1):
        for signal in sys.argv[3:] or SIGNALS:
            compare(subjects, seed, signal)
