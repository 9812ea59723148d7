"""Penalised linear models of a measurement and of a time to an event, and a plain one for any outcome."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn import linear_model

from viewalign.core.cohort import Cohort
from viewalign.core.survival import cox_loss
from viewalign.core.target import Classes, Numeric, Target, TimeToEvent
from viewalign.models.base import Method, Predictor, RawScores
from viewalign.models.layout import Modalities
from viewalign.preprocessing.confounding import confounder_basis, orthonormal, unexplained
from viewalign.preprocessing.scaling import Scaling


@dataclass(frozen=True)
class Linear:
    """`slopes`, with a column a class if there are several, and an `intercept` to match."""

    slopes: np.ndarray
    intercept: np.ndarray | float = 0.0

    def scores(self, Z: np.ndarray) -> np.ndarray:
        """Each distinct row of `Z` is scored once, so that equal rows tie to the last bit."""
        position = pd.factorize(np.array([(row + 0.0).tobytes() for row in Z], dtype=object))[0]
        return (Z[np.unique(position, return_index=True)[1]] @ self.slopes + self.intercept)[position]


class Ridge(Method):
    """Ridge regression on z-scores, with the mean for what is missing. `C` is the inverse of the penalty's strength."""

    def __init__(self, modalities: Modalities | None = None, *, C: float = 0.01) -> None:
        self.modalities = modalities
        self.C = C

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """It learns what any confounders leave of the measurement."""
        scaling = Scaling.fit(X)
        fitted = linear_model.Ridge(1 / self.C).fit(scaling.filled(X), unexplained(target.values, cohort.unwanted))
        return RawScores(lambda new: fitted.predict(scaling.filled(new)))


class Cox(Method):
    """Cox's model on z-scores, with the mean for what is missing. `C` is the inverse of a ridge penalty's strength."""

    def __init__(self, modalities: Modalities | None = None, *, C: float = 0.01) -> None:
        self.modalities = modalities
        self.C = C

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """It learns what any confounders leave of the hazard."""
        assert isinstance(target, TimeToEvent)
        scaling = Scaling.fit(X)
        slopes = cox_slopes(scaling.filled(X), target, 1 / self.C, confounders_hazard(cohort.unwanted, target))
        return RawScores(lambda new: scaling.filled(new) @ slopes)


class PlainLinear(Method):
    """`plain_linear` on z-scores: a control for a few columns, which needs no tuning."""

    def __init__(self, modalities: Modalities | None = None) -> None:
        self.modalities = modalities

    def train(self, X: np.ndarray, target: Target, cohort: Cohort) -> Predictor:
        """As `Method.train`."""
        scaling = Scaling.fit(X)
        fitted = plain_linear(scaling.filled(X), target)
        return RawScores(lambda new: fitted.scores(scaling.filled(new)))


def plain_linear(Z: np.ndarray, target: Target) -> Linear:
    """Logistic, least-squares or Cox regression on the columns of `Z`, with a ridge penalty of 1.

    All classes weigh the same.
    """
    if isinstance(target, TimeToEvent):
        return Linear(cox_slopes(Z, target, 1.0))
    if isinstance(target, Numeric):
        line = linear_model.Ridge(1.0).fit(Z, target.values)
        return Linear(line.coef_, line.intercept_)
    fitted = linear_model.LogisticRegression(class_weight="balanced", tol=1e-8, max_iter=1000).fit(Z, target.values)
    if isinstance(target, Classes):
        return Linear(by_class(fitted.coef_.T), by_class(fitted.intercept_[None]))
    return Linear(fitted.coef_[0], fitted.intercept_[0])


def by_class(decisions: np.ndarray) -> np.ndarray:
    """With a column a class. Of two classes, scikit-learn gives only the second one's."""
    columns = decisions.reshape(len(decisions), -1)
    return columns if columns.shape[1] > 1 else np.hstack([-columns, columns]) / 2


def cox_slopes(Z: np.ndarray, target: TimeToEvent, penalty: float, offset: np.ndarray | float = 0.0) -> np.ndarray:
    """Those that minimise the Cox loss of `offset + Z @ slopes`, plus half their squares times the `penalty`."""

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = cox_loss(target, offset + Z @ slopes)
        return value + penalty * slopes @ slopes / 2, Z.T @ gradient + penalty * slopes

    options = {"ftol": 1e-13, "gtol": 1e-6, "maxiter": 2000}
    return minimize(loss, np.zeros(Z.shape[1]), jac=True, method="L-BFGS-B", options=options).x


def confounders_hazard(unwanted: np.ndarray | None, target: TimeToEvent) -> np.ndarray:
    """Each subject's log hazard ratio by the `unwanted` columns alone."""
    if unwanted is None:
        return np.zeros(len(target))
    basis = orthonormal(confounder_basis(unwanted)) * np.sqrt(len(target))
    # The penalty only keeps the fit finite where a site has no event.
    return basis @ cox_slopes(basis, target, 1e-2) if basis.size else np.zeros(len(target))
