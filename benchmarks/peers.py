"""Tuned models of other libraries, for each kind of outcome.

Each takes the training features and target, the features to score and the modalities' columns, and gives the scores.
All tuning is within the training subjects: by three folds, or out of bag for a forest.
"""

import numpy as np
from catboost import CatBoostClassifier
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import ElasticNetCV, LogisticRegression, RidgeCV
from sklearn.metrics import log_loss, mean_squared_error, roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sksurv.ensemble import GradientBoostingSurvivalAnalysis, RandomSurvivalForest
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.metrics import concordance_index_censored
from sksurv.util import Surv

PLAIN, STRATIFIED = KFold(3, shuffle=True, random_state=0), StratifiedKFold(3, shuffle=True, random_state=0)
PENALTIES = {"C": np.logspace(-3, 1, 5)}
MOST_ROUNDS = 200


def filled(model):
    return make_pipeline(StandardScaler(), SimpleImputer(keep_empty_features=True), model)


def main_metric(target, scores):
    """The AUC, the mean AUC of each class against the rest, R2 or Harrell's C."""
    if target.kind == "two_classes":
        return roc_auc_score(target.values, scores)
    if target.kind == "classes":
        return roc_auc_score(target.values, scores, multi_class="ovr")
    if target.kind == "numeric":
        return 1 - mean_squared_error(target.values, scores) / target.values.var()
    return concordance_index_censored(target.event, target.values, scores)[0]


def logistic(X, target, new, columns):
    weights = "balanced" if target.kind == "two_classes" else None
    search = GridSearchCV(LogisticRegression(class_weight=weights, max_iter=5000), PENALTIES, scoring="neg_log_loss")
    model = filled(search.set_params(cv=STRATIFIED)).fit(X, target.values)
    return model.decision_function(new) if target.kind == "two_classes" else model.predict_proba(new)


def late_fusion(X, target, new, columns):
    """A logistic regression for each modality, averaged over those that a subject has."""
    scores = np.full((len(columns), len(new)), np.nan)
    for row, part in zip(scores, columns.values(), strict=True):
        known, scored = (~np.isnan(values[:, part]).all(axis=1) for values in (X, new))
        if scored.any() and target.rows(known).scarcest()[0] >= 3:
            row[scored] = logistic(X[known, part], target.rows(known), new[scored, part], None)
    return np.nan_to_num(np.nanmean(scores, axis=0))


def rbf_svm(X, target, new, columns):
    search = GridSearchCV(SVC(class_weight="balanced"), {"C": [0.3, 1, 3, 10]}, cv=STRATIFIED, scoring="roc_auc")
    return filled(search).fit(X, target.values).decision_function(new)


def plain_forest(X, target, new, columns):
    return RandomForestClassifier(200, random_state=0).fit(X, target.values).predict_proba(new)[:, 1]


def plain_boosting(X, target, new, columns):
    model = HistGradientBoostingClassifier(max_depth=3, max_bins=32, class_weight="balanced", random_state=0)
    return model.fit(X, target.values).decision_function(new)


def catboost(X, target, new, columns):
    """Its defaults, but for 32 borders a feature in place of 254."""
    model = CatBoostClassifier(border_count=32, thread_count=1, verbose=False, allow_writing_files=False)
    return model.fit(X, target.values).predict_proba(new)[:, 1]


def forest(X, target, new, columns):
    if target.kind == "classes":
        models = [
            RandomForestClassifier(200, min_samples_leaf=leaf, oob_score=True, random_state=0).fit(X, target.values)
            for leaf in (1, 5, 15)
        ]
        return max(models, key=lambda model: main_metric(target, model.oob_decision_function_)).predict_proba(new)
    models = [
        RandomForestRegressor(150, min_samples_leaf=leaf, max_features=0.33, oob_score=True, random_state=0)
        for leaf in (2, 8)
    ]
    return max((model.fit(X, target.values) for model in models), key=lambda model: model.oob_score_).predict(new)


def ridge_or_elastic_net(X, target, new, columns):
    models = {"model": [RidgeCV(np.logspace(-2, 5, 15)), ElasticNetCV(l1_ratio=0.5, alphas=20, cv=PLAIN, tol=1e-3)]}
    pipeline = filled(RidgeCV())
    pipeline.steps[-1] = "model", RidgeCV()
    return GridSearchCV(pipeline, models, cv=PLAIN).fit(X, target.values).predict(new)


def _best_depth_and_rounds(losses, X, target):
    """`losses(depth, training, scored)` gives the loss after every tenth round."""
    folds = list(STRATIFIED.split(X, target.strata))
    by_depth = {depth: np.mean([losses(depth, *fold) for fold in folds], axis=0) for depth in (1, 3)}
    depth = min(by_depth, key=lambda depth: by_depth[depth].min())
    return depth, 10 * (1 + int(by_depth[depth].argmin()))


def boosting(X, target, new, columns):
    y, is_classes = target.values, target.kind == "classes"
    kind = HistGradientBoostingClassifier if is_classes else HistGradientBoostingRegressor
    varying = np.fmax.reduce(X) > np.fmin.reduce(X)
    X, new = X[:, varying], new[:, varying]

    def fitted(depth, rounds, rows):
        settings = {"max_bins": 32, "max_features": 0.3, "min_samples_leaf": 10, "random_state": 0}
        return kind(max_depth=depth, max_iter=rounds, learning_rate=0.07, **settings).fit(X[rows], y[rows])

    def losses(depth, training, scored):
        model = fitted(depth, MOST_ROUNDS, training)
        stages = list((model.staged_predict_proba if is_classes else model.staged_predict)(X[scored]))[9::10]
        return [(log_loss if is_classes else mean_squared_error)(y[scored], part) for part in stages]

    model = fitted(*_best_depth_and_rounds(losses, X, target), np.arange(len(X)))
    return model.predict_proba(new) if is_classes else model.predict(new)


def _survival(target):
    return Surv.from_arrays(target.event, target.values + 1e-6)


def cox(X, target, new, columns):
    folds = list(STRATIFIED.split(X, target.event))
    search = GridSearchCV(CoxPHSurvivalAnalysis(), {"alpha": np.logspace(0, 3, 4)}, cv=folds)
    return filled(search).fit(X, _survival(target)).predict(new)


def survival_forest(X, target, new, columns):
    models = [
        RandomSurvivalForest(150, min_samples_leaf=leaf, oob_score=True, low_memory=True, random_state=0)
        for leaf in (5, 15)
    ]
    return max((model.fit(X, _survival(target)) for model in models), key=lambda model: model.oob_score_).predict(new)


def survival_boosting(X, target, new, columns):
    imputer = filled("passthrough").fit(X)
    X, new = imputer.transform(X), imputer.transform(new)

    def fitted(depth, rounds, rows):
        settings = {"max_features": 0.3, "min_samples_leaf": 10, "subsample": 0.7, "random_state": 0}
        model = GradientBoostingSurvivalAnalysis(max_depth=depth, n_estimators=rounds, **settings)
        return model.fit(X[rows], _survival(target.rows(rows)))

    def losses(depth, training, scored):
        stages = list(fitted(depth, MOST_ROUNDS, training).staged_predict(X[scored]))
        return [-main_metric(target.rows(scored), part) for part in stages[9::10]]

    return fitted(*_best_depth_and_rounds(losses, X, target), np.arange(len(X))).predict(new)


PEERS = {
    "two_classes": {
        "logistic regression": logistic,
        "late fusion": late_fusion,
        "RBF SVM": rbf_svm,
        "forest": plain_forest,
        "boosting": plain_boosting,
        "CatBoost": catboost,
    },
    "classes": {"linear": logistic, "forest": forest, "boosting": boosting},
    "numeric": {"linear": ridge_or_elastic_net, "forest": forest, "boosting": boosting},
    "time_to_event": {"linear": cox, "forest": survival_forest, "boosting": survival_boosting},
}
