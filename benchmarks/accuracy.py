"""vahl_plus beside its own ablations and plain scikit-learn models, on the folds of any configs of tables.

python benchmarks/accuracy.py [--ablations-only] CONFIG ...
"""

import argparse

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from viewalign import Boosting, VAHLPlus
from viewalign.orchestration.config_file import make_plan

ABLATIONS = {
    "vahl_plus": {},
    "without the hypergraph": {"learners": ("linear", "kernel")},
    "without the kernel model": {"learners": ("linear", "hypergraph")},
    "without the linear model": {"learners": ("kernel", "hypergraph")},
    "without rank scaling": {"robust": False},
    "without feature weights": {"weigh_features": False},
}


def tuned(model, values, scoring):
    search = GridSearchCV(model, {"C": values}, cv=3, scoring=scoring)
    return make_pipeline(StandardScaler(), SimpleImputer(keep_empty_features=True), search)


LOGISTIC = tuned(LogisticRegression(class_weight="balanced", max_iter=5000), [1e-3, 1e-2, 0.1, 1, 10], "neg_log_loss")


class LateFusion(BaseEstimator):
    """A logistic regression for each modality, averaged over those that a subject has."""

    def __init__(self, columns):
        self.columns = columns

    def fit(self, X, y):
        self.models_ = [clone(LOGISTIC).fit(block, y[block.index]) for block in self._blocks(X)]
        return self

    def decision_function(self, X):
        scores = pd.DataFrame(index=range(len(X)))
        for number, (model, block) in enumerate(zip(self.models_, self._blocks(X), strict=True)):
            if len(block):
                scores[number] = pd.Series(model.decision_function(block), block.index)
        return scores.mean(axis=1).to_numpy()

    def _blocks(self, X):
        return [pd.DataFrame(X[:, part]).dropna(how="all") for part in self.columns.values()]


def references(columns):
    return {
        "logistic regression": LOGISTIC,
        "late fusion": LateFusion(columns),
        "RBF SVM": tuned(SVC(class_weight="balanced"), [0.3, 1, 3, 10], "roc_auc"),
        "random forest": RandomForestClassifier(200, random_state=0),
        "boosting": Boosting(),
    }


def on_fold(model, X, y, held_out):
    fitted = clone(model).fit(X[~held_out], y[~held_out])
    if hasattr(fitted, "decision_function"):
        scores = fitted.decision_function(X[held_out])
    else:
        scores = fitted.predict_proba(X[held_out])[:, 1] - y[~held_out].mean()
    return {"AUC": roc_auc_score(y[held_out], scores), "BAC": balanced_accuracy_score(y[held_out], scores > 0)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="+")
    parser.add_argument("--ablations-only", action="store_true")
    arguments, results = parser.parse_args(), {}
    for plan in map(make_plan, arguments.configs):
        if plan.cohort.images or plan.cohort.adjusters:
            parser.error(
                "Give image modalities as their results/features tables, and leave out regress_out and harmonize."
            )
        for name, task in plan.tasks.items():
            cohort = plan.cohort.among(task.sample.subjects).with_features(plan.cohort.features)
            X, y, columns = cohort.X, task.sample.target.values, cohort.columns
            models = {label: VAHLPlus(columns, **change) for label, change in ABLATIONS.items()}
            folds = [split.folds == fold for split in task.splits.values() for fold in split.numbers]
            for label, model in (models | ({} if arguments.ablations_only else references(columns))).items():
                found = pd.DataFrame(Parallel(-1)(delayed(on_fold)(model, X, y, rows) for rows in folds)).mean()
                for metric in ("AUC", "BAC"):
                    results.setdefault(metric, {}).setdefault(name, {})[label] = found[metric]
    for metric, table in results.items():
        print(
            pd.DataFrame(table)
            .assign(mean=lambda frame: np.mean(frame, axis=1))
            .round(3)
            .rename_axis(metric)
            .to_string()
        )


if __name__ == "__main__":
    main()
